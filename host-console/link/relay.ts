import type { ByteChannel } from './byte-channel.ts';
import { encodeFrame, FrameDecoder } from './frames.ts';
import { CHANNEL_LINK } from './protocol.ts';

function forward(from: ByteChannel, to: ByteChannel): void {
  const decoder = new FrameDecoder();
  from.onData = (bytes) => {
    for (const frame of decoder.push(bytes)) if (frame.channel === CHANNEL_LINK) to.write(encodeFrame(frame));
  };
}

/**
 * Joins two boards' lines. Only whole link frames pass, so neither reaches the other's loader or console.
 * It sets `onData` of both, and leaves `onClose` to the caller.
 */
export function relay(one: ByteChannel, other: ByteChannel): void {
  forward(one, other);
  forward(other, one);
}
