import { h } from '../ui/dom.ts';
import type { GameMode } from '../worker/game-service.ts';

type Hint = readonly [typed: string, does: string];

const ALWAYS: readonly Hint[] = [
  ['help', 'Explains the game'],
  ['quit', 'Gives up'],
];

const SOLO: readonly Hint[] = [['C4', 'Drops a bomb on row C, column 4']];

const DUEL: readonly Hint[] = [
  ['place carrier A1 h', 'Places a ship, across (h) or down (v)'],
  ['auto', 'Places the ships that are left'],
  ['ready', 'Ends the set-up'],
  ['bomb C4', 'Fires a weapon; the prompt lists them'],
  ['torpedo C4 v', 'Fires it down the column'],
];

/** A reminder of what to type, for the room beneath a lone board. */
export function hintsFor(mode: GameMode): HTMLElement {
  const rows = [...(mode === 'solo' ? SOLO : DUEL), ...ALWAYS].flatMap(([typed, does]) => [
    h('dt', {}, h('kbd', {}, typed)),
    h('dd', {}, does),
  ]);
  return h('section', { class: 'hints card' }, h('h2', {}, 'What to type'), h('dl', {}, ...rows));
}
