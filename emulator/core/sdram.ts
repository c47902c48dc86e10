// The SDRAM controller behind the SOPC Builder interconnect. It gives timing only; the bytes are
// in ordinary memory. One row is open for the whole chip, and turning from reading to writing
// closes it. A word is two 16-bit transfers, and two transfers can wait in its queue.
import type { SdramTiming } from '../system/system.ts';

const enum Phase {
  /** No row is open. */
  Idle,
  /** The last command opened its row. */
  Opened,
  /** The last command found its row open. */
  Streaming,
  /** The row is open, and no command is under way. */
  Resting,
}

export interface SdramState {
  phase: Phase;
  /** When the last command was issued, or when an idle controller is free. */
  at: number;
  refreshDue: number;
  /** The open row times two, plus one if it is being read. */
  tag: number;
  /** When the last two transfers left the queue. */
  olderLeft: number;
  newerLeft: number;
}

const REFRESH_CYCLES = 7;
const CLOSE_FOR_REFRESH = 2;
const CLOSE_FOR_MISS = 4;
const OPEN_ROW = 3;
/** From a read command until the bus offers the word's second half. */
const SECOND_HALF = 6;
/** From the second read command until the core has the word. */
const READ_LATENCY = 5;

/** The waits of a fetch from the row last read. */
export const ROW_HIT_WAITS = 15;
/** A row hit is clear of a refresh that falls due more than this after it starts. */
export const ROW_HIT_CLEARANCE = 12;

export class Sdram {
  readonly state: SdramState;
  private readonly rowShift: number;
  /** The cycle in which the queue took the last transfer. */
  private accepted = 0;
  private readonly beforeFetch: SdramState;
  private savedFor = -1;

  constructor(private readonly timing: SdramTiming) {
    this.rowShift = Math.log2(timing.rowBytes) | 0;
    this.state = this.poweredUp(0);
    this.beforeFetch = this.poweredUp(0);
  }

  reset(cycle: number): void {
    this.restore(this.poweredUp(cycle));
  }

  restore(state: SdramState): void {
    copyState(state, this.state);
    this.savedFor = -1;
  }

  /** The cycle in which a fetch presented in `cycle` completes. */
  fetch(cycle: number, offset: number): number {
    const tag = ((offset >>> this.rowShift) << 1) | 1;
    if (this.isQuietHit(cycle, tag)) return cycle + ROW_HIT_WAITS;
    copyState(this.state, this.beforeFetch);
    this.savedFor = cycle;
    return this.readWord(cycle, tag);
  }

  /** Takes back the fetch of an instruction that the run stops before. */
  cancelFetch(cycle: number): void {
    if (this.savedFor === cycle) copyState(this.beforeFetch, this.state);
    this.savedFor = -1;
  }

  readWaits(cycle: number, offset: number): number {
    const tag = ((offset >>> this.rowShift) << 1) | 1;
    return this.isQuietHit(cycle, tag) ? ROW_HIT_WAITS + 1 : this.readWord(cycle, tag) + 1 - cycle;
  }

  /** A write waits only for room in the queue; its real cost falls on the next access. */
  writeWaits(cycle: number, offset: number, lanes: number): number {
    const tag = (offset >>> this.rowShift) << 1;
    let now = cycle;
    for (let half = 0b0011; half <= 0b1100; half <<= 2) {
      if (lanes & half) {
        this.transfer(now, tag);
        now = this.accepted;
      }
      now++;
    }
    return now - cycle;
  }

  /** Such a read leaves nothing behind that a later access could notice, so it needs no bookkeeping. */
  private isQuietHit(cycle: number, tag: number): boolean {
    return tag === this.state.tag && cycle + ROW_HIT_CLEARANCE < this.state.refreshDue;
  }

  private readWord(cycle: number, tag: number): number {
    return this.transfer(this.transfer(cycle, tag) + SECOND_HALF, tag) + READ_LATENCY;
  }

  /** Queues one 16-bit transfer, and returns the cycle in which its command is issued. */
  private transfer(offered: number, tag: number): number {
    const { state } = this;
    const { refreshPeriod } = this.timing;
    this.accepted = Math.max(offered, state.olderLeft + 1);
    const seen = Math.max(this.accepted, state.newerLeft) + 1;
    let { phase, at } = state;

    if (phase === Phase.Opened || phase === Phase.Streaming) {
      const streaming = phase === Phase.Streaming ? 1 : 0;
      const follows = tag === state.tag && seen <= at + streaming;
      if (state.refreshDue <= at && (follows || streaming)) {
        at += CLOSE_FOR_REFRESH + (state.tag & 1);
        phase = Phase.Idle;
      } else if (follows) {
        return this.issue(Phase.Streaming, at + 1, at + 1, tag);
      } else {
        at += 1 + streaming;
        phase = Phase.Resting;
      }
    }
    for (;;) {
      const now = Math.max(at, Math.min(seen, state.refreshDue));
      const mustRefresh = state.refreshDue <= now;
      if (phase === Phase.Resting) {
        if (!mustRefresh && tag === state.tag) return this.issue(Phase.Streaming, now + 1, now + 1, tag);
        at = now + (mustRefresh ? CLOSE_FOR_REFRESH : CLOSE_FOR_MISS);
        phase = Phase.Idle;
      } else if (mustRefresh) {
        at = now + REFRESH_CYCLES;
        state.refreshDue += refreshPeriod;
        // After a long rest only the last refresh can still be in the way.
        if (at < state.refreshDue && state.refreshDue < seen) {
          state.refreshDue += Math.floor((seen - state.refreshDue) / refreshPeriod) * refreshPeriod;
        }
      } else {
        return this.issue(Phase.Opened, now + OPEN_ROW, now + 1, tag);
      }
    }
  }

  private issue(phase: Phase, cycle: number, leftQueue: number, tag: number): number {
    const { state } = this;
    state.phase = phase;
    state.at = cycle;
    state.tag = tag;
    state.olderLeft = state.newerLeft;
    state.newerLeft = leftQueue;
    return cycle;
  }

  private poweredUp(cycle: number): SdramState {
    const at = cycle + this.timing.readyCycle;
    const refreshDue = cycle + this.timing.firstRefreshCycle;
    return { phase: Phase.Idle, at, refreshDue, tag: -1, olderLeft: -1, newerLeft: -1 };
  }
}

function copyState(from: SdramState, to: SdramState): void {
  to.phase = from.phase;
  to.at = from.at;
  to.refreshDue = from.refreshDue;
  to.tag = from.tag;
  to.olderLeft = from.olderLeft;
  to.newerLeft = from.newerLeft;
}
