// The debug channel (docs/board-debugging.md). firmware/monitor/debug.s states the same numbers.

export const DEBUG_VERSION = 1;

/** The first word of a request. */
export const enum Request {
  Describe = 1,
  Read,
  Write,
  Resume,
}

/** The most words in one read or write. */
export const MAX_WORDS = 256;

/** The words of the stopped program's context, after r0 to r31. */
export const enum Saved {
  Pc = 32,
  Status,
  Estatus,
  Ienable,
  Ipending,
  /** The number of the stub that it stopped through. */
  Stub,
  /** The number of the last resume, which makes a repeated one harmless. */
  Run,
  Count,
}

export const STUB_BYTES = 16;
/** In `Saved.Stub`, for a program that stopped because it was asked to. Its pc is then already right. */
export const NO_STUB = 0xffffffff;
