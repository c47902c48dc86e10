/** Time in milliseconds: a wall clock, or an emulated board's. */
export interface Clock {
  now(): number;
  /** Calls back once. The function that it returns cancels that. */
  after(ms: number, callback: () => void): () => void;
}

export const sleep = (clock: Clock, ms: number): Promise<void> => new Promise((resolve) => clock.after(ms, resolve));
