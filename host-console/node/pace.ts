import { setImmediate, setTimeout } from 'node:timers/promises';

/** Says how far the boards may run next, and gives the event loop its turn in between. */
export interface Pace {
  /** The cycle to run to from `cycle`. */
  target(cycle: number): number;
  /** `idle` says that the boards only wait for a person, who will not notice a longer rest. */
  rest(idle?: boolean): Promise<void>;
}

const REST_MS = 10;
const IDLE_REST_MS = 50;
/** A board that falls further behind than this, as after a suspend, does not race to catch up. */
const MAX_LAG_MS = 250;

/** The board's own pace. */
export function realTime(clockHz: number): Pace {
  const cyclesPerMs = clockHz / 1000;
  let origin: number | undefined;
  return {
    target(cycle: number): number {
      const now = performance.now();
      const onTime = now - cycle / cyclesPerMs;
      origin = Math.max(origin ?? onTime, onTime - MAX_LAG_MS);
      return Math.floor((now - origin) * cyclesPerMs);
    },
    rest: (idle) => setTimeout(idle ? IDLE_REST_MS : REST_MS),
  };
}

export function flatOut(sliceCycles: number): Pace {
  return { target: (cycle) => cycle + sliceCycles, rest: () => setImmediate() };
}
