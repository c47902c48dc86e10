// The University Program parallel port with inputs: switches, keys and the expansion headers.
// It captures falling edges, which for a key is its release, and any write to the edge register
// clears every bit. A header pin that nothing drives reads 0; on a board it floats.
import { type Device, mergeLanes } from '../bus/device.ts';

export const enum Offset {
  Data = 0,
  Direction = 4,
  InterruptMask = 8,
  EdgeCapture = 12,
}

// Cycles from a change at a pin until it shows.
const DATA_DELAY = 1;
export const CAPTURE_DELAY = 2;
const IRQ_DELAY = 3;
// Cycles from a write until it reaches the pins.
const PIN_DELAYS = { latch: 2, direction: 1 } as const;

export type Edge = 'rising' | 'falling' | 'any';

export interface InputPortSettings {
  readonly width: number;
  readonly capturesEdges: boolean;
  readonly bidirectional: boolean;
  /** Default: falling. */
  readonly edge?: Edge;
}

/** What decides the level of the pins. */
interface Drivers {
  outside: number;
  latch: number;
  direction: number;
}

interface Change {
  readonly cycle: number;
  readonly driver: keyof Drivers;
  readonly value: number;
  /** The bits that it changes. */
  readonly mask: number;
}

interface State {
  /** The drivers and the captured edges before the first of `changes`. */
  drivers: Drivers;
  captured: number;
  /** Recent and future changes, in time order. */
  changes: Change[];
  clearedAt: number;
  latch: number;
  direction: number;
  interruptMask: number;
  outputChangedAt: number;
}

const levels = ({ outside, latch, direction }: Drivers): number => (latch & direction) | (outside & ~direction);

function edgesBetween(before: number, after: number, edge: Edge = 'falling'): number {
  return (edge === 'rising' ? 0 : before & ~after) | (edge === 'falling' ? 0 : after & ~before);
}

export class InputPort implements Device<State> {
  state: State = {
    drivers: { outside: 0, latch: 0, direction: 0 },
    captured: 0,
    changes: [],
    clearedAt: -1,
    latch: 0,
    direction: 0,
    interruptMask: 0,
    outputChangedAt: 0,
  };
  readonly writesOnlyState = true;
  readonly width: number;
  protected readonly bits: number;

  constructor(private readonly settings: InputPortSettings) {
    this.width = settings.width;
    this.bits = (2 ** settings.width - 1) | 0;
  }

  get outputChangedAt(): number {
    return this.state.outputChangedAt;
  }

  /** Drives the pins in `mask` from outside, from `cycle` on. */
  drive(cycle: number, value: number, mask = -1): void {
    this.schedule({ cycle, driver: 'outside', value, mask: mask & this.bits });
  }

  pins(cycle: number): number {
    return levels(this.replay(cycle).drivers) >>> 0;
  }

  peek(cycle: number, offset: Offset): number {
    if (offset === Offset.Data) return this.pins(cycle - DATA_DELAY);
    if (offset === Offset.EdgeCapture) return this.replay(cycle - CAPTURE_DELAY).captured;
    return offset === Offset.Direction ? this.state.direction : this.state.interruptMask;
  }

  read(cycle: number, offset: Offset): number {
    this.catchUp(cycle);
    return this.peek(cycle, offset);
  }

  write(cycle: number, offset: Offset, value: number, lanes: number): void {
    const { state, settings } = this;
    this.catchUp(cycle);
    if (offset === Offset.EdgeCapture) {
      state.captured = 0;
      state.clearedAt = cycle;
    } else if (offset === Offset.InterruptMask) {
      if (settings.capturesEdges) state.interruptMask = mergeLanes(state.interruptMask, value, lanes) & this.bits;
    } else if (settings.bidirectional) {
      const driver = offset === Offset.Data ? 'latch' : 'direction';
      const merged = mergeLanes(state[driver], value, lanes) & this.bits;
      if (merged === state[driver]) return;
      state[driver] = merged;
      state.outputChangedAt = cycle;
      this.schedule({ cycle: cycle + PIN_DELAYS[driver], driver, value: merged, mask: this.bits });
    }
  }

  irq(cycle: number): boolean {
    return (this.replay(cycle - IRQ_DELAY).captured & this.state.interruptMask) !== 0;
  }

  canInterrupt(): boolean {
    return this.state.interruptMask !== 0;
  }

  nextEvent(cycle: number): number {
    const change = this.state.changes.find((candidate) => candidate.cycle + IRQ_DELAY > cycle);
    return change ? Math.max(cycle + 1, change.cycle + DATA_DELAY) : Number.POSITIVE_INFINITY;
  }

  reset(cycle: number): void {
    const { state } = this;
    Object.assign(state, { captured: 0, clearedAt: cycle + 1, latch: 0, direction: 0, interruptMask: 0 });
    state.changes = state.changes.filter(({ driver }) => driver === 'outside');
    state.drivers = { ...state.drivers, latch: 0, direction: 0 };
  }

  catchUp(cycle: number): void {
    const { state } = this;
    // The core samples its interrupt lines a cycle before an instruction starts, at the earliest.
    const settled = cycle - IRQ_DELAY - 1;
    if (!state.changes.length || state.changes[0].cycle > settled) return;
    const { drivers, captured } = this.replay(settled);
    Object.assign(state, { drivers, captured, changes: state.changes.filter((change) => change.cycle > settled) });
  }

  private schedule(change: Change): void {
    const { changes } = this.state;
    changes.splice(changes.findLastIndex(({ cycle }) => cycle <= change.cycle) + 1, 0, change);
  }

  /** The drivers and the captured edges once every change up to `cycle` has happened. */
  protected replay(cycle: number): Pick<State, 'drivers' | 'captured'> {
    const { state } = this;
    if (!state.changes.length) return state;
    const { capturesEdges, edge } = this.settings;
    let { drivers, captured } = state;
    for (const change of state.changes) {
      if (change.cycle > cycle) break;
      const before = levels(drivers);
      drivers = { ...drivers, [change.driver]: (drivers[change.driver] & ~change.mask) | (change.value & change.mask) };
      if (capturesEdges && change.cycle >= state.clearedAt) captured |= edgesBetween(before, levels(drivers), edge);
    }
    return { drivers, captured };
  }
}
