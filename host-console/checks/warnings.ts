// What every run finds, with or without checks. The core notices these things on paths that are slow anyway, and
// the rest is looked for between runs, so none of them costs a sound program any time.
import { hex } from '../../assembler/image/hex.ts';
import { symbolicAddress } from '../../assembler/image/nearest-symbol.ts';
import type { Program } from '../../assembler/image/program.ts';
import { fieldA, fieldB, IO_FORM } from '../../assembler/isa/fields.ts';
import { decode, operationOf } from '../../assembler/isa/instructions.ts';
import { Operation } from '../../assembler/isa/operation.ts';
import { REGISTER_NAMES, Register } from '../../assembler/isa/registers.ts';
import { isCall, isConditional, isDivide, isMultiply, isTransfer } from '../../assembler/isa/traits.ts';
import { describeLanding } from '../../emulator/bus/describe-landing.ts';
import type { Warning } from '../../emulator/cpu/cpu.ts';
import { CUSTOM_OP } from '../../emulator/cpu/floating-point.ts';
import { IRQ_THRESHOLD, Rs232 } from '../../emulator/devices/rs232.ts';
import type { Stop } from '../../emulator/engines/engine.ts';
import type { Machine } from '../../emulator/machine.ts';
import { PRESETS } from '../../emulator/system/presets.ts';
import { mapCode, WordFinder, WordKind } from './code-map.ts';
import { type Finding, HINTS, type Report } from './findings.ts';
import type { SystemHints } from './system-hints.ts';

type Wording = Pick<Finding, 'check' | 'message' | 'hint'>;

const ON_A_BOARD = 'try this part of the program on a board';
const PAST_THE_END = 'the program may have run past its end, or into data';
/** How far back the end of the code is looked for, from an empty word. */
const MOST_DATA_BYTES = 1 << 16;
/** How long a received byte waits before the program seems to expect an interrupt for it. */
const WAITING_SECONDS = { onlyInterrupt: 0.01, amongOthers: 0.5 } as const;

export class Warnings {
  private kinds?: Uint8Array;

  constructor(
    private readonly machine: Machine,
    private readonly program: Program,
    private readonly hints: SystemHints,
    private readonly report: Report,
  ) {}

  beforeStart(): void {
    const doubt = this.hints.doubt();
    if (doubt) this.report({ check: 'wrong-system', cycle: 0, ...doubt });
  }

  fromCore(warning: Warning): void {
    const { kind, pc, cycle } = warning;
    if (kind === 'empty-word') this.ranEmptyWord(warning);
    else if (kind === 'stand-in') this.usedStandIn(warning);
    else if (kind === 'read-only') this.storedToRom(warning);
    else this.report({ ...this.explain(kind, warning), pc, cycle });
  }

  afterRun(stop: Stop | undefined): void {
    this.lookAtReceiver();
    if (stop?.reason === 'halt') this.lookAtHalt();
  }

  private explain(
    kind: Exclude<Warning['kind'], 'empty-word' | 'stand-in' | 'read-only'>,
    { pc, value }: Warning,
  ): Wording {
    const { bus } = this.machine;
    const word = this.machine.peekWord(pc) ?? 0;
    switch (kind) {
      case 'unimplemented':
      case 'unused-encoding':
        return this.explainInstruction(value, kind === 'unimplemented');
      case 'misaligned-access':
        return {
          check: kind,
          message: `${hex(value)} is not aligned for an access of this size, so other bytes are used`,
          hint: 'a word needs a multiple of 4 and a halfword a multiple of 2; see .align',
        };
      case 'misaligned-jump':
        return {
          check: kind,
          message: `the jump target ${hex(value)} is not a multiple of 4, so its low bits are dropped`,
          hint: 'check that the register holds the address of code',
        };
      case 'unmapped':
        return {
          check: 'unmapped-access',
          message: `there is no memory or device at ${hex(value)}, so ${describeLanding(bus, value)}`,
          hint: this.hints.forAddress(value, REGISTER_NAMES[fieldA(word)]),
        };
      case 'lost-byte': {
        const device = this.machine.system.devices.find(({ name }) => name === bus.deviceAt(value)?.name);
        return {
          check: 'uart-overrun',
          message: `${device?.name} drops this byte, because its transmit FIFO is full`,
          hint: device?.kind === 'avalonUart' ? HINTS.trdy : HINTS.wspace,
        };
      }
      case 'divide-by-zero':
        return {
          check: kind,
          message: `this divides by ${REGISTER_NAMES[fieldB(word)]}, which is 0, so on a board the result may be anything`,
          hint: HINTS.divisor,
        };
    }
  }

  private explainInstruction(word: number, traps: boolean): Wording {
    const { exceptionAddress } = this.machine.system.cpu;
    const effect = traps
      ? `it jumps to the exception handler at ${hex(exceptionAddress)}`
      : 'it runs as some other one';
    if ((word & 63) === CUSTOM_OP) return this.explainCustom((word >> 6) & 0xff, effect);
    const { mnemonic = `instruction ${hex(word)}`, operation = Operation.Unused } = decode(word) ?? {};
    return {
      check: 'missing-instruction',
      message: traps
        ? `this processor has no ${mnemonic}, so ${effect}`
        : `${hex(word)} is not an instruction of this processor, which runs it as some other one`,
      hint: isMultiply(operation) || isDivide(operation) ? this.hints.forInstruction(word) : PAST_THE_END,
    };
  }

