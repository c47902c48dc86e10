// The host's side of the loader channel: see docs/protocol.md.
import { hex } from '../../assembler/image/hex.ts';
import { InputError } from '../../assembler/image/input-error.ts';
import type { FramePort } from './frame-port.ts';
import * as protocol from './protocol.ts';
import { NoAnswerError, noAnswer, Requester, type RequestOptions } from './requester.ts';

export interface MonitorIdentity {
  readonly version: number;
  readonly base: number;
  readonly size: number;
  readonly resetAddress: number;
  /** How many writes may be on their way at once. */
  readonly window: number;
}

const REQUEST_BYTES = 12;
const RESULT_AT = 4;
const IDENTITY_BYTES = 24;
/** A Nios II/e takes about 3.5 µs to checksum a byte, and less to clear one. */
const WORK_MS_PER_BYTE = 0.005;

const viewOf = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

function refusal(status: number, address: number): InputError {
  const causes: Readonly<Record<number, string>> = {
    [protocol.LOADER_PROTECTED]: `the monitor will not write over itself at ${hex(address)}. Move the program`,
    [protocol.LOADER_NO_MONITOR]: `a program answers, but finds no undamaged monitor at ${hex(address)}. Load the monitor over the USB-Blaster, or check --monitor-base`,
    [protocol.LOADER_NOT_IN_MONITOR]: 'the board has left the monitor, and runs a program. Try again',
  };
  return new InputError(causes[status] ?? 'the monitor does not understand a request. Build it anew with de1 monitor');
}

/** Every method rejects with an InputError that says what to check. */
export class LoaderClient {
  private readonly requester: Requester;
  private window = 1;

  constructor(private readonly port: FramePort) {
    this.requester = new Requester(port, protocol.CHANNEL_LOADER);
  }

  /** Comes first. A program that uses the library hands back to the monitor at `monitorBase`. */
  async identify(monitorBase: number): Promise<MonitorIdentity> {
    const result = await this.ask(protocol.LOADER_IDENTIFY, monitorBase).catch((error: unknown) => {
      const expected = 'the monitor is running (after power-off, or a program without the library, load it again)';
      throw error instanceof NoAnswerError ? noAnswer(this.port, expected) : error;
    });
    const word = (index: number): number =>
      result.length < IDENTITY_BYTES ? 0 : viewOf(result).getUint32(4 * index, true);
    if (word(0) !== protocol.MONITOR_MAGIC || word(1) !== protocol.LOADER_VERSION) {
      throw new InputError(
        `the board's monitor has version ${word(1)}, and this host needs ${protocol.LOADER_VERSION}. Build it anew with de1 monitor, and load it`,
      );
    }
    this.window = Math.min(Math.max(word(5), 1), 8);
    return { version: word(1), base: word(2), size: word(3), resetAddress: word(4), window: this.window };
  }

  /** Makes KEY0 lead to the monitor, until the word at the reset address is written. */
  async begin(): Promise<void> {
    await this.ask(protocol.LOADER_BEGIN);
  }

  /** `onBlock` hears how many more bytes have arrived. */
  async write(address: number, bytes: Uint8Array, onBlock?: (count: number) => void): Promise<void> {
    let next = 0;
    const sendBlocks = async (): Promise<void> => {
      while (next < bytes.length) {
        const offset = next;
        const block = bytes.subarray(offset, offset + protocol.LOADER_MAX_WRITE);
        next += block.length;
        await this.ask(protocol.LOADER_WRITE, address + offset, block.length, {}, block).catch((error: unknown) => {
          next = bytes.length;
          throw error;
        });
        onBlock?.(block.length);
      }
    };
    await Promise.all(Array.from({ length: this.window }, sendBlocks));
  }

  async read(address: number, length: number): Promise<Uint8Array> {
    const bytes = new Uint8Array(length);
    for (let offset = 0; offset < length; offset += protocol.LOADER_MAX_READ) {
      const count = Math.min(length - offset, protocol.LOADER_MAX_READ);
      const block = await this.ask(protocol.LOADER_READ, address + offset, count, { answerBytes: count });
      bytes.set(block.subarray(0, count), offset);
    }
    return bytes;
  }

  async zero(address: number, length: number): Promise<void> {
    await this.ask(protocol.LOADER_ZERO, address, length, { workMs: length * WORK_MS_PER_BYTE });
  }

  /** The CRC-32 of a range, worked out on the board. */
  async checksum(address: number, length: number): Promise<number> {
    const result = await this.ask(protocol.LOADER_CHECKSUM, address, length, { workMs: length * WORK_MS_PER_BYTE });
    if (result.length < 4) throw refusal(protocol.LOADER_BAD_REQUEST, address);
    return viewOf(result).getUint32(0, true);
  }

  async start(entry: number): Promise<void> {
    await this.ask(protocol.LOADER_START, entry);
  }

  private async ask(
    command: number,
    address = 0,
    length = 0,
    options: RequestOptions = {},
    data: Uint8Array = new Uint8Array(),
  ): Promise<Uint8Array> {
    const request = new Uint8Array(REQUEST_BYTES + data.length);
    for (const [index, word] of [command, address, length].entries()) viewOf(request).setUint32(4 * index, word, true);
    request.set(data, REQUEST_BYTES);
    const isOurs = (bytes: Uint8Array): boolean =>
      bytes.length >= RESULT_AT && viewOf(bytes).getUint16(0, true) === command;
    const answer = await this.requester.request(request, options, isOurs);
    const status = viewOf(answer).getUint16(2, true);
    if (status !== protocol.LOADER_OK) throw refusal(status, address);
    return answer.subarray(RESULT_AT);
  }
}
