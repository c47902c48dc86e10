/**
 * A peripheral on the bus. Devices are not ticked: each works out its state from the cycle
 * of an access. Accesses arrive in time order.
 *
 * `offset` is in bytes from the device's base and is a multiple of 4. `lanes` has one bit for
 * each byte that takes part. A narrow store repeats its value in every lane.
 */
export interface Device<State = unknown> {
  /** Everything that can change, as plain data. A snapshot copies it, and a restore replaces it. */
  state: State;
  /** What a read in this cycle would give, without its side effects. */
  peek(cycle: number, offset: number): number;
  read(cycle: number, offset: number, lanes: number): number;
  /** Says that no read of a register ever has a side effect, which makes a wait for it quicker to prove. */
  isInertRead?(offset: number): boolean;
  write(cycle: number, offset: number, value: number, lanes: number): void;
  /** A write does nothing but change `state`, so one that changes nothing there can be part of a wait. */
  readonly writesOnlyState?: boolean;
  /** The level of the interrupt line. */
  irq(cycle: number): boolean;
  /**
   * For a device whose line only an access can lower: the cycle from which it is high if there is none, or
   * Infinity. It spares each interrupt a call to `irq`.
   */
  risesAt?(): number;
  /** Whether the line is high or can still rise with no further access by the program. */
  canInterrupt(cycle: number): boolean;
  /**
   * The first cycle after `cycle` in which the line or a register may change by itself, or
   * Infinity. Too early is harmless; too late loses an interrupt.
   */
  nextEvent(cycle: number): number;
  reset(cycle: number): void;
  /** Folds the past into `state`, so that equal histories give equal snapshots. Changes nothing visible. */
  catchUp?(cycle: number): void;
  /** The last cycle in which something that a person can see or receive changed. */
  readonly outputChangedAt?: number;
  /** How many writes it has lost for want of room. */
  readonly dropped?: number;
  /** It only takes the place of a component that is not modelled. */
  readonly isStandIn?: boolean;
}

export const ALL_LANES = 0b1111;

/** `old` with the bytes in `lanes` taken from `value`. */
export function mergeLanes(old: number, value: number, lanes: number): number {
  const mask =
    (lanes & 1 ? 0xff : 0) | (lanes & 2 ? 0xff00 : 0) | (lanes & 4 ? 0xff0000 : 0) | (lanes & 8 ? 0xff000000 : 0);
  return (old & ~mask) | (value & mask);
}
