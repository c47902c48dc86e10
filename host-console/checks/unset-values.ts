// Follows values that the program never set, and reports them where they are used. The rules:
//
// - A copy, a load and a store pass a value's `Shadow` on. Any other result is set.
// - Each register that an instruction uses must be set, and so must a value that is stored to a device.
// - A function that starts by making room on the stack gets that room unwritten.
import { hex } from '../../assembler/image/hex.ts';
import { symbolicAddress } from '../../assembler/image/nearest-symbol.ts';
import type { Program } from '../../assembler/image/program.ts';
import { fieldB, IO_FORM, signed16 } from '../../assembler/isa/fields.ts';
import type { Operation } from '../../assembler/isa/operation.ts';
import { REGISTER_NAMES, Register } from '../../assembler/isa/registers.ts';
import { accessSize, isAccess, isStore } from '../../assembler/isa/traits.ts';
import { type DataFlow, EVERY_BYTE, Shadow, type ValueTables } from '../../emulator/cpu/instrumentation.ts';
import type { Step } from '../../emulator/cpu/observer.ts';
import type { Machine } from '../../emulator/machine.ts';
import type { CallStack } from './call-stack.ts';
import { isHandWritten, WordFinder } from './code-map.ts';
import { DataFlowCache, isBitwise } from './data-flow.ts';
import type { Report } from './findings.ts';
import { ShadowMemory, type ShadowPages } from './shadow-memory.ts';

export const POWER_UP_VALUE = 0xdeadbeef | 0;

/** The load that brought an unwritten value into a register. */
interface Load {
  readonly pc: number;
  readonly cycle: number;
  readonly address: number;
  readonly value: number;
}

export interface UnsetState {
  readonly pages: ShadowPages;
  readonly loads: readonly (Load | undefined)[];
}

export class UnsetValues {
  readonly tables: ValueTables;
  private readonly shadow: ShadowMemory;
  private readonly flows = new DataFlowCache();
  private readonly data: WordFinder;
  private loads: (Load | undefined)[] = [];

  constructor(
    private readonly machine: Machine,
    private readonly program: Program,
    private readonly stack: CallStack,
    private readonly report: Report,
  ) {
    const { bus } = machine;
    this.shadow = new ShadowMemory(bus.storage);
    this.data = new WordFinder(bus);
    const flowAt = (pc: number, operation: Operation, word: number): DataFlow => {
      const flow = this.flows.get(operation, word);
      return this.mindsUnset(pc, operation) ? flow : { ...flow, usesA: Register.Zero, usesB: Register.Zero };
    };
    this.tables = { shadow: this.shadow.bytes, dirty: this.shadow.dirty, flowAt };
    this.written(0, 4);
    // An sp that was never set has a check of its own.
    for (let n = 1; n < 32; n++) this.mark(n, n === Register.Sp ? Shadow.Set : Shadow.PowerUp);
    for (const { address, bytes } of program.segments) {
      if (bytes.length) this.written(4 * this.data.indexOf(address) + (address & 3), bytes.length);
    }
    // What a screen holds counts as set in any case, and this spares translated code the question.
    for (const { name, start, size } of bus.memories) {
      if (machine.system.memories.some((memory) => memory.name === name && memory.use === 'pixels'))
        this.written(start, size);
    }
  }

  /** Bytes of the storage were given values from outside the program. */
  written(start: number, length: number): void {
    if (length) this.shadow.fill(start, length, Shadow.Set);
  }

  afterStep(step: Step): void {
    if (step.interrupted) return;
    const { operation, word, pc } = step;
    const { usesA, usesB, writes, copies, room } = this.flows.get(operation, word);
    if ((this.stateOf(usesA) & this.stateOf(usesB)) !== Shadow.Set && this.mindsUnset(pc, operation)) {
      this.used(Math.min(usesA, usesB), writes, step);
      this.used(Math.max(usesA, usesB), writes, step);
    }
    if (isAccess(operation)) this.accessed(step);
    else if (this.stateOf(copies) === Shadow.Set) this.mark(writes, Shadow.Set);
    else this.copied(copies, writes);
    if (room && this.stack.isEntry(pc)) this.madeRoom(room);
  }

  afterException(): void {
    this.mark(Register.Ea, Shadow.Set);
  }

  /** What a program has loaded and then left in a register is its result. */
  programEnded(): void {
    for (const [register, load] of this.loads.entries()) {
      const isResult = load && this.stateOf(register) === Shadow.Unwritten && isHandWritten(this.program, load.pc);
      if (isResult && this.machine.cpu.registers[register] === load.value) this.blameLoad(load, '');
    }
  }

  snapshot(): UnsetState {
    return { pages: this.shadow.snapshot(), loads: [...this.loads] };
  }

  restore({ pages, loads }: UnsetState): void {
    this.shadow.restore(pages);
    this.loads = [...loads];
  }

