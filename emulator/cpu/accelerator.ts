/** Something that can run some stretches of a program faster than the interpreter. Times count from the interpreter's epoch. */
export interface Accelerator {
  /** It wants an offer before each instruction that starts at or after this time. */
  readonly nextOffer: number;
  // After an offer that it took: the next instruction, when that starts, and how many it ran.
  readonly pc: number;
  readonly time: number;
  readonly count: number;

  /** Time starts again from 0. */
  begin(breakpoints: ReadonlySet<number> | undefined): void;
  /** May run instructions from `pc` on, provided that they end by `limit`. No interrupt comes before that. */
  offer(pc: number, time: number, limit: number): boolean;
  storageChanged(start: number, length: number): void;
}
