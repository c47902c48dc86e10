// Judges what the inspector notices, and puts it in words. Nothing here runs for an ordinary instruction.

import { hex } from '../../assembler/image/hex.ts';
import { symbolicAddress } from '../../assembler/image/nearest-symbol.ts';
import { findSymbol, type Program } from '../../assembler/image/program.ts';
import { fieldA, IO_FORM, R_TYPE } from '../../assembler/isa/fields.ts';
import { decode } from '../../assembler/isa/instructions.ts';
import { Operation } from '../../assembler/isa/operation.ts';
import { REGISTER_NAMES, Register } from '../../assembler/isa/registers.ts';
import { isBranch, isJump, isLoad, registerWritten } from '../../assembler/isa/traits.ts';
import type { MappedDevice } from '../../emulator/bus/bus.ts';
import { describeLanding } from '../../emulator/bus/describe-landing.ts';
import { type CallTables, Frame } from '../../emulator/cpu/instrumentation.ts';
import type { MemoryAccess, Step } from '../../emulator/cpu/observer.ts';
import type { Machine } from '../../emulator/machine.ts';
import { type CallStack, KEPT_BY_FUNCTIONS, OUTSIDE } from './call-stack.ts';
import { isHandWritten, WordKind } from './code-map.ts';
import { type CheckName, HINTS, type Report } from './findings.ts';
import type { SystemHints } from './system-hints.ts';
import { POWER_UP_VALUE } from './unset-values.ts';

/** How far a program may have moved an sp that it never set. */
const UNSET_SP_REACH = 0x10000;
const bit = (register: number): number => 1 << register;
/** A handler owns et and ea, and a debugger bt and ba. */
const KEPT_BY_HANDLERS = ~(bit(Register.Et) | bit(Register.Ea) | bit(Register.Bt) | bit(Register.Ba));

/** What a compiler calls for a division that the core cannot do, and the library's own. The divisor is in r5. */
const DIVIDERS = ['__divsi3', '__udivsi3', '__modsi3', '__umodsi3', 'math_divide'];
const DIVISOR = 5;

const listOf = (items: readonly string[]): string =>
  items.length > 1 ? `${items.slice(0, -1).join(', ')} and ${items.at(-1)}` : items[0];

const registersIn = (mask: number): number[] => REGISTER_NAMES.flatMap((_, n) => (mask & bit(n) ? [n] : []));

/** A function that gives sp a constant, as start-up code does, means to return with it. */
export const startsNewStack = (operation: Operation, word: number): boolean =>
  registerWritten(operation, word) === Register.Sp && fieldA(word) === Register.Zero && (word & 63) !== R_TYPE;

export class Checker {
  /** The routines that divide, and the register that holds their divisor. */
  readonly dividers: CallTables['guarded'];
  private readonly registers: Int32Array;
  private readonly step: Step;

  constructor(
    private readonly machine: Machine,
    private readonly program: Program,
    private readonly stack: CallStack,
    private readonly enabled: ReadonlySet<CheckName>,
    private readonly hints: SystemHints,
    private readonly onFinding: Report,
  ) {
    const entries = DIVIDERS.flatMap((name) => findSymbol(program, name)?.value ?? []);
    this.dividers = { entries, register: DIVISOR };
    this.registers = machine.cpu.registers;
    this.step = machine.cpu.events.step;
  }

  /** The innermost function has returned to its caller. */
  returned(frame: number): void {
    const changed = this.changedRegisters(frame, KEPT_BY_FUNCTIONS, 16);
    if (!changed) return;
    // A compiler returns with ret. Another jump of its making is a longjmp, even if it lands just after the call.
    if (fieldA(this.step.word) !== Register.Ra && !isHandWritten(this.program, this.step.pc)) return;
    const name = this.nameOf(this.stack.frames[frame + Frame.Entry]);
    const saved = changed & ~bit(Register.Sp);
    if (saved) {
      const names = listOf(registersIn(saved).map((n) => REGISTER_NAMES[n]));
      this.report(
        'callee-saved',
        `${name} returns with ${this.describeChanges(frame, saved)}`,
        `its caller may rely on ${names}: save on the stack at the start and restore before ret, or use r8 to r15`,
      );
    }
    if (changed !== saved) {
      const moved = (this.registers[Register.Sp] - this.stack.frames[frame + Frame.Registers + Register.Sp]) | 0;
      this.report(
        'stack-balance',
        `${name} returns with sp ${Math.abs(moved)} bytes ${moved < 0 ? 'lower' : 'higher'} than when it was called`,
        'on every path to ret, add back to sp exactly what was subtracted',
      );
    }
    this.excuse(frame, changed);
  }

