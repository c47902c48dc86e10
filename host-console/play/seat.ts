import type { ByteChannel } from '../link/byte-channel.ts';

/** What the host types at the firmware's first prompt. */
export interface GameOptions {
  readonly game: 'solo' | 'duel';
  readonly seed: number;
  /** Names this game on the link, so it must not come from the seed. */
  readonly id: number;
  readonly side?: 1 | 2;
  readonly order?: 'first' | 'second';
  readonly colour?: boolean;
}

export function openingCommands({ game, seed, id, side = 1, order, colour }: GameOptions): string {
  return `echo off colour ${colour ? 'on' : 'off'} seed ${seed} id ${id} side ${side} ${order ?? ''} ${game}`;
}

const FIRST_PROMPT = 'battleship> ';
const PROMPT_END = '> ';
const WAITING = 'Waiting for ';
const NEWLINE = 10;

/** One player's console. It knows when the firmware asks and when it waits, and nothing of the game. */
export class Seat {
  /** `waiting` is for the other board. `ended` is back at the first prompt. */
  state: 'starting' | 'busy' | 'asking' | 'waiting' | 'ended' = 'starting';
  private finishedLines = '';
  private unfinished = '';
  /** The firmware echoes the opening commands, since it reads `echo off` only after them. */
  private hidesLine = false;
  /** The unfinished line is a prompt that the player has seen. */
  private promptShown = false;

  constructor(
    private readonly channel: ByteChannel,
    private readonly commands: string,
  ) {
    channel.onData = (bytes) => {
      for (const byte of bytes) this.receive(byte);
    };
  }

  /** What the firmware is asking, if it is. */
  get prompt(): string | undefined {
    return this.state === 'asking' ? this.unfinished : undefined;
  }

  /** Takes the whole lines printed since the last call. */
  takeLines(): string {
    const lines = this.finishedLines;
    this.finishedLines = '';
    return lines;
  }

  answer(line: Uint8Array): void {
    this.state = 'busy';
    this.unfinished = '';
    this.promptShown = false;
    this.channel.write(Uint8Array.of(...line, NEWLINE));
  }

  private receive(byte: number): void {
    if (byte === NEWLINE) {
      this.finishLine();
      return;
    }
    this.unfinished += String.fromCharCode(byte);
    if (!this.unfinished.endsWith(PROMPT_END) || this.state === 'ended') return;
    if (this.unfinished !== FIRST_PROMPT) {
      this.state = 'asking';
      this.promptShown = true;
    } else if (this.state === 'starting') {
      this.answer(new TextEncoder().encode(this.commands));
      this.hidesLine = true;
    } else {
      this.state = 'ended';
    }
  }

  private finishLine(): void {
    const line = this.unfinished;
    const hidden = this.promptShown || (this.hidesLine && line === this.commands);
    this.unfinished = '';
    this.promptShown = this.hidesLine = false;
    if (this.state === 'starting' || this.state === 'ended') return;
    if (!hidden) this.finishedLines += `${line}\n`;
    this.state = line.startsWith(WAITING) ? 'waiting' : 'busy';
  }
}
