import { randomInt } from 'node:crypto';
import { Toolchain } from '../../firmware/toolchain.ts';
import type { ByteChannel } from '../../link/byte-channel.ts';
import { GameSession } from '../../node/game-session.ts';
import { firmwareBundle } from '../../node/installation.ts';
import type { Address } from '../../node/network-line.ts';
import { printNote, takesColour } from '../../node/style.ts';
import { isInteractive } from '../../node/terminal.ts';
import { EmulatedGame } from '../../play/emulated-game.ts';
import type { GameOptions } from '../../play/seat.ts';
import { defineCommand, flag, PACE_OPTIONS, parseNumber, text, UsageError, type Values } from '../command.ts';

const OPTIONS = {
  solo: flag('Find the fleet that the board hides'),
  hotseat: flag('Two players on two boards, at this terminal'),
  listen: text('Wait for another de1 play to call, at [HOST:]PORT (default host: 127.0.0.1)'),
  connect: text('Call another de1 play, at HOST:PORT'),
  auto: flag('Let the computer play this side'),
  seed: text('Make the game repeat'),
  side: text('1 or 2, against a board elsewhere (default: 1 with --listen, otherwise 2)'),
  ...PACE_OPTIONS,
} as const;
type Options = Values<typeof OPTIONS>;

const MODES = ['solo', 'hotseat', 'listen', 'connect'] as const;
type Mode = (typeof MODES)[number] | 'computer';

function chooseMode(options: Options): Mode {
  const [mode = 'computer', other] = MODES.filter((name) => options[name] !== undefined && options[name] !== false);
  if (other) throw new UsageError(`--${mode} and --${other} are different games. Give one of them`);
  if (options.auto && (mode === 'solo' || mode === 'hotseat')) {
    throw new UsageError(`--auto plays against the computer or a board elsewhere, so it cannot go with --${mode}`);
  }
  return mode;
}

function parseAddress(option: 'listen' | 'connect', value: string): Address {
  const listens = option === 'listen';
  const [, bracketed, plain, digits] = /^(?:(?:\[([^\]\s]+)\]|([^:\s]+)):)?(\d{1,5})$/.exec(value.trim()) ?? [];
  const host = bracketed ?? plain ?? (listens ? '127.0.0.1' : undefined);
  const port = Number(digits);
  if (host && port <= 0xffff && (listens || port > 0)) return { host, port };
  const form = listens ? '[HOST:]PORT, such as 4000 or 0.0.0.0:4000' : 'HOST:PORT, such as localhost:4000';
  throw new UsageError(`--${option} takes ${form}, not '${value}'`);
}

const isOutside = (options: Options): boolean => (options.listen ?? options.connect) !== undefined;

/** This player, and the opponent unless it is elsewhere. */
function choosePlayers(mode: Mode, options: Options, pause: boolean): GameOptions[] {
  const seed = parseNumber('--seed', options.seed) ?? randomInt(2 ** 32);
  const colour = takesColour(process.stdout);
  const player = (game: GameOptions['game'], side: 1 | 2, order?: GameOptions['order']): GameOptions => ({
    game,
    side,
    order,
    seed,
    // Boards that only meet each other need no chance, which would move the timing of a seeded game.
    id: isOutside(options) ? randomInt(2 ** 32) : side,
    colour,
    pause,
  });
  const ours = options.auto ? 'computer' : 'duel';
  if (mode === 'solo' || mode === 'hotseat' || mode === 'computer') {
    if (options.side !== undefined) throw new UsageError('--side goes with --listen, --connect or --link');
    if (mode === 'solo') return [player('solo', 1)];
    if (mode === 'hotseat') return [player('duel', 1, 'first'), player('duel', 2, 'second')];
    return [player(ours, 1), player('computer', 2)];
  }
  const side = options.side ?? (mode === 'listen' ? '1' : '2');
  if (side !== '1' && side !== '2') throw new UsageError(`--side takes 1 or 2, not '${side}'`);
  return [player(ours, side === '1' ? 1 : 2)];
}

/** The line to an opponent that is elsewhere. */
async function openLine(options: Options): Promise<ByteChannel | undefined> {
  if (options.listen === undefined && options.connect === undefined) return undefined;
  const { describeAddress, dial, listen } = await import('../../node/network-line.ts');
  if (options.listen !== undefined) {
    const line = await listen(parseAddress('listen', options.listen));
    printNote(`listening on ${describeAddress(line.address)}. Set up while the other player calls`);
    return line;
  }
  const address = parseAddress('connect', options.connect ?? '');
  const line = await dial(address);
  printNote(`calling ${describeAddress(address)} until it answers. Set up meanwhile`);
  return line;
}

export default defineCommand({
  usage: '[--solo | --hotseat | --listen [HOST:]PORT | --connect HOST:PORT]',
  operands: [0, 0],
  options: OPTIONS,
  async run(options) {
    const mode = chooseMode(options);
    const watched = isInteractive() && !options.fast;
    const players = choosePlayers(mode, options, watched);
    const line = await openLine(options);
    try {
      const game = new EmulatedGame(new Toolchain(firmwareBundle()).buildBundled('battleship'), players);
      const outside = isOutside(options);
      const session = new GameSession({
        game,
        seats: mode === 'hotseat' ? game.seats : game.seats.slice(0, 1),
        outside,
        realtime: outside || (options.realtime ?? watched),
      });
      if (line) {
        const port = game.openPort();
        port.onData = (bytes) => {
          session.spoke();
          line.write(bytes);
        };
        line.onData = (bytes) => port.write(bytes);
        line.onClose = (error) => error && session.fail(error);
      }
      return await session.run();
    } finally {
      line?.close();
    }
  },
});
