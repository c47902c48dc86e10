/**
 * A two-way stream of bytes: a serial port, a socket, an emulated UART or a test's wrapper.
 * Chunks do not follow message boundaries.
 */
export interface ByteChannel {
  /** Never blocks or throws. A failure arrives through `onClose`. */
  write(bytes: Uint8Array): void;
  /** The channel's one user sets these. */
  onData?: (bytes: Uint8Array) => void;
  onClose?: (error?: Error) => void;
  close(): void;
}
