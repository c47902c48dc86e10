import { BoardView } from '../parts/board-view.ts';
import { ConsoleView } from '../parts/console-view.ts';
import { FramePump, startService } from '../services.ts';
import { button } from '../ui/controls.ts';
import { notify } from '../ui/dialogs.ts';
import { h, setText } from '../ui/dom.ts';
import type { GameMode, GameService, SeatFrame } from '../worker/game-service.ts';
import type { Remote } from '../worker/remote.ts';
import { CableView } from './cable-view.ts';
import { hintsFor } from './hints.ts';
import { modePicture } from './mode-picture.ts';

const MODES: Readonly<Record<GameMode, { title: string; summary: string }>> = {
  solo: { title: 'Solo', summary: 'The board hides five ships. Sink them with as few bombs as you can.' },
  computer: { title: 'Against the computer', summary: 'A second board plays the other fleet, over the serial cable.' },
  'two-boards': { title: 'Two boards', summary: 'Both consoles side by side, and every frame that crosses the cable.' },
};

const IDLE_PROMPTS: Partial<Record<SeatFrame['state'], string>> = { waiting: 'Waiting…', ended: 'Game over' };

/** One player's board, console and input line. */
class SeatView {
  readonly element: HTMLElement;
  readonly input = h('input', { spellcheck: 'false', autocomplete: 'off', placeholder: 'Type here, or help' });
  private readonly board: BoardView;
  readonly console: ConsoleView;
  private readonly prompt = h('span', { class: 'prompt' });

  constructor(name: string, send: (line: string) => void) {
    this.board = new BoardView(`${name}'s board`);
    this.console = new ConsoleView(`${name}'s console`, { readOnly: true, columns: 80 });
    this.input.setAttribute('aria-label', `${name}'s command`);
    const submit = (event: Event): void => {
      event.preventDefault();
      send(this.input.value);
      this.input.value = '';
    };
    const line = h('form', { class: 'command-line', on: { submit } }, this.prompt, this.input);
    this.element = h(
      'div',
      { class: 'seat' },
      this.board.element,
      h('div', { class: 'card' }, this.console.element, line),
    );
  }

  async show({ board, lines, prompt, state }: SeatFrame): Promise<void> {
    this.board.update(board);
    await this.console.write(lines);
    setText(this.prompt, prompt ?? IDLE_PROMPTS[state] ?? '…');
    this.element.dataset.state = state;
    this.input.disabled = state === 'ended';
  }
}

export class GameView {
  readonly element: HTMLElement;
  private service?: Remote<GameService>;
  private readonly seats = [0, 1].map(
    (index) => new SeatView(`Player ${index + 1}`, (line) => this.service?.type(index, line)),
  );
  private readonly cable = new CableView((plugged) => this.service?.setPlugged(plugged));
  private readonly table = h('div', { class: 'game-table' });
  private readonly bar: HTMLElement;
  private readonly pump = new FramePump(() => this.draw());
  private watched = false;

  constructor() {
    const modes = Object.keys(MODES) as GameMode[];
    const cards = modes.map((mode) =>
      h(
        'button',
        { type: 'button', class: 'mode-card', on: { click: () => this.start(mode) } },
        modePicture(mode),
        h('strong', {}, MODES[mode].title),
        h('span', {}, MODES[mode].summary),
      ),
    );
    const blurb =
      'Every rule and every message is Nios II assembly, running on an emulated DE1. Its sources are among the examples.';
    this.table.append(
      h(
        'div',
        { class: 'welcome' },
        h('h2', {}, 'Battleship'),
        h('p', {}, blurb),
        h('div', { class: 'modes' }, ...cards),
      ),
    );
    const buttons = modes.map((mode) => button(MODES[mode].title, () => this.start(mode)));
    this.bar = h('div', { class: 'toolbar', hidden: true }, h('span', { class: 'muted' }, 'New game'), ...buttons);
    this.element = h('div', { class: 'view' }, this.bar, this.table);
  }

  async setWatched(watched: boolean): Promise<void> {
    this.watched = watched;
    await this.service?.setWatched(watched);
    await this.pump.wake();
  }

  private async start(mode: GameMode): Promise<void> {
    const seed = new URLSearchParams(location.search).get('seed');
    this.service ??= startService('game');
    await this.service.start(mode, seed && /^\d{1,9}$/.test(seed) ? Number(seed) : undefined);
    const [first, second] = this.seats;
    for (const seat of this.seats) {
      seat.console.clear();
      seat.input.disabled = false;
      delete seat.element.dataset.state;
    }
    this.cable.clear();
    this.bar.hidden = false;
    this.table.dataset.mode = mode;
    this.table.replaceChildren(
      first.element,
      ...(mode === 'two-boards' ? [this.cable.element, second.element] : [hintsFor(mode)]),
    );
    first.input.focus();
    await this.pump.wake();
  }

  private async draw(): Promise<boolean> {
    if (!this.service || !this.watched) return false;
    const { seats, traffic, over, failure } = await this.service.frame();
    this.cable.add(traffic);
    await Promise.all(seats.map((seat, index) => this.seats[index].show(seat)));
    if (failure) notify(failure);
    return !over && !failure;
  }
}
