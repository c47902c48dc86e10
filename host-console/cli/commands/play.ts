import { randomInt } from 'node:crypto';
import { DE1 } from '../../../emulator/system/de1.ts';
import { Toolchain } from '../../firmware/toolchain.ts';
import { firmwareBundle } from '../../node/installation.ts';
import { flatOut, realTime } from '../../node/pace.ts';
import { PipedScreen } from '../../node/piped-screen.ts';
import { takesColour } from '../../node/style.ts';
import { isInteractive } from '../../node/terminal.ts';
import { TerminalScreen } from '../../node/terminal-screen.ts';
import { EmulatedGame } from '../../play/emulated-game.ts';
import type { GameOptions } from '../../play/seat.ts';
import { Table } from '../../play/table.ts';
import { defineCommand, flag, PACE_OPTIONS, parseNumber, text } from '../command.ts';

/** Flat out, the consoles are looked at every 2 ms of board time. */
const SLICE_CYCLES = 100_000;

const randomWord = (): number => randomInt(2 ** 32);

export default defineCommand({
  usage: '[--solo | --hotseat]',
  operands: [0, 0],
  options: {
    solo: { ...flag('Find the fleet that the board hides'), conflicts: 'hotseat' },
    hotseat: flag('Two players on two emulated boards, at this terminal (the default)'),
    seed: text('Make the game repeat'),
    ...PACE_OPTIONS,
  },
  async run(options) {
    const interactive = isInteractive();
    const shared = { seed: parseNumber('--seed', options.seed) ?? randomWord(), colour: takesColour(process.stdout) };
    const players: GameOptions[] = options.solo
      ? [{ ...shared, id: randomWord(), game: 'solo' }]
      : [
          { ...shared, id: randomWord(), game: 'duel', side: 1, order: 'first' },
          { ...shared, id: randomWord(), game: 'duel', side: 2, order: 'second' },
        ];
    const game = new EmulatedGame(new Toolchain(firmwareBundle()).buildBundled('battleship'), players);

    let shown = 0;
    const screen = interactive ? new TerminalScreen(() => game.machines[shown]) : new PipedScreen();
    const table = new Table(game.seats, screen);
    const realtime = options.realtime ?? (interactive && !options.fast);
    const pace = realtime ? realTime(DE1.clockHz) : flatOut(SLICE_CYCLES);
    const idle = realTime(DE1.clockHz);
    try {
      for (let state = table.update(); state !== 'over'; state = table.update()) {
        shown = table.current;
        if (screen instanceof TerminalScreen) screen.refresh();
        if (realtime || state === 'playing') {
          await pace.rest();
          game.run(pace.target(game.cycle));
        } else {
          // Flat out, board time stands still while the player thinks.
          await (screen instanceof PipedScreen ? screen.input() : idle.rest());
        }
      }
    } finally {
      screen.close();
    }
    return 0;
  },
});
