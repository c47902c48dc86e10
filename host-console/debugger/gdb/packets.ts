// The framing of GDB's remote protocol. Text here has one character for each byte.

export const MAX_PACKET = 0x4000;

export type Received =
  | { readonly kind: 'packet'; readonly payload: string }
  /** `damaged` is a packet with a wrong checksum, or too long. `again` asks for the last packet once more. */
  | { readonly kind: 'damaged' | 'interrupt' | 'again' };

const INTERRUPT = '\x03';

export const toText = (bytes: Uint8Array): string => Array.from(bytes, (byte) => String.fromCharCode(byte)).join('');
export const toHex = (bytes: Uint8Array): string =>
  Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');

export function fromHex(text: string): Uint8Array | undefined {
  if (text.length % 2 || /[^\da-f]/i.test(text)) return undefined;
  return Uint8Array.from(text.match(/../g) ?? [], (pair) => Number.parseInt(pair, 16));
}

/** The data of an `X` packet, in which `}` marks a byte that has bit 5 flipped. */
export function fromBinary(text: string): Uint8Array {
  const plain = text.replace(/}(.)/gs, (_, next: string) => String.fromCharCode(next.charCodeAt(0) ^ 0x20));
  return Uint8Array.from(plain, (character) => character.charCodeAt(0));
}

function checksum(payload: string): string {
  let sum = 0;
  for (let index = 0; index < payload.length; index++) sum += payload.charCodeAt(index);
  return toHex(Uint8Array.of(sum));
}

export const framed = (payload: string): string => `$${payload}#${checksum(payload)}`;

/** Finds packets in a stream, however it is cut up. A `$` always starts afresh, so damage never spreads. */
export class PacketReader {
  private payload?: string;
  private sum?: string;

  *read(text: string): Generator<Received> {
    for (const character of text) {
      if (character === '$') {
        this.payload = '';
        this.sum = undefined;
      } else if (this.payload === undefined) {
        if (character === INTERRUPT) yield { kind: 'interrupt' };
        if (character === '-') yield { kind: 'again' };
      } else if (this.sum === undefined) {
        if (character === '#') this.sum = '';
        else if (this.payload.length <= MAX_PACKET) this.payload += character;
      } else {
        this.sum += character;
        if (this.sum.length < 2) continue;
        const { payload, sum } = this;
        this.payload = this.sum = undefined;
        const intact = payload.length <= MAX_PACKET && sum.toLowerCase() === checksum(payload);
        yield intact ? { kind: 'packet', payload } : { kind: 'damaged' };
      }
    }
  }
}
