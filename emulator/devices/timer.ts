// The interval timer, altera_avalon_timer, with a 32-bit counter and a writable period.
// It counts down once a cycle and reloads in the cycle after zero, so it repeats every period + 1.
// It has no byte lanes: every write stores the low 16 bits.
import type { Device } from '../core/device.ts';

const enum Offset {
  Status = 0,
  Control = 4,
  PeriodLow = 8,
  PeriodHigh = 12,
  SnapLow = 16,
  SnapHigh = 20,
}

const enum Control {
  Ito = 1,
  Cont = 2,
  Start = 4,
  Stop = 8,
}

/** The registers as they stand in cycle `now`. */
interface State {
  now: number;
  count: number;
  period: number;
  snapshot: number;
  control: number;
  running: boolean;
  timedOut: boolean;
  /** The count was zero in the cycle before. Only its becoming zero is a timeout. */
  wasZero: boolean;
}

function advance(state: State, cycle: number): void {
  while (state.now < cycle) {
    if (state.count > 0) {
      const steps = state.running ? Math.min(state.count, cycle - state.now) : cycle - state.now;
      if (state.running) state.count -= steps;
      state.now += steps;
      state.wasZero = false;
      continue;
    }
    state.timedOut ||= !state.wasZero;
    state.wasZero = true;
    if (!state.running) break;
    state.count = state.period;
    state.running = (state.control & Control.Cont) !== 0;
    state.now++;
    if (state.running) {
      const rounds = Math.floor((cycle - state.now) / (state.period + 1));
      state.now += rounds * (state.period + 1);
      state.timedOut ||= rounds > 0 && state.period > 0;
    }
  }
  state.now = Math.max(state.now, cycle);
}

/** The first cycle after `now` in which a timeout or a stop shows. */
function nextChange({ now, count, running, wasZero }: State): number {
  return running || (count === 0 && !wasZero) ? now + count + 1 : Number.POSITIVE_INFINITY;
}

export class Timer implements Device<State> {
  state: State;

  constructor(private readonly resetPeriod: number) {
    this.state = this.afterReset(0);
  }

  peek(cycle: number, offset: Offset): number {
    const { state } = this;
    switch (offset) {
      case Offset.Status: {
        const { running, timedOut } = this.flagsAt(cycle);
        return (running ? 2 : 0) | (timedOut ? 1 : 0);
      }
      case Offset.Control:
        return state.control;
      case Offset.PeriodLow:
        return state.period & 0xffff;
      case Offset.PeriodHigh:
        return state.period >>> 16;
      case Offset.SnapLow:
        return state.snapshot & 0xffff;
      case Offset.SnapHigh:
        return state.snapshot >>> 16;
      default:
        return 0;
    }
  }

  read(cycle: number, offset: Offset): number {
    return this.peek(cycle, offset);
  }

  write(cycle: number, offset: Offset, word: number): void {
    const { state } = this;
    const value = word & 0xffff;
    advance(state, cycle);
    if (offset === Offset.SnapLow || offset === Offset.SnapHigh) state.snapshot = state.count;
    advance(state, cycle + 1);
    if (offset === Offset.Status) {
      state.timedOut = false;
    } else if (offset === Offset.Control) {
      state.control = value & 15;
      if (value & (Control.Start | Control.Stop)) state.running = (value & Control.Start) !== 0;
    } else if (offset === Offset.PeriodLow || offset === Offset.PeriodHigh) {
      const { period } = state;
      state.period =
        (offset === Offset.PeriodLow ? (period & 0xffff0000) | value : (period & 0xffff) | (value << 16)) >>> 0;
      advance(state, cycle + 2);
      state.count = state.period;
      state.running = false;
    }
  }

  irq(cycle: number): boolean {
    return (this.state.control & Control.Ito) !== 0 && this.flagsAt(cycle).timedOut;
  }

  canInterrupt(cycle: number): boolean {
    return (this.state.control & Control.Ito) !== 0 && (this.irq(cycle) || Number.isFinite(this.nextEvent(cycle)));
  }

  nextEvent(cycle: number): number {
    const state = this.flagsAt(cycle);
    const steady =
      state.control & Control.Cont && (state.timedOut || (state.period === 0 && state.count === 0 && state.wasZero));
    return steady ? Number.POSITIVE_INFINITY : nextChange(state);
  }

  reset(cycle: number): void {
    this.state = this.afterReset(cycle);
  }

  /** A state whose flags are those of `cycle`. Only writes change the timer's own. */
  private flagsAt(cycle: number): State {
    if (cycle < nextChange(this.state)) return this.state;
    const later = { ...this.state };
    advance(later, cycle);
    return later;
  }

  private afterReset(now: number): State {
    const period = this.resetPeriod;
    return { now, count: period, period, snapshot: 0, control: 0, running: false, timedOut: false, wasZero: false };
  }
}
