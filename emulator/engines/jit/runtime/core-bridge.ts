import { encodingOf, fieldA, signed16 } from '../../../../assembler/isa/fields.ts';
import { Operation } from '../../../../assembler/isa/operation.ts';
import { Register } from '../../../../assembler/isa/registers.ts';
import type { Cpu } from '../../../cpu/cpu.ts';
import { accessDevice } from '../../../cpu/data-port.ts';
import type { Instrumentation } from '../../../cpu/instrumentation.ts';
import { NEVER } from '../../../cpu/slice.ts';
import { DATA_PRESENTED, IRQ_SAMPLED } from '../../../timing/core-timing.ts';
import { Slot, slotAddress } from '../abi.ts';

/** A horizon that has always been passed. */
const PAST = IRQ_SAMPLED;

/** Passes the core's interrupt state to translated code and back, and runs the instructions that it cannot run itself. */
export class CoreBridge {
  /** Set when code is forgotten, since it may be the region that is running. */
  codeChanged = false;
  private readonly scratch: Int32Array;
  private readonly epoch: Float64Array;
  private readonly instrumentation: Instrumentation | undefined;

  constructor(private readonly cpu: Cpu) {
    const { storage } = cpu.bus;
    this.scratch = storage.scratch;
    this.epoch = new Float64Array(storage.scratch.buffer, slotAddress(storage, Slot.Epoch), 1);
    this.instrumentation = cpu.events.instrumentation;
  }

  /** No translated instruction may end after this. */
  get limit(): number {
    const { limit, epoch } = this.cpu.slice;
    if (!this.instrumentation) return limit;
    return Math.min(limit, Math.max(0, this.instrumentation.dueAt() - epoch - 1)) | 0;
  }

  /** Readies translated code to start. */
  enter(): void {
    const { scratch } = this;
    const { state, slice } = this.cpu;
    const { limit } = this;
    const horizon = Math.min(limit, slice.quietUntil);
    this.epoch[0] = slice.epoch;
    this.codeChanged = false;
    this.publishStatus();
    scratch[Slot.Limit] = limit;
    scratch[Slot.OpenHorizon] = state.status || !state.ienable ? horizon : PAST;
    scratch[Slot.Interrupt] = state.status && horizon > PAST ? slice.risesAt : NEVER;
    scratch[Slot.Horizon] = horizon;
  }

  /** Brings the core up to date. */
  leave(): void {
    const { cpu } = this;
    this.collectStatus();
    cpu.slice.quietUntil = cpu.enabledLines ? this.scratch[Slot.OpenHorizon] : NEVER;
  }

  // Translated code calls these two with the `end` of an instruction, and the `cycles` that it takes after
  // its fetch. They give the same end, counted from what may be a new horizon.

  /** Runs a load or a store, for the device with a number on the bus. */
  readonly access = (device: number, word: number, pc: number, cycles: number, end: number): number => {
    const { cpu } = this;
    const time = (end + this.scratch[Slot.Horizon]) | 0;
    const address = (cpu.registers[fieldA(word)] + signed16(word)) | 0;
    const mapped = cpu.bus.devices[device];
    const operation = cpu.model.operations[encodingOf(word)];
    this.collectStatus();
    if (this.instrumentation)
      cpu.events.beginStep(pc, word, false, this.scratch[Slot.Started] + this.scratch[Slot.Horizon]);
    accessDevice(cpu, mapped, operation, word, address, (time - cycles + DATA_PRESENTED) | 0, pc);
    if (this.instrumentation) cpu.events.accessedOutsideMemory(pc, word, address, mapped);
    cpu.registers[Register.Zero] = 0;
    if (this.instrumentation) cpu.events.endStep(pc + 4, time);
    return this.goOn(time);
  };

  /** Runs an instruction that uses the control registers. */
  readonly control = (operation: Operation, word: number, pc: number, cycles: number, end: number): number => {
    const { cpu } = this;
    const time = (end + this.scratch[Slot.Horizon]) | 0;
    this.collectStatus();
    cpu.runControl(operation, word, pc, (time - cycles) | 0);
    cpu.registers[Register.Zero] = 0;
    if (operation === Operation.Rdctl) return end;
    this.publishStatus();
    return this.goOn(time);
  };

  private goOn(time: number): number {
    const { scratch, cpu, limit } = this;
    const { slice } = cpu;
    const open = Math.min(limit, slice.forecast(time + IRQ_SAMPLED, cpu.state.ienable));
    scratch[Slot.OpenHorizon] = open;
    scratch[Slot.Interrupt] = this.codeChanged ? NEVER : slice.risesAt;
    scratch[Slot.Horizon] = this.codeChanged ? PAST : scratch[Slot.Status] ? open : limit;
    return (time - scratch[Slot.Horizon]) | 0;
  }

  private publishStatus(): void {
    this.scratch[Slot.Status] = this.cpu.state.status;
    this.scratch[Slot.Estatus] = this.cpu.state.estatus;
    this.scratch[Slot.Exception] = this.cpu.state.exception;
  }

  private collectStatus(): void {
    this.cpu.state.status = this.scratch[Slot.Status];
    this.cpu.state.estatus = this.scratch[Slot.Estatus];
    this.cpu.state.exception = this.scratch[Slot.Exception];
  }
}
