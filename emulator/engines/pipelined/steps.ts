// Tells the observers of each instruction, unless it is ordinary by their tables. That is only known once it has run.
import type { Cpu } from '../../cpu/cpu.ts';
import { NEVER } from '../../cpu/slice.ts';
import type { DataUnit } from './data-unit.ts';
import { Info } from './decode.ts';
import { OrdinarySteps, type Started } from './ordinary-steps.ts';

export class Steps implements Started {
  /** Whether any observer follows steps in this slice. */
  areFollowed = false;
  // The instruction under way, while steps are followed. Otherwise it is a bubble.
  info: number = Info.Bubble;
  word = 0;
  pc = 0;
  base = 0;
  started = 0;
  /** The first instruction to end at this time, or after it, must be told. */
  dueAt = 0;
  /** The first of a slice is told too, with the cycles in which the pipeline filled. */
  private isFirst = true;
  private ordinary: OrdinarySteps | undefined;

  constructor(
    private readonly cpu: Cpu,
    private readonly dataUnit: DataUnit,
  ) {
    cpu.events.isPipelined = true;
    cpu.events.collectCounts = () => this.ordinary?.collectCounts();
  }

  /** A slice has begun. */
  begin(): void {
    const { followsSteps, instrumentation: tables } = this.cpu.events;
    this.areFollowed = followsSteps;
    if (tables !== this.ordinary?.tables) {
      this.ordinary?.collectCounts();
      this.ordinary = tables && new OrdinarySteps(this.cpu, tables);
    }
    this.info = Info.Bubble;
    this.dueAt = this.dataUnit.misses = 0;
    this.isFirst = true;
  }

  start(info: number, word: number, pc: number, time: number): void {
    this.info = info;
    this.word = word;
    this.pc = pc;
    this.base = this.cpu.registers[word >>> 27];
    this.started = time;
  }

  /** Call this before an instruction does what an observer may hear of, or takes an exception. It will be told. */
  open(): void {
    if (this.info === Info.Bubble) return;
    const { events } = this.cpu;
    events.beginStep(this.pc, this.word, (this.info & Info.Interrupt) !== 0, this.started);
    events.step.base = this.base;
    this.dueAt = 0;
  }

  /** The instruction at `next` is about to start. */
  end(next: number, time: number): void {
    const { info, dataUnit } = this;
    if (info === Info.Bubble) return;
    const stalls = (info & (Info.Refetched | Info.Mispredicted)) | dataUnit.misses;
    if (
      time >= this.dueAt ||
      stalls !== 0 ||
      this.ordinary?.take(this, next, time, dataUnit.plain.toStorage) !== true
    ) {
      this.tell(next, time);
    }
    this.info = Info.Bubble;
  }

  /** Counts the skipped rounds of a delay loop: an `addi`, which takes one cycle, and the branch at `pc`. */
  skipDelay(pc: number, rounds: number, period: number): void {
    const profile = this.ordinary?.tables.profile;
    profile?.add((pc - 4) >>> 0, rounds, rounds);
    profile?.add(pc >>> 0, rounds * (period - 1), rounds);
    this.started = (this.started + rounds * period) | 0;
  }

  private tell(next: number, time: number): void {
    const { info, dataUnit, ordinary } = this;
    const { events, slice } = this.cpu;
    const { step } = events;
    this.open();
    step.leadIn = this.isFirst ? this.started : 0;
    step.missedFetch = (info & Info.Refetched) !== 0;
    step.missedData = (info & Info.Access) !== 0 && dataUnit.misses !== 0;
    step.wasMispredicted = (info & Info.Mispredicted) !== 0;
    events.endStep(next, time);
    dataUnit.misses = 0;
    this.isFirst = false;
    if (ordinary === undefined) return;
    ordinary.set = 0;
    this.dueAt = Math.max(0, Math.min(NEVER, ordinary.tables.dueAt() - slice.epoch)) | 0;
  }
}
