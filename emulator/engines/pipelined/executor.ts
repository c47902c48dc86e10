// The effect of an instruction in the last stage, unless it is a simple calculation or a plain jump.
import { fieldA, fieldB, fieldC, signed16, unsigned5 } from '../../../assembler/isa/fields.ts';
import { Operation } from '../../../assembler/isa/operation.ts';
import { ControlRegister, Register } from '../../../assembler/isa/registers.ts';
import { isDivide, isMultiply, registerWritten, Trait, traitsOf } from '../../../assembler/isa/traits.ts';
import { calculate, shift } from '../../cpu/calculate.ts';
import { Cause, type Cpu, INTERRUPT } from '../../cpu/cpu.ts';
import { enterLookalike, jumpMisaligned, runRare, stopBefore } from '../../cpu/execute.ts';
import type { Stop } from '../engine.ts';
import type { DataUnit } from './data-unit.ts';
import { Info, keyOf } from './decode.ts';
import type { FrontEnd } from './front-end.ts';
import { Address, type Stages, slotOf } from './stages.ts';
import type { Steps } from './steps.ts';
import { COUNT_MASK } from './times.ts';
import { UNMEASURED } from './unmeasured.ts';

export class Executor {
  passStops = false;
  /** Set when an instruction does not do what the pipeline expects, and cleared by the engine. */
  isSurprising = false;
  // It then either leads to an address, or stops the run before it.
  next: number = Address.None;
  stop: Stop['reason'] | undefined;
  /** How many instructions it has run that are no access and no shift. */
  rareCount = 0;
  private readonly registers: Int32Array;

  constructor(
    private readonly cpu: Cpu,
    private readonly stages: Stages,
    private readonly decoder: Int32Array,
    private readonly frontEnd: FrontEnd,
    private readonly dataUnit: DataUnit,
    private readonly steps: Steps,
  ) {
    this.registers = cpu.registers;
  }

  /** This and `execute` start at `time`, and return the last cycle in the stage. */
  access(info: number, word: number, pc: number, time: number): number {
    const { cpu, dataUnit } = this;
    const operation: Operation = info & Info.Operation;
    const traits = (info >> Info.DetailShift) & Info.DetailMask;
    const address = (this.registers[word >>> 27] + ((word << 10) >> 16)) | 0;
    this.steps.open();
    if (address & traits & Trait.Alignment) {
      cpu.bus.timingReasons.add(UNMEASURED.misaligned);
      if (cpu.trapsMisaligned) return this.divert(cpu.raise(Cause.MisalignedData, pc, address), time);
    }
    dataUnit.access.begin(operation, traits, word, address, pc, time);
    return dataUnit.run();
  }

  execute(info: number, word: number, pc: number, time: number): number {
    const r = this.registers;
    const operation: Operation = info & Info.Operation;
    const traits = traitsOf(operation);
    if (!(traits & Trait.Shift)) this.rareCount = (this.rareCount + 1) & COUNT_MASK;
    if (traits & Trait.Jump) return this.jump(operation, word, this.stages.target, pc, time);
    const last = time + ((info >> Info.DetailShift) & Info.DetailMask) - 1;
    if (!(traits & Trait.Shift)) return this.executeRare(info, word, pc, time, last);
    const bits = traits & Trait.ShiftByRegister ? r[fieldB(word)] & 31 : unsigned5(word);
    r[fieldC(word)] = shift(operation, r[fieldA(word)], bits);
    return last + this.cpu.model.cyclesPerShiftedBit * bits;
  }

  private jump(operation: Operation, word: number, next: number, pc: number, time: number): number {
    const { cpu } = this;
    if (word === 0) cpu.warn('empty-word', pc, cpu.slice.epoch + time, 0);
    if (operation === Operation.Call) this.registers[Register.Ra] = pc + 4;
    if (operation === Operation.Callr && !(next & 3 && cpu.trapsMisaligned)) this.registers[fieldC(word)] = pc + 4;
    if (next & 3) return this.jumpMisaligned(next, pc, time);
    if ((pc - next) >>> 0 <= 4) this.checkForStop(operation, next, pc, time);
    return time;
  }

  private executeRare(info: number, word: number, pc: number, time: number, last: number): number {
    const { cpu, stages, registers: r } = this;
    const operation: Operation = info & Info.Operation;
    if (operation !== Operation.Cmpltui && !isMultiply(operation)) this.steps.open();
    if (operation === Operation.Cmpltui) cpu.noteExitMarker(word);
    else if (operation === Operation.Break && !this.passStops) this.checkForStop(operation, pc, pc, time);
    else if (operation === Operation.Unused) return this.executeLookalike(word, pc, time);
    else if (operation === Operation.DataCache) {
      return Math.max(last, this.dataUnit.upkeep(word, (r[fieldA(word)] + signed16(word)) | 0, time));
    } else if (operation === Operation.Rdctl && cpu.controlRegister(unsigned5(word)) === ControlRegister.Ipending) {
      r[fieldC(word)] = stages.lines[slotOf(pc)];
    } else {
      const next = runRare(cpu, operation, info & Info.Interrupt ? INTERRUPT : word, pc, time, time) | 0;
      if (isDivide(operation)) cpu.bus.timingReasons.add(UNMEASURED.divider);
      if (operation === Operation.Break || operation === Operation.Bret)
        cpu.bus.timingReasons.add(UNMEASURED.debugInstruction);
      if (next & 3) return this.jumpMisaligned(next, pc, time);
      if (next !== (info & Info.Restarts ? stages.target : (pc + 4) | 0)) this.divert(next, last);
    }
    return last;
  }

  /** An unused encoding is taken to act as on the /e. The pipeline could not foresee that, so it starts afresh. */
  private executeLookalike(word: number, pc: number, time: number): number {
    const { cpu, registers: r } = this;
    const lookalike = enterLookalike(cpu, word, pc, time);
    const info = this.decoder[keyOf(lookalike)];
    const operation: Operation = info & Info.Operation;
    const next = this.frontEnd.successorOf(info, lookalike, pc);
    cpu.bus.timingReasons.add(UNMEASURED.unusedEncoding);
    cpu.slice.recheckInterrupts();
    this.divert(next, time);
    this.stages.target = next;
    this.dataUnit.follow(Info.Bubble, 0);
    if (info & Info.Access) return this.access(info, lookalike, pc, time);
    if (!(info & Info.Simple)) return this.execute(info, lookalike, pc, time);
    r[registerWritten(operation, lookalike)] = calculate(operation, r[fieldA(word)], r[fieldB(word)], signed16(word));
    return time;
  }

  private jumpMisaligned(target: number, pc: number, time: number): number {
    this.steps.open();
    this.cpu.bus.timingReasons.add(UNMEASURED.misaligned);
    return this.divert(jumpMisaligned(this.cpu, target, pc, time), time);
  }

  private checkForStop(operation: Operation, next: number, pc: number, time: number): void {
    this.stop = this.passStops ? undefined : stopBefore(this.cpu, operation, next, pc, time);
    this.isSurprising ||= this.stop !== undefined;
  }

  /** Returns `last`. */
  private divert(next: number, last: number): number {
    this.isSurprising = true;
    this.next = next;
    return last;
  }
}
