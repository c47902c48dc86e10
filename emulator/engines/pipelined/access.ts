import type { Operation } from '../../../assembler/isa/operation.ts';
import { Trait } from '../../../assembler/isa/traits.ts';
import type { Cpu } from '../../cpu/cpu.ts';
import { accessDevice, DataPort } from '../../cpu/data-port.ts';
import type { InterruptLines } from './interrupt-lines.ts';
import type { Target, Targets } from './targets.ts';
import { COUNT_MASK } from './times.ts';

/** A load or a store in the last stage that is not plain: where it goes, and its effect there. The object is reused. */
export class Access {
  operation: Operation = 0;
  traits = 0;
  word = 0;
  address = 0;
  pc = 0;
  started = 0;
  target: Target;
  /** How far into the target it lands. */
  offset = 0;
  /** How many there have been, modulo 2^30. */
  count = 0;
  /** It is aligned, and the system has something at its address. */
  private isRegular = false;
  /** Makes the accesses that may warn or be watched. It must leave the memories' timing alone. */
  private readonly port: DataPort;

  constructor(
    private readonly cpu: Cpu,
    private readonly targets: Targets,
    private readonly lines: InterruptLines,
  ) {
    this.target = targets.nowhere;
    this.port = new DataPort(cpu, () => 0);
  }

  get isStore(): boolean {
    return (this.traits & Trait.Store) !== 0;
  }

  begin(operation: Operation, traits: number, word: number, address: number, pc: number, time: number): void {
    this.operation = operation;
    this.traits = traits;
    this.word = word;
    this.address = address;
    this.pc = pc;
    this.started = time;
    this.count = (this.count + 1) & COUNT_MASK;
    this.offset = (address - this.target.base) | 0;
    this.isRegular = (address & traits & Trait.Alignment) === 0;
    if (this.offset >>> 0 >= this.target.size) this.findTarget();
  }

  /** `granted` is when it reached its slave. */
  perform(granted: number): void {
    const { cpu, operation, word, address, target } = this;
    const { memory, device } = target;
    const time = granted - (device?.delay ?? 0);
    if (device !== undefined && this.isStore) this.lines.beforeStore(granted);
    if (device !== undefined && this.isRegular) {
      accessDevice(cpu, device, operation, word, address, time, this.pc);
      if (cpu.enabledLines !== 0) cpu.slice.recheckInterrupts();
      this.tell();
      return;
    }
    this.port.access(operation, word, address, time, this.pc, this.started);
    // The port has now seen the first use of the memory.
    if (memory !== undefined && !memory.readsShifted) target.plainStart = memory.start;
  }

  /** Tells the observers of one that has not reached a memory. */
  tell(): void {
    const { events } = this.cpu;
    const { device } = this.target;
    if (events.followsSteps || (device && events.watchedDevices.has(device))) {
      events.accessedOutsideMemory(this.pc, this.word, this.address, device);
    }
  }

  private findTarget(): void {
    const { address, targets } = this;
    const { bus } = this.cpu;
    let landing = address & bus.addressMask;
    let target = targets.at(landing);
    if (target === targets.nowhere || bus.wrapsAround(address)) {
      landing = (bus.landingOf(address) ?? landing) | 0;
      target = targets.at(landing);
      this.isRegular = false;
    }
    this.target = target;
    this.offset = (landing - target.base) | 0;
  }
}