  private explainCustom(selector: number, effect: string): Wording {
    const { name: system, cpu } = this.machine.system;
    const declared = cpu.customInstructions?.find(({ first, count }) => selector >= first && selector < first + count);
    if (!declared) {
      const message = `${system} has no custom instruction ${selector}, so ${effect}`;
      return {
        check: 'missing-instruction',
        message,
        hint: `check its number and the system, or else ${PAST_THE_END}`,
      };
    }
    return {
      check: 'not-modelled',
      message: `custom instruction ${selector}, ${declared.name}, is not modelled, so here ${effect}`,
      hint: 'its logic is only in the FPGA: to run the program here, call a function that does the same',
    };
  }

  /** A word of zeros runs as `call 0`, which is where a program that has left its code soon ends up. */
  private ranEmptyWord({ pc, cycle }: Warning): void {
    const { machine, program } = this;
    this.kinds ??= mapCode(program, machine.bus);
    const { kinds } = this;
    const finder = new WordFinder(machine.bus);
    const kindAt = (address: number): WordKind => kinds[finder.indexOf(address)];
    if (kindAt(pc) > WordKind.Data) return;
    let last = pc - 4;
    while (kindAt(last) <= WordKind.Data && machine.peekWord(last) && pc - last < MOST_DATA_BYTES) last -= 4;
    const operation = operationOf(machine.peekWord(last) ?? 0);
    const goesOn = !isTransfer(operation) || isConditional(operation) || isCall(operation);
    const ranOn = kindAt(last) > WordKind.Data && goesOn;
    const first = ranOn ? last + 4 : pc;
    const place =
      kindAt(first) === WordKind.Data
        ? `${symbolicAddress(program, first) ?? hex(first)}, which holds data`
        : `${hex(first)}, which holds no part of the program`;
    const jumpHint = pc === machine.system.cpu.exceptionAddress ? HINTS.noHandler : HINTS.wildJump;
    const message = `the program ${ranOn ? 'runs on into' : 'has reached'} ${place}`;
    // All that it does from here on follows from this, so there is one place for the whole run.
    this.report(
      { check: 'run-into-data', pc: ranOn ? last : pc, cycle, message, hint: ranOn ? HINTS.noEnd : jumpHint },
      0,
    );
  }

  /** A `ret` that leads to itself looks like a halt. */
  private lookAtHalt(): void {
    const { machine, program } = this;
    const { pc, cycle } = machine;
    const word = machine.peekWord(pc) ?? 0;
    if (decode(word)?.operation !== Operation.Jmp || fieldA(word) !== Register.Ra) return;
    const call = symbolicAddress(program, pc - 4) ?? hex(pc - 4);
    const message = `this ret returns to itself for ever, because the call at ${call} overwrote ra`;
    this.report({ check: 'return-address', pc, cycle, message, hint: HINTS.lostRa });
  }

  /** A file's reader names what is not modelled at once. A preset's parts are named when a program first uses them. */
  private usedStandIn({ pc, cycle, value }: Warning): void {
    const { bus, system } = this.machine;
    const device = bus.deviceAt(value);
    if (!device || !PRESETS.has(system.name)) return;
    const message = `the program uses ${device.name}, which is not modelled: writes are ignored and reads give a constant`;
    this.report({ check: 'not-modelled', pc, cycle, message, hint: ON_A_BOARD }, device.base);
  }

  /** A driver gives a flash its commands with io stores. */
  private storedToRom({ pc, cycle, value }: Warning): void {
    const { bus, system } = this.machine;
    const memory = system.memories.find(({ name }) => name === bus.memoryAt(value)?.name);
    const message = `the store to ${hex(value)} changes nothing, since ${memory?.name} is ROM or flash`;
    if (memory?.isFlash && (this.machine.peekWord(pc) ?? 0) & IO_FORM) {
      const command = `${message}, and its commands are not modelled`;
      this.report({ check: 'not-modelled', pc, cycle, message: command, hint: ON_A_BOARD }, memory.base);
    } else {
      this.report({ check: 'store-into-rom', pc, cycle, message, hint: 'keep variables and the stack in RAM' });
    }
  }

  private lookAtReceiver(): void {
    const { bus, cpu, serial, system, pc, cycle } = this.machine;
    if (!(serial instanceof Rs232)) return;
    const since = serial.belowThresholdSince(cycle);
    if (since === undefined) return;
    const { name, irq = 0 } = bus.devices.find(({ device }) => device === serial) ?? {};
    const seconds = cpu.state.ienable === 1 << irq ? WAITING_SECONDS.onlyInterrupt : WAITING_SECONDS.amongOthers;
    if (!((cpu.enabledLines >>> irq) & 1) || cycle - since < seconds * system.clockHz) return;
    const message = `${name} has received input, but its read interrupt comes only when ${IRQ_THRESHOLD} bytes are waiting`;
    const hint = 'for single bytes, poll its data register, from the main loop or from a timer interrupt';
    this.report({ check: 'serial-interrupt', pc, cycle, message, hint }, 0);
  }
}
