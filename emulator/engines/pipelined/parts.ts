// All that the pipelined engine keeps besides the core's own state, and what is done to all of it at once.
import { Operation } from '../../../assembler/isa/operation.ts';
import type { Cpu } from '../../cpu/cpu.ts';
import type { SystemDescription } from '../../system/system.ts';
import { Access } from './access.ts';
import { DataCache } from './data-cache.ts';
import { DataUnit } from './data-unit.ts';
import { decoderFor, Info } from './decode.ts';
import { Executor } from './executor.ts';
import { FrontEnd } from './front-end.ts';
import { InstructionCache } from './instruction-cache.ts';
import { InterruptLines } from './interrupt-lines.ts';
import { Masters } from './masters.ts';
import { PlainAccess } from './plain-access.ts';
import { Predictor } from './predictor.ts';
import { emptyStages, holdStaleWord, Stages } from './stages.ts';
import { Steps } from './steps.ts';
import { Targets } from './targets.ts';

/** The state of each part, as plain data. Its times count from the start of the next instruction. */
export type PipelineSnapshot = readonly object[];

export class Parts {
  readonly decoder: Int32Array;
  readonly targets: Targets;
  readonly stages: Stages = new Stages();
  readonly frontEnd: FrontEnd;
  readonly executor: Executor;
  readonly steps: Steps;
  readonly dataUnit: DataUnit;
  readonly dataCache: DataCache | undefined;
  readonly instructionCache: InstructionCache;
  readonly masters: Masters;
  readonly lines: InterruptLines;
  readonly predictor: Predictor | undefined;

  constructor(
    private readonly cpu: Cpu,
    system: SystemDescription,
  ) {
    const { bus, model, description } = cpu;
    const { instructionCacheBytes = 32, dataCache, branchCounters } = description;
    this.decoder = decoderFor(model, description.core);
    this.targets = new Targets(bus, system);
    this.instructionCache = new InstructionCache(instructionCacheBytes);
    this.dataCache = dataCache && new DataCache(dataCache, bus.storage);
    this.masters = new Masters(bus, this.targets, this.instructionCache, this.dataCache);
    this.lines = new InterruptLines(cpu);
    this.predictor = branchCounters === undefined ? undefined : new Predictor(branchCounters);
    const access = new Access(cpu, this.targets, this.lines);
    this.dataUnit = new DataUnit(
      cpu,
      access,
      new PlainAccess(cpu, this.targets),
      this.targets,
      this.masters,
      this.dataCache,
    );
    this.frontEnd = new FrontEnd(cpu, this.instructionCache, this.masters, this.lines);
    this.steps = new Steps(cpu, this.dataUnit);
    this.executor = new Executor(cpu, this.stages, this.decoder, this.frontEnd, this.dataUnit, this.steps);
  }

  /** The states themselves, which go on changing. */
  get states(): readonly object[] {
    const parts = [this.instructionCache, this.dataCache, this.masters, this.lines, this.predictor];
    return [this.stages, ...[...parts, ...this.targets.slaves].flatMap((part) => part?.state ?? [])];
  }

  /** Whether the next step will do what the word in memory at the pc says, and change no memory but by a store. */
  get isPredictable(): boolean {
    const { pc, word, info, dInfo, eInfo, mInfo } = this.stages;
    if (info === Info.Bubble || pc !== (this.cpu.state.pc | 0) || (info | dInfo | eInfo | mInfo) & Info.Interrupt)
      return false;
    return (info & Info.Operation) !== Operation.DataCache && word === this.cpu.bus.storage.words[this.byteOf(pc) >> 2];
  }

  snapshot(): PipelineSnapshot {
    return structuredClone(this.states);
  }

  restore(snapshot: PipelineSnapshot): void {
    for (const [index, state] of this.states.entries()) Object.assign(state, structuredClone(snapshot[index]));
  }

  /** The reset button. The data cache keeps what it holds, as on a board. */
  reset(): void {
    emptyStages(this.stages);
    this.instructionCache.reset();
    this.masters.reset();
    if (this.dataCache) this.dataCache.state.unwritten = 0;
    if (this.predictor) this.predictor.state.history = 0;
  }

  /** Makes times count from `now`, which ends a slice. */
  rebase(now: number): void {
    this.masters.rebase(now);
    this.instructionCache.rebase(now);
    this.lines.rebase(now);
    this.predictor?.rebase(now);
  }

  /** What is written from outside reaches the caches too, as a debugger or a loader would flush them. */
  storageChanged(start: number, length: number): void {
    if (length === 0) return;
    const { words } = this.cpu.bus.storage;
    const current = (address: number, old: number): number => {
      const byte = this.byteOf(address);
      return byte >= 0 && byte + 4 > start && byte < start + length ? words[byte >> 2] : old;
    };
    this.dataCache?.writeThrough(start, length);
    this.instructionCache.rewrite(current);
    if (holdStaleWord(this.stages, current)) emptyStages(this.stages);
  }

  /** Where an address is in the storage, or -1. */
  private byteOf(address: number): number {
    const { bus } = this.cpu;
    const memory = bus.memoryAt(address);
    return memory ? memory.start + bus.offsetIn(memory, address) : -1;
  }
}
