import { svg } from '../ui/dom.ts';
import type { GameMode } from '../worker/game-service.ts';

const LOOKS: Readonly<Record<string, string>> = { '.': 'sea', w: 'water', h: 'hit', s: 'ship' };
const HUNT = ['.w...', '..hh.', 'w....', '...w.', '.h...'];
const FLEET = ['sss..', '....s', '.w..h', '....s', 'sh.w.'];
const PITCH = 15;

function grid(rows: readonly string[], left: number): SVGElement[] {
  return rows.flatMap((row, y) =>
    [...row].map((mark, x) =>
      svg('rect', { class: LOOKS[mark], x: left + x * PITCH, y: y * PITCH, width: 13, height: 13, rx: 3 }),
    ),
  );
}

/** An illustration for a mode's card. */
export function modePicture(mode: GameMode): SVGElement {
  const cable = svg('path', { class: 'wire', d: 'M77 36h46' });
  const chip = [
    svg('path', { class: 'legs', d: 'M150 3v67M163 3v67M176 3v67M129 23h68M129 36h68M129 49h68' }),
    svg('rect', { class: 'ship', x: 137, y: 10, width: 52, height: 52, rx: 7 }),
    svg('circle', { class: 'hit', cx: 163, cy: 36, r: 8 }),
  ];
  const parts =
    mode === 'solo' ? grid(HUNT, 63) : [...grid(FLEET, 0), cable, ...(mode === 'computer' ? chip : grid(HUNT, 127))];
  return svg('svg', { viewBox: '0 0 200 73', 'aria-hidden': true }, ...parts);
}
