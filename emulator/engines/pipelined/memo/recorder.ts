// Adds a transition to the graph, by watching the stage loop make its moves. Its first move may depend on the registers.
// It goes on for as long as the moves need no check that could not be made before that one.
import { Operation } from '../../../../assembler/isa/operation.ts';
import type { Cpu } from '../../../cpu/cpu.ts';
import { NEVER } from '../../../cpu/slice.ts';
import { Info, keyOf } from '../decode.ts';
import { isSameLine, Line, NO_LINE } from '../instruction-cache.ts';
import type { Parts } from '../parts.ts';
import { branchesAhead } from '../predictor.ts';
import type { StageLoop } from '../stage-loop.ts';
import { COUNT_MASK } from '../times.ts';
import type { RecentBreakpoints } from './breakpoints.ts';
import { isCalculation, wordsOfCalculation } from './calculations.ts';
import { Draft } from './draft.ts';
import type { KnownLines } from './known-lines.ts';
import { canResolve, canStart } from './playable.ts';
import type { Player } from './player.ts';
import { Field, Flag, Key, MOST_INSTRUCTIONS, None } from './records.ts';
import { SdramRecorder } from './sdram-recorder.ts';
import type { States } from './states.ts';

export class Recorder {
  private readonly draft = new Draft();
  private readonly sdram: SdramRecorder | undefined;

  constructor(
    private readonly cpu: Cpu,
    private readonly parts: Parts,
    private readonly loop: StageLoop,
    private readonly states: States,
    private readonly lines: KnownLines,
    private readonly breakpoints: RecentBreakpoints,
  ) {
    const slave = states.sdram;
    this.sdram = slave?.sdram && new SdramRecorder(parts, states, slave, slave.sdram);
  }

  /**
   * For the state that the parts are in, for which the player has found no transition. Returns the next state, or none
   * if what happens cannot be remembered.
   */
  record(state: number, { key, target, accesses }: Player): number {
    const { cpu, parts, loop, states, draft } = this;
    const { time, count } = loop;
    const { info, mInfo, fPc } = parts.stages;
    const horizon = cpu.slice.undisturbedUntil;
    if (time >= horizon || !this.canMove() || !canStart(cpu, parts)) return None.Record;
    if (!canResolve(parts, key & Key.Taken, target)) return None.Record;
    if (states.graph.isCrowded(states.graph.listFor(state, target, None.Phase))) return None.Record;
    if (this.sdram?.begin(time, key, accesses.rowFor(key)) === false) return None.Record;

    draft.clear();
    if (this.isMoreThanCalculation() && !(info & Info.Access)) draft.flags = Flag.Executes;
    if (!this.noteLookUp(mInfo & Info.Indirect ? target & loop.pcMask : fPc, true)) return None.Record;
    do {
      if (!this.move()) return None.Record;
    } while (loop.count - count < MOST_INSTRUCTIONS && this.canGoOn());
    // A store to code empties the graph.
    if (loop.time > horizon || states.graph.isEmpty || this.sdram?.end(draft) === false) return None.Record;

    const { fields, lines, calculations } = draft;
    draft.flags |= lines.length | (calculations.length > 0 ? Flag.Calculates : 0);
    fields[Field.Lines] = states.graph.addWords(lines);
    if (calculations.length > 0) fields[Field.Calculations] = states.graph.addWords([...calculations, 0]);
    fields[Field.Key] = key;
    fields[Field.Target] = target;
    fields[Field.Flags] = draft.flags | ((loop.count - count) << Flag.CountShift);
    fields[Field.Cycles] = loop.time - time;
    fields[Field.Next] = states.save(loop.time, true);
    if (fields[Field.Next] !== None.Record) states.graph.addTransition(state, fields, draft.phase);
    return fields[Field.Next];
  }

  private canMove(): boolean {
    const { info, pc, dInfo } = this.parts.stages;
    // An `rdctl` reads the interrupt lines as it leaves D.
    return (dInfo & Info.Operation) !== Operation.Rdctl && (info === Info.Bubble || !this.breakpoints.has(pc >>> 0));
  }

  /** For the instruction that starts. */
  private isMoreThanCalculation(): boolean {
    const { stages } = this.parts;
    return (stages.info & Info.Acts) !== 0 && !isCalculation(stages, this.cpu.model);
  }

