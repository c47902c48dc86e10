import { encodingOf, fieldA, fieldB, IO_FORM, signed16 } from '../../../assembler/isa/fields.ts';
import { Operation } from '../../../assembler/isa/operation.ts';
import { accessSize, isAccess, isMissing, isStore } from '../../../assembler/isa/traits.ts';
import type { MappedDevice } from '../../bus/bus.ts';
import type { Cpu } from '../../cpu/cpu.ts';
import { IRQ_SAMPLED } from '../../timing/core-timing.ts';
import { Operand, type TimedStep } from '../../timing/timed-steps.ts';
import { addTo, type Fingerprint, matches } from './fingerprint.ts';

/** Everything in the core but its counters. */
export function coreFingerprint({ registers, state }: Cpu): Fingerprint {
  const print: Fingerprint = [state.pc, state.status, state.estatus, state.bstatus, state.ienable, state.exitStatus];
  print.push(state.exception, state.badaddr);
  for (let i = 1; i < registers.length; i++) print.push(registers[i]);
  return print;
}

/**
 * Watches instructions run, to prove that they are one round of a loop that only waits: the core and
 * the memory end as they began, and no device is changed. Such a round repeats until `steadyUntil`.
 */
export class Round {
  readonly steps: TimedStep[] = [];
  readonly operands: number[] = [];
  readonly addresses: number[] = [];
  /** No device that the round depends on changes before this cycle. */
  steadyUntil = Number.POSITIVE_INFINITY;
  private readonly start: Fingerprint;
  /** The interrupt lines that it depends on, and the device registers. */
  private lines = 0;
  private readonly used: { readonly mapped: MappedDevice; readonly offset: number }[] = [];
  /** What the words that it stores to held before, by their index in the storage. */
  private readonly overwritten = new Map<number, number>();
  private readonly observedAtStart: Fingerprint;
  private beforeAccess: Fingerprint | undefined;

  constructor(private readonly cpu: Cpu) {
    this.start = coreFingerprint(cpu);
    this.observedAtStart = cpu.events.observedState();
  }

  get isComplete(): boolean {
    const { cpu } = this;
    if (!matches(this.start, coreFingerprint(cpu))) return false;
    if (!matches(this.observedAtStart, cpu.events.observedState())) return false;
    for (const [index, word] of this.overwritten) if (cpu.bus.storage.words[index] !== word) return false;
    return true;
  }

  /** Notes the instruction that is about to run. Returns false if it cannot be part of a wait. */
  beforeStep(): boolean {
    const { bus, model, registers, state, enabledLines } = this.cpu;
    const code = bus.memoryAt(state.pc);
    if (!code || !this.cpu.canReach(state.pc)) return false;
    const offset = bus.offsetIn(code, state.pc);
    const word = bus.storage.words[(code.start + offset) >>> 2];
    const operation: Operation = model.operations[encodingOf(word)];
    if (isMissing(operation)) return false;
    if (enabledLines && bus.pendingLines(state.cycle + IRQ_SAMPLED, enabledLines)) return false;
    this.watchLines(operation === Operation.Rdctl ? state.ienable : enabledLines);

    let cycles = model.cyclesOf(word, registers[fieldB(word)]);
    let operand = Operand.None;
    let address = 0;
    if (isAccess(operation)) {
      address = (registers[fieldA(word)] + signed16(word)) | 0;
      if (address % accessSize(operation) && this.cpu.trapsMisaligned) return false;
      address = bus.landingOf(address) ?? address;
      const memory = bus.memoryAt(address);
      if (memory) {
        operand = isStore(operation) ? Operand.Store : Operand.Load;
        if (isStore(operation)) this.watchWord((memory.start + bus.offsetIn(memory, address)) >>> 2);
      } else {
        const mapped = bus.deviceAt(address);
        if (mapped && isStore(operation) && !this.canRepeatWrite(mapped, word)) return false;
        if (mapped) this.watchRegister(mapped, bus.offsetIn(mapped, address) & ~3);
        cycles += (isStore(operation) ? mapped?.writeWaits : mapped?.readWaits) ?? bus.unmappedWaits;
      }
    }
    this.steps.push({ code, offset, cycles, operand, size: operand ? accessSize(operation) : 0 });
    this.operands.push(address);
    this.addresses.push(state.pc);
    return true;
  }

  /** Returns false if the instruction changed a device, or one changed by itself. */
  afterStep(): boolean {
    const { beforeAccess, used } = this;
    this.beforeAccess = undefined;
    if (beforeAccess && !matches(beforeAccess, addTo([], used[used.length - 1].mapped.device.state))) return false;
    return this.cpu.state.cycle < this.steadyUntil;
  }

  /** Until when it would repeat, if it began again now. */
  nextEvent(): number {
    const { bus, state } = this.cpu;
    let next = bus.nextLineEvent(state.cycle + IRQ_SAMPLED, this.lines);
    for (const { mapped } of this.used) next = Math.min(next, mapped.device.nextEvent(state.cycle));
    return next;
  }

  /** All that the round depends on outside the core and the memory, as it is now. */
  surroundings(): Fingerprint {
    const { bus, state } = this.cpu;
    const print: Fingerprint = [];
    for (const { mapped, offset } of this.used) {
      print.push(mapped.device.peek(state.cycle, offset), mapped.device.nextEvent(state.cycle));
      addTo(print, mapped.device.state);
    }
    const sampled = state.cycle + IRQ_SAMPLED;
    for (const { irq, device } of bus.devices) {
      if (irq === undefined || !((this.lines >>> irq) & 1)) continue;
      print.push(device.irq(sampled), device.canInterrupt(sampled), device.nextEvent(sampled));
    }
    return print;
  }

  private watchLines(lines: number): void {
    if (!(lines & ~this.lines)) return;
    const { bus, state } = this.cpu;
    this.lines |= lines;
    this.steadyUntil = Math.min(this.steadyUntil, bus.nextLineEvent(state.cycle + IRQ_SAMPLED, lines));
  }

  private watchWord(index: number): void {
    if (!this.overwritten.has(index)) this.overwritten.set(index, this.cpu.bus.storage.words[index]);
  }

  /** As when a loop keeps writing the same value to the LEDs. */
  private canRepeatWrite(mapped: MappedDevice, word: number): boolean {
    const { description, events } = this.cpu;
    const mayStayInCache = description.dataCache !== undefined && !(word & IO_FORM);
    return mapped.device.writesOnlyState === true && !mayStayInCache && !events.watchedDevices.has(mapped);
  }

  private watchRegister(mapped: MappedDevice, offset: number): void {
    this.steadyUntil = Math.min(this.steadyUntil, mapped.device.nextEvent(this.cpu.state.cycle));
    this.used.push({ mapped, offset });
    if (!mapped.device.isInertRead?.(offset)) this.beforeAccess = addTo([], mapped.device.state);
  }
}
