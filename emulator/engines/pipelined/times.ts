// The engine's times are those of the core's slice. Between slices they count from the next instruction's start, so
// that equal futures give equal states.
import { NEVER } from '../../cpu/slice.ts';

/** What happened before this makes no more difference. */
export const LONG_AGO = -4;

/** A time, counted from `now` on. */
export const rebased = (time: number, now: number): number => (time === NEVER ? time : Math.max(LONG_AGO, time - now));

/** Undoes that, as far as it makes a difference. */
export const resumed = (time: number, now: number): number => (time === NEVER ? time : time + now);

/** Counters of events wrap round at this, which keeps them small integers. Only their changes matter. */
export const COUNT_MASK: number = 2 ** 30 - 1;