  spChanged(): void {
    const { frames, top } = this.stack;
    const { operation, word } = this.step;
    if (isLoad(operation)) {
      // A switch of tasks: the returns that follow are another task's, with that one's registers.
      for (let frame = top; frame !== OUTSIDE; frame -= Frame.Size) frames[frame + Frame.Excused] = -1;
    } else if (startsNewStack(operation, word)) {
      frames[top + Frame.Excused] |= bit(Register.Sp);
    }
  }

  /** A call has just been made. */
  checkDivisor(): void {
    const { next } = this.step;
    if (this.registers[DIVISOR] !== 0 || !this.dividers.entries.includes(next)) return;
    const message = `this divides by 0, in ${this.nameOf(next)}, so the result means nothing`;
    this.report('divide-by-zero', message, HINTS.divisor);
  }

  checkCaching({ address, word, isStore }: MemoryAccess, device: MappedDevice): void {
    const { dataCache } = this.machine.system.cpu;
    if (!dataCache || word & IO_FORM || (dataCache.bit31Bypasses && address < 0)) return;
    const mnemonic = decode(word)?.mnemonic;
    const effect = isStore
      ? `may stay there and never reach ${device.name}`
      : `may give an old value of ${device.name}`;
    this.report(
      'cached-device',
      `${mnemonic} goes through this core's data cache, so it ${effect}`,
      `use ${mnemonic}io for a device. In C, use IORD and IOWR: volatile alone does not go past the cache`,
    );
  }

  /** The innermost function has returned to just after its own last call. */
  lostReturnAddress(entry: number): void {
    const name = this.nameOf(entry);
    this.report(
      'return-address',
      `${name} returns into itself, because its call at ${this.nameOf(this.step.next - 4)} overwrote ra`,
      HINTS.lostRa,
    );
  }

  /** An interrupt's handler has gone back to the code that it interrupted. */
  resumed(frame: number): void {
    const from = this.stack.frames[frame + Frame.From] >>> 0;
    if (this.step.next !== from) {
      this.report(
        'handler-return',
        `the interrupt handler returns past the instruction at ${this.nameOf(from)}, which never ran`,
        'put subi ea, ea, 4 before eret: a hardware interrupt displaces an instruction, and ea points after it',
      );
    }
    const changed = this.changedRegisters(frame, KEPT_BY_HANDLERS, 1);
    if (!changed) return;
    this.report(
      'handler-registers',
      `the interrupt handler returns with ${this.describeChanges(frame, changed)}`,
      'an interrupt can come between any two instructions, so save and restore every register but et that the handler, or a function that it calls, changes',
    );
    this.excuse(frame, changed);
  }

  /** A load or store is based on sp. Returns whether sp is at fault, which then explains a bad address too. */
  private stackUsed(): boolean {
    const { base } = this.step;
    if (Math.abs(base - POWER_UP_VALUE) < UNSET_SP_REACH) {
      const hint = 'set it first thing in _start, to the top of a memory: movia sp, ADDRESS';
      return this.report('unset-sp', 'the stack is used, but sp was never set', hint, 0);
    }
    if (!(base & 3)) return false;
    const { frames, top } = this.stack;
    return this.report(
      'misaligned-sp',
      `the stack is used while sp is ${hex(base)}, which is not a multiple of 4`,
      'start sp at a multiple of 4, and move it only by multiples of 4',
      frames[top + Frame.Entry],
    );
  }

