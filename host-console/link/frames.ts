import { crc32 } from './crc32.ts';
import {
  FRAME_ACK,
  FRAME_CRC_BYTES,
  FRAME_ESCAPE,
  FRAME_ESCAPE_XOR,
  FRAME_FLAG,
  FRAME_HEADER_BYTES,
  FRAME_MAX_PAYLOAD,
} from './protocol.ts';

export interface Frame {
  readonly channel: number;
  readonly ack: boolean;
  readonly sequence: number;
  readonly payload: Uint8Array;
}

const OVERHEAD = FRAME_HEADER_BYTES + FRAME_CRC_BYTES;

export function encodeFrame({ channel, ack, sequence, payload }: Frame): Uint8Array {
  const body = new Uint8Array(payload.length + OVERHEAD);
  const view = new DataView(body.buffer);
  body.set([ack ? channel | FRAME_ACK : channel, sequence]);
  view.setUint16(2, payload.length, true);
  body.set(payload, FRAME_HEADER_BYTES);
  view.setUint32(body.length - FRAME_CRC_BYTES, crc32(body.subarray(0, -FRAME_CRC_BYTES)), true);

  const wire = [FRAME_FLAG];
  for (const byte of body) {
    if (byte === FRAME_FLAG || byte === FRAME_ESCAPE) wire.push(FRAME_ESCAPE, byte ^ FRAME_ESCAPE_XOR);
    else wire.push(byte);
  }
  return Uint8Array.from([...wire, FRAME_FLAG]);
}

/** Finds the whole, undamaged frames in a stream, and drops everything else. */
export class FrameDecoder {
  private readonly body = new Uint8Array(FRAME_MAX_PAYLOAD + OVERHEAD);
  private readonly view = new DataView(this.body.buffer);
  private length = 0;
  private escape = 0;

  push(bytes: Iterable<number>): Frame[] {
    const frames: Frame[] = [];
    for (const byte of bytes) {
      if (byte === FRAME_FLAG) {
        const frame = this.finish();
        if (frame) frames.push(frame);
        this.length = 0;
      } else if (byte !== FRAME_ESCAPE) {
        if (this.length < this.body.length) this.body[this.length] = byte ^ this.escape;
        this.length++;
      }
      this.escape = byte === FRAME_ESCAPE ? FRAME_ESCAPE_XOR : 0;
    }
    return frames;
  }

  private finish(): Frame | undefined {
    const { body, view, length } = this;
    if (length > body.length || view.getUint16(2, true) !== length - OVERHEAD) return undefined;
    const end = length - FRAME_CRC_BYTES;
    if (view.getUint32(end, true) !== crc32(body.subarray(0, end))) return undefined;
    const payload = body.slice(FRAME_HEADER_BYTES, end);
    return { channel: body[0] & ~FRAME_ACK, ack: (body[0] & FRAME_ACK) !== 0, sequence: body[1], payload };
  }
}
