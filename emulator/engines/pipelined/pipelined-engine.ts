// Runs a classic Nios II/s or /f, exactly to the cycle. See docs/pipeline.md.
import { isJump } from '../../../assembler/isa/traits.ts';
import type { Cpu } from '../../cpu/cpu.ts';
import type { SystemDescription } from '../../system/system.ts';
import type { Stop } from '../engine.ts';
import { SlicedEngine } from '../sliced-engine.ts';
import { Info } from './decode.ts';
import { Memo } from './memo/memo.ts';
import type { Policy } from './memo/schedule.ts';
import { Parts } from './parts.ts';
import { StageLoop } from './stage-loop.ts';
import { emptyStages } from './stages.ts';

export class PipelinedEngine extends SlicedEngine {
  readonly parts: Parts;
  private readonly loop: StageLoop;
  private readonly memo: Memo;

  constructor(cpu: Cpu, system: SystemDescription, policy: Policy) {
    super(cpu);
    this.parts = new Parts(cpu, system);
    this.loop = new StageLoop(cpu, this.parts);
    this.memo = new Memo(cpu, this.parts, this.loop, policy);
  }

  /** How many instructions were counted without being run. */
  get skipped(): number {
    return this.loop.polls.skipped + this.loop.delays.skipped;
  }

  /** How many ran with remembered timing. */
  get memoised(): number {
    return this.memo.instructions;
  }

  storageChanged(start: number, length: number): void {
    this.parts.storageChanged(start, length);
    this.memo.storageChanged(start, length);
  }

  protected runSlice(): Stop['reason'] {
    const { loop, parts } = this;
    const { stages, frontEnd, executor, masters } = parts;
    const obstacle = loop.openWindow(this.cpu.state.pc | 0);
    const { pc } = loop.window;
    if (obstacle) {
      this.finishSlice(pc, 0, 0);
      return obstacle;
    }
    // A debugger may have moved the pc, or changed a register that a jump has already used.
    const { info, word } = stages;
    const isResolvedJump = isJump(info & Info.Operation) && !(info & Info.Unresolved);
    const isAstray = isResolvedJump && frontEnd.successorOf(info, word, pc) !== stages.target;
    if (info === Info.Bubble || stages.pc !== pc || isAstray) {
      emptyStages(stages);
      masters.forgetMiss();
      stages.restartAt = pc;
    }
    executor.passStops = this.passStops;
    loop.begin();
    const stop = this.memo.run();
    parts.rebase(loop.time);
    this.finishSlice(stages.pc, loop.time, loop.count);
    return stop;
  }
}
