// The constants of the serial protocol (docs/protocol.md). Every export reaches
// the firmware under the same name, through the generated protocol.inc.

export const FRAME_FLAG = 0x7e;
export const FRAME_ESCAPE = 0x7d;
export const FRAME_ESCAPE_XOR = 0x20;
/** Set in the channel byte of an acknowledgement. */
export const FRAME_ACK = 0x80;
export const FRAME_HEADER_BYTES = 4;
export const FRAME_CRC_BYTES = 4;
export const FRAME_MAX_PAYLOAD = 1040;

export const CHANNEL_LINK = 0;
export const CHANNEL_CONSOLE = 1;
export const CHANNEL_LOADER = 2;
export const CHANNEL_DEBUG = 3;
export const CHANNEL_COUNT = 4;

export const LINK_VERSION = 1;
export const LINK_HEADER_BYTES = 9;
export const LINK_MAX_MESSAGE = 24;
export const LINK_RETRY_MS = 100;
export const LINK_PROBE_MS = 500;
export const LINK_SILENCE_MS = 3000;
