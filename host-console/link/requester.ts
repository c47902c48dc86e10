import { InputError } from '../../assembler/image/input-error.ts';
import { describeLine, type FramePort } from './frame-port.ts';

/** How long a board may stay silent before the host gives up. */
export const PATIENCE_MS = 5000;
/** For an adapter's latency and the board's work on a frame. */
const TURNAROUND_MS = 100;
const MAX_TURNAROUND_MS = 600;

export interface RequestOptions {
  /** The time that the board needs for the command itself. */
  readonly workMs?: number;
  readonly answerBytes?: number;
  readonly patienceMs?: number;
}

export class NoAnswerError extends InputError {}

/** What to check when a board has never answered. */
export function noAnswer(port: FramePort, expected: string): NoAnswerError {
  const line = describeLine(port.settings);
  const stock = 'the stock port needs 115200 baud and 8O2, and altera_avalon_uart usually 8N1';
  return new NoAnswerError(
    port.heardNoise
      ? `bytes arrive at ${line}, but they are no answer. Check --baud and --line-format (${stock}), and that ${expected}`
      : `the board does not answer at ${line}. Check that it is on, that the cable is a straight one and plugged in, that ${expected}, and --baud and --line-format (${stock})`,
  );
}

/** Numbered requests on one channel. Each is sent again until an acknowledgement with its number comes. */
export class Requester {
  private readonly waiting = new Map<number, (answer: Uint8Array) => void>();
  private next = 0;

  constructor(
    private readonly port: FramePort,
    private readonly channel: number,
  ) {
    port.listen(channel, ({ ack, sequence, payload }) => {
      if (ack) this.waiting.get(sequence)?.(payload);
    });
  }

  /** `accepts` can turn away an answer that was meant for an earlier host. */
  request(
    payload: Uint8Array,
    { workMs = 0, answerBytes = 0, patienceMs = PATIENCE_MS }: RequestOptions = {},
    accepts: (answer: Uint8Array) => boolean = () => true,
  ): Promise<Uint8Array> {
    const { port, channel, waiting } = this;
    const { clock } = port;
    if (port.failure) return Promise.reject(port.failure);
    const sequence = this.next++ & 0xff;
    const answerMs = workMs + port.wireTime(answerBytes);
    const deadline = clock.now() + patienceMs + port.wireTime(payload.length) + answerMs;

    return new Promise((resolve, reject) => {
      let cancelTimer: (() => void) | undefined;
      const settle = (outcome: Uint8Array | Error | undefined): void => {
        cancelTimer?.();
        cancelClose();
        waiting.delete(sequence);
        if (outcome instanceof Uint8Array) resolve(outcome);
        else reject(outcome);
      };
      const cancelClose = port.whenClosed(() => settle(port.failure));
      const attempt = (turnaround: number): void => {
        if (clock.now() >= deadline) {
          const advice =
            'Check the cable, the power and --line-format (the stock port garbles long bursts unless it is 8O2)';
          settle(new NoAnswerError(`the board has stopped answering at ${describeLine(port.settings)}. ${advice}`));
          return;
        }
        const leaves = port.send({ channel, ack: false, sequence, payload });
        if (!waiting.has(sequence)) return;
        const longer = Math.min(turnaround * 1.3, MAX_TURNAROUND_MS);
        cancelTimer = clock.after(leaves + answerMs + turnaround, () => attempt(longer));
      };
      waiting.set(sequence, (answer) => accepts(answer) && settle(answer));
      attempt(TURNAROUND_MS);
    });
  }
}