  private accessed(step: Step): void {
    const { operation, word } = step;
    const register = fieldB(word);
    const size = accessSize(operation);
    const address = (step.base + signed16(word)) | 0;
    const index = this.data.indexOf(address);
    const at = 4 * index + (address & 3 & -size);
    if (!isStore(operation)) {
      // A bad address has a finding of its own.
      const state = index < 0 || address & (size - 1) ? Shadow.Set : this.shadow.read(at, size);
      if (state <= Shadow.Copied) this.loadedUnwritten(step, address, state);
      else this.mark(register, state);
    } else if (index >= 0) {
      this.mark(register, this.stateOf(register) | Shadow.Copied);
      this.shadow.write(at, size, this.stateOf(register));
    } else if (this.stateOf(register) !== Shadow.Set && this.isSentToDevice(address)) {
      this.used(register, Register.Zero, step);
    }
  }

  private loadedUnwritten({ pc, cycle, word }: Step, address: number, state: Shadow): void {
    const { bus, cpu, system } = this.machine;
    const register = fieldB(word);
    const name = bus.memoryAt(address)?.name;
    // A ROM or a screen has contents of its own, and an io load is how a program reads what others have written.
    const isShared = (word & IO_FORM) !== 0 && !this.isVariable(address);
    const hasContents = isShared || system.memories.some((memory) => memory.name === name && memory.use);
    this.mark(register, hasContents ? Shadow.Set : state);
    this.loads[register] = { pc, cycle, address: address >>> 0, value: cpu.registers[register] };
  }

  /** Any value will do to clear a timer's flag or a port's edges, or to take a timer's snapshot. */
  private isSentToDevice(address: number): boolean {
    const { bus, system } = this.machine;
    const mapped = bus.deviceAt(address);
    const kind = system.devices.find(({ name }) => name === mapped?.name)?.kind;
    const offset = mapped && bus.offsetIn(mapped, address);
    if (kind === 'timer') return offset !== 0 && offset !== 16 && offset !== 20;
    return mapped !== undefined && !(kind === 'inputPort' && offset === 12);
  }

  private copied(from: number, to: number): void {
    const state = this.stateOf(from);
    this.mark(from, state | Shadow.Copied);
    this.mark(to, state);
    if (state !== Shadow.PowerUp) this.loads[to] = this.loads[from];
  }

  private mindsUnset(pc: number, operation: Operation): boolean {
    return !isBitwise(operation) || isHandWritten(this.program, pc);
  }

  private madeRoom(room: number): void {
    const index = this.data.indexOf(this.machine.cpu.registers[Register.Sp]);
    if (index >= 0) this.shadow.fill(4 * index, room, Shadow.Unwritten);
  }

  /** A register is blamed once, and then counts as set. */
  private used(register: number, overwritten: number, step: Step): void {
    const state = this.stateOf(register);
    if (state === Shadow.Set) return;
    const load = state === Shadow.PowerUp ? undefined : this.loads[register];
    this.mark(register, Shadow.Set);
    // A user's own device may have changed it.
    const isAsItWas = this.machine.cpu.registers[register] === (load?.value ?? POWER_UP_VALUE);
    if (!isAsItWas && register !== overwritten) return;
    if (load) this.blameLoad(load, `, and the value is used at ${this.nameOf(step.pc)}`);
    else this.blameRegister(register, step);
  }

  private blameRegister(register: number, { pc, cycle }: Step): void {
    const name = REGISTER_NAMES[register];
    const hint =
      register === Register.Ra
        ? 'nothing called this code, so ret has nowhere to go: end a program with a branch to itself or break'
        : `on a board a register starts with whatever was left in it: set it first, as with movi ${name}, 0`;
    const message = `${name} is used here, but was never given a value`;
    this.report({ check: 'unset-register', pc, cycle, message, hint });
  }

  private blameLoad({ pc, cycle, address }: Load, use: string): void {
    const isVariable = this.isVariable(address);
    const message = `this loads from ${isVariable ? this.nameOf(address) : hex(address)}, which was never given a value${use}`;
    const hint = isVariable
      ? 'no loader clears .bss, so on a board it holds whatever was there before: store a value first, or move the variable to .data'
      : 'on a board, free memory and the stack hold whatever was there before: give the variable a value first, and check the address';
    this.report({ check: 'unset-memory', pc, cycle, message, hint });
  }

  private isVariable(address: number): boolean {
    const { sections } = this.program;
    return sections.some((section) => section.kind === 'zeroed' && (address - section.address) >>> 0 < section.size);
  }

  private nameOf(address: number): string {
    return symbolicAddress(this.program, address) ?? hex(address);
  }

  private stateOf(register: number): Shadow {
    return this.shadow.bytes[4 * register];
  }

  private mark(register: number, state: Shadow): void {
    if (register !== Register.Zero) this.shadow.words[register] = Math.imul(state, EVERY_BYTE);
  }
}
