// The player does not look for breakpoints, so no transition may start an instruction at one. Some come and go many
// times a second, as those of `WaitSkipper` do, so an address counts as one for a while after it last was.
import type { Slice } from '../../../cpu/slice.ts';

const KEPT_CYCLES = 2 ** 26;

export class RecentBreakpoints {
  private readonly seenAt = new Map<number, number>();
  /** How far the machine's time has moved, either way, and where it was last. */
  private clock = 0;
  private epoch = 0;

  constructor(private readonly slice: Slice) {}

  /** Notes those of a slice that has begun. Returns whether any is new, and so may be in the graph. */
  begin(): boolean {
    const { breakpoints = [], epoch } = this.slice;
    let hasNew = false;
    this.clock += Math.abs(epoch - this.epoch);
    this.epoch = epoch;
    for (const address of breakpoints) {
      hasNew ||= !this.has(address);
      this.seenAt.set(address, this.clock);
    }
    return hasNew;
  }

  has(address: number): boolean {
    const seenAt = this.seenAt.get(address);
    return seenAt !== undefined && this.clock - seenAt < KEPT_CYCLES;
  }
}
