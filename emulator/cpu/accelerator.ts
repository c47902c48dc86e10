export const NO_JUMP = -1;

/** Something that can run some stretches of a program faster than the interpreter. Times count from the interpreter's epoch. */
export interface Accelerator {
  /** From this time on it wants an offer after each jump, and after the instruction that follows its own run. */
  readonly nextOffer: number;
  // After an offer that it took: the next instruction, when that starts, and how many it ran.
  readonly pc: number;
  readonly time: number;
  readonly count: number;

  /** Time starts again from 0. */
  begin(breakpoints: ReadonlySet<number> | undefined): void;
  /**
   * May run instructions from `pc` on, provided that they end by `limit`. No interrupt comes before that.
   * `from` is the address of the jump that led to `pc`, or `NO_JUMP`.
   */
  offer(pc: number, time: number, limit: number, from: number): boolean;
  storageChanged(start: number, length: number): void;
}
