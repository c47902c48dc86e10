// The branch predictor of the /f: two-bit counters, chosen by a branch's address and the latest outcomes.

import { NEVER } from '../../cpu/slice.ts';
import { Info } from './decode.ts';
import { COUNT_MASK, rebased } from './times.ts';

const enum Counter {
  WeaklyTaken,
  Taken,
  WeaklyNotTaken,
  NotTaken,
}

// biome-ignore format: after a branch that is not taken, then after one that is, by the counter before
const NEXT_COUNTER = Uint8Array.of(
  Counter.WeaklyNotTaken, Counter.WeaklyTaken, Counter.NotTaken, Counter.NotTaken,
  Counter.Taken, Counter.Taken, Counter.WeaklyTaken, Counter.WeaklyNotTaken,
);

export interface PredictorState {
  counters: Uint8Array;
  /** The newest outcome is in bit 0, and 1 is taken. */
  history: number;
  /** For the branches on their way to M, oldest first: a counter's place times 4, plus the value that was read. */
  forecasts: Int32Array;
  /** A forecast with the counter's next value, which is written in the cycle `writesAt`. */
  written: number;
  writesAt: number;
}

const awaitsOutcome = (info: number): number => (info & Info.Conditional && info & Info.Unresolved ? 1 : 0);

/** How many branches have a forecast and no outcome yet, given the `Info` of D, E and M. */
export const branchesAhead = (d: number, e: number, m: number): number =>
  awaitsOutcome(d) + awaitsOutcome(e) + awaitsOutcome(m);

export class Predictor {
  readonly state: PredictorState;
  /** How often a branch has changed a counter. */
  changes = 0;
  private readonly mask: number = 0;

  /** `digits` has each counter's value at power-up. */
  constructor(digits: string) {
    const counters = Uint8Array.from(digits, Number);
    this.state = { counters, history: 0, forecasts: new Int32Array(4), written: 0, writesAt: NEVER };
    this.mask = digits.length - 1;
  }

  /** What to add to the `Info` of a branch in F, which has so many others `ahead` of it. */
  forecast(pc: number, ahead: number, time: number): number {
    const { state } = this;
    if (state.writesAt <= time) this.write();
    const index = ((pc >> 2) ^ state.history) & this.mask;
    const counter = state.counters[index];
    state.forecasts[ahead] = (index << 2) | counter;
    return counter <= Counter.Taken ? Info.Redirects : 0;
  }

  /**
   * For a branch that left E at `time`, where `taken` is 1 or 0. Its counter moves on from the value that was read,
   * whatever it holds now.
   */
  learn(taken: number, time: number): void {
    const { state } = this;
    const { forecasts } = state;
    const forecast = forecasts[0];
    forecasts[0] = forecasts[1];
    forecasts[1] = forecasts[2];
    forecasts[2] = forecasts[3];
    if (state.writesAt !== NEVER) this.write();
    state.history = ((state.history << 1) | taken) & this.mask;
    const written = (forecast & ~3) | NEXT_COUNTER[(taken << 2) | (forecast & 3)];
    state.written = written;
    // Most counters stay as they are.
    if (state.counters[written >> 2] !== (written & 3)) state.writesAt = time + 2;
    if (written !== forecast) this.changes = (this.changes + 1) & COUNT_MASK;
  }

  rebase(now: number): void {
    if (this.state.writesAt < now) this.write();
    this.state.writesAt = rebased(this.state.writesAt, now);
  }

  private write(): void {
    const { state } = this;
    state.counters[state.written >> 2] = state.written & 3;
    state.writesAt = NEVER;
  }
}
