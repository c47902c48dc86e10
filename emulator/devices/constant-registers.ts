// Registers that never change: the system ID, and the stand-in for a component that is not modelled.
import { QuietDevice } from './quiet-device.ts';

export class ConstantRegisters extends QuietDevice<{ used: boolean }> {
  state = { used: false };

  /** `values` is by offset. Other registers read 0. */
  constructor(private readonly values: Readonly<Record<number, number>> = {}) {
    super();
  }

  peek(_cycle: number, offset: number): number {
    return this.values[offset] ?? 0;
  }

  override read(cycle: number, offset: number): number {
    this.state.used = true;
    return this.peek(cycle, offset);
  }

  write(): void {
    this.state.used = true;
  }

  reset(): void {}
}