  checkAddress({ address, size, isStore, word, isUnmapped }: MemoryAccess): void {
    const usesStack = fieldA(word) === Register.Sp;
    if (!isUnmapped && !(address & (size - 1)) && !(usesStack && this.step.base & 3)) return;
    if (usesStack && this.stackUsed()) return;
    const action = isStore ? 'store to' : 'load from';
    if (isUnmapped) {
      const base = REGISTER_NAMES[fieldA(word)];
      this.report(
        'unmapped-access',
        `${action} ${hex(address)}, where there is no memory or device, so ${describeLanding(this.machine.bus, address)}`,
        this.step.base === POWER_UP_VALUE
          ? `${base} was never set: give it an address with movia`
          : this.hints.forAddress(address >>> 0, base),
      );
    } else if (address & (size - 1)) {
      this.report(
        'misaligned-access',
        `${size === 4 ? 'word' : 'halfword'} ${action} ${hex(address)}, which is not a multiple of ${size}, so other bytes are used`,
        `put .align ${size >> 1} before the data, and step through it ${size} bytes at a time`,
      );
    }
  }

  storedIntoCode({ address, word }: MemoryAccess): void {
    this.report(
      'store-into-code',
      `this store overwrites the instruction at ${this.nameOf(address & ~3)}`,
      fieldA(word) === Register.Sp
        ? 'the stack has grown into the program: start sp higher, or look for recursion without an end'
        : 'check the pointer and the bounds of the array, and reserve room for data with .skip',
    );
  }

  /** The next instruction is not one. */
  leftCode(kind: WordKind): void {
    const { pc, next, operation } = this.step;
    const place = `${this.nameOf(next, kind === WordKind.Data)}, which holds ${kind === WordKind.Data ? 'data' : 'no part of the program'}`;
    if (operation === Operation.Trap || operation === Operation.Unimplemented) {
      this.report('run-into-data', `an exception leads to ${place}`, HINTS.noHandler);
    } else if (next === pc + 4 && (!isJump(operation) || isBranch(operation))) {
      this.report('run-into-data', `the program runs on into ${place}`, HINTS.noEnd);
    } else {
      this.report('run-into-data', `the program jumps to ${place}`, HINTS.wildJump);
    }
  }

  overrun({ name, base }: MappedDevice, direction: 'received' | 'sent'): void {
    if (direction === 'sent') {
      this.report('uart-overrun', `${name} drops this byte, because its transmit FIFO is full`, HINTS.wspace);
    } else {
      const hint = 'read the port more often, or from its interrupt, or have the other end send less at a time';
      this.report('uart-overrun', `${name} has lost input, because its receive FIFO was full`, hint, base);
    }
  }

  private changedRegisters(frame: number, kept: number, first: number): number {
    const { registers } = this;
    const { frames } = this.stack;
    let changed = 0;
    for (let n = first; n < 32; n++) if (registers[n] !== frames[frame + Frame.Registers + n]) changed |= 1 << n;
    return changed & kept & ~frames[frame + Frame.Excused];
  }

  /** The callers are not to blame as well. */
  private excuse(frame: number, registers: number): void {
    this.stack.frames[frame - Frame.Size + Frame.Excused] |= registers;
  }

  private describeChanges(frame: number, mask: number): string {
    const { frames } = this.stack;
    const changes = registersIn(mask).map(
      (n) =>
        `${REGISTER_NAMES[n]} changed from ${hex(frames[frame + Frame.Registers + n])} to ${hex(this.registers[n])}`,
    );
    return changes.length > 3 ? `${listOf(registersIn(mask).map((n) => REGISTER_NAMES[n]))} changed` : listOf(changes);
  }

  private nameOf(address: number, isInProgram = true): string {
    return (isInProgram && symbolicAddress(this.program, address >>> 0)) || hex(address);
  }

  /** Reports once for each check and place. Returns whether the check is on. */
  private report(check: CheckName, message: string, hint: string, place = this.step.pc): boolean {
    this.onFinding({ check, pc: this.step.pc, cycle: this.step.cycle, message, hint }, place);
    return this.enabled.has(check);
  }
}
