// The University Program parallel port as an output: LEDs and seven-segment displays.
// It honours byte lanes and reads back what was written. It does so a cycle late, which only
// the /s is quick enough to see. The two cycles that a value takes to reach the pins are not modelled.
import { mergeLanes } from '../bus/device.ts';
import { QuietDevice } from './quiet-device.ts';

interface State {
  data: number;
  changedAt: number;
  /** What it held until then. */
  previous: number;
}

export class OutputPort extends QuietDevice<State> {
  state: State = { data: 0, changedAt: 0, previous: 0 };
  readonly writesOnlyState = true;
  private readonly bits: number;

  constructor(readonly width: number) {
    super();
    this.bits = (2 ** width - 1) | 0;
  }

  get output(): number {
    return this.state.data >>> 0;
  }

  get outputChangedAt(): number {
    return this.state.changedAt;
  }

  peek(_cycle: number, offset: number): number {
    return offset === 0 ? this.state.data : 0;
  }

  override read(cycle: number, offset: number): number {
    return offset === 0 && cycle === this.state.changedAt + 1 ? this.state.previous : this.peek(cycle, offset);
  }

  write(cycle: number, offset: number, value: number, lanes: number): void {
    if (offset !== 0) return;
    const data = mergeLanes(this.state.data, value, lanes) & this.bits;
    if (data !== this.state.data) this.state = { data, changedAt: cycle, previous: this.state.data };
  }

  reset(cycle: number): void {
    this.state = { data: 0, changedAt: cycle, previous: 0 };
  }
}