  /** Whether the next move can be part of the same transition. */
  private canGoOn(): boolean {
    const { cpu, parts } = this;
    const { info, mInfo, fPc } = parts.stages;
    if (mInfo & (Info.Conditional | Info.ThroughRegister) || this.isMoreThanCalculation()) return false;
    if (!this.canMove() || !canStart(cpu, parts) || !canResolve(parts, 0, 0)) return false;
    // An observer may stop the run before any instruction.
    if (info !== Info.Bubble && parts.steps.areFollowed) return false;
    return !this.mayStartSecondFill() && this.noteLookUp(fPc, false);
  }

  private mayStartSecondFill(): boolean {
    const { stages, instructionCache: cache } = this.parts;
    const { missed, evictsAt } = cache.state;
    if (this.draft.fill === NO_LINE && evictsAt === NEVER) return false;
    if (stages.dInfo === Info.Missed) return !isSameLine(stages.dPc, missed);
    return !isSameLine(stages.fPc, missed) && (stages.fInfo === Info.Missed || !cache.hits(stages.fPc));
  }

  /** Adds the checks for F's look-up in the next move, or returns false if it cannot. */
  private noteLookUp(pc: number, isFirstMove: boolean): boolean {
    const { draft } = this;
    const { stages, instructionCache: cache, decoder, predictor } = this.parts;
    if ((stages.fInfo & Info.Operation) !== Info.Unfetched || stages.dInfo === Info.Missed) return true;
    const hits = cache.hits(pc);
    const forecasts = predictor !== undefined && hits && decoder[keyOf(cache.wordAt(pc))] & Info.Conditional;
    const isKnown = this.lines.startOf(pc) !== 0;
    if (isKnown && !forecasts) return this.noteLine(pc, hits);

    // Only the first move's word can be checked by itself.
    if (!isFirstMove || (hits && !isKnown && !cache.isSettled(pc)) || !this.noteLine(pc, hits)) return false;
    draft.fields[Field.Fetch] = pc;
    draft.fields[Field.FetchedWord] = cache.wordAt(pc);
    if (!isKnown) draft.flags |= hits ? Flag.ChecksWord : Flag.ChecksNoWord;
    if (!forecasts) return true;
    const ahead = branchesAhead(stages.dInfo, stages.eInfo, stages.mInfo);
    draft.flags |= Flag.Forecasts | (ahead << Flag.AheadShift) | predictor.forecast(pc, ahead, this.loop.time - 1);
    return true;
  }

  private noteLine(pc: number, hits: boolean): boolean {
    const { draft, states } = this;
    const { state, lineMask } = this.parts.instructionCache;
    // The state itself says which words of a fill have come.
    const isFilling = (draft.fill !== NO_LINE || states.isFilling) && state.evictsAt === NEVER;
    if ((isFilling && isSameLine(pc, state.missed)) || (pc & Line.Address) === states.wholeLine) return true;
    // The check is made before the transition's own fill takes that place.
    if (draft.fill !== NO_LINE && (((pc ^ draft.fill) >> 5) & lineMask) === 0) return false;
    const check = (pc & Line.Address) | +hits;
    if (draft.lines.includes(check)) return true;
    if (draft.lines.length === Flag.LineCount) return false;
    draft.lines.push(check);
    return true;
  }

  /** Makes a move. Returns false if it was not made, or the player could not do the same. */
  private move(): boolean {
    const { loop } = this;
    const { stages, instructionCache: cache } = this.parts;
    const { time } = loop;
    const { fills } = cache;
    const { missed, evictsAt } = cache.state;
    if (isCalculation(stages, this.cpu.model)) this.draft.calculations.push(...wordsOfCalculation(stages));
    // The loop also returns when it has only moved its window of code.
    while (loop.stop === undefined && loop.time === time) loop.run(0);
    if (loop.stop !== undefined) return false;
    this.states.normalise(loop.time);

    const evictions = +(evictsAt !== NEVER) + ((cache.fills - fills) & COUNT_MASK) - +(cache.state.evictsAt !== NEVER);
    const fill = evictsAt === NEVER ? cache.state.missed : missed;
    return evictions === 0 || ((evictions === 1 || fill === cache.state.missed) && this.noteFill(fill));
  }

  private noteFill(address: number): boolean {
    const { draft } = this;
    const start = this.lines.startOf(address);
    if (draft.fill !== NO_LINE || start === 0) return false;
    draft.flags |= Flag.Installs;
    draft.fill = draft.fields[Field.Fill] = address;
    draft.fields[Field.FillStart] = start;
    return true;
  }
}
