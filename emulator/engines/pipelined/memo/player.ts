// biome-ignore-all lint/suspicious/noConfusingLabels: the search for a transition would be slow as a call

// Runs instructions along the graph. Each has its effect, but its timing is looked up.
import { Register } from '../../../../assembler/isa/registers.ts';
import { isDivide, isTaken, Trait } from '../../../../assembler/isa/traits.ts';
import { calculate } from '../../../cpu/calculate.ts';
import type { Cpu } from '../../../cpu/cpu.ts';
import { type ControllerState, NO_ROW, WRITING } from '../../../timing/sdram-controller.ts';
import { Info } from '../decode.ts';
import { Line } from '../instruction-cache.ts';
import type { Parts } from '../parts.ts';
import type { Slave } from '../slave.ts';
import type { StageLoop } from '../stage-loop.ts';
import { COUNT_MASK } from '../times.ts';
import { Accesses } from './accesses.ts';
import { runCalculations } from './calculations.ts';
import { Field, Flag, Key, None, Opens, rowMatches } from './records.ts';
import type { States } from './states.ts';

/** Why the player has stopped. */
export const enum Exit {
  /** The state has no transition for what comes next. */
  Unknown,
  /** It has one, but none for this phase of a refresh. */
  Refresh,
  /** Its stretch is over. */
  Pause,
  /** An interrupt, the end of the slice or an unusual instruction needs the stage loop. */
  Other,
}

/** For a branch, `Key.Taken` or 0. For a jump through a register, what that holds. */
function outcomeOf(info: number, word: number, r: Int32Array): number {
  if (!(info & Info.Conditional)) return r[word >>> 27];
  return isTaken(info & Info.Operation, r[word >>> 27], r[(word >> 22) & 31]) === true ? Key.Taken : 0;
}

/** The same, for a jump that needs the result of a calculation that has yet to run. */
function outcomeAfter(info: number, word: number, mInfo: number, mWord: number, r: Int32Array): number {
  const written = (word >> (info & Info.ReadsB ? 17 : 22)) & 31;
  const before = r[written];
  r[written] = calculate(info & Info.Operation, r[word >>> 27], r[(word >> 22) & 31], (word << 10) >> 16);
  const outcome = outcomeOf(mInfo, mWord, r);
  r[written] = before;
  return outcome;
}

export class Player {
  exit: Exit = Exit.Other;
  // After the first two exits: what it found no transition for. The phase is the time until the next refresh is due.
  key = 0;
  target = 0;
  phase = 0;
  readonly accesses: Accesses;
  /** When a transition last failed to apply only for a refresh. */
  private refreshMetAt = -1;
  private readonly controller: Pick<ControllerState, 'row' | 'refreshDue'>;
  private readonly records: Int32Array;

  constructor(
    private readonly cpu: Cpu,
    private readonly parts: Parts,
    private readonly loop: StageLoop,
    private readonly states: States,
  ) {
    this.accesses = new Accesses(parts);
    this.controller = states.sdram?.sdram?.state ?? { row: NO_ROW, refreshDue: 0 };
    this.records = states.graph.records;
  }

  /** Goes on from a state for at most so many cycles, and returns the state that it comes to. */
  // Nothing has a lasting effect until a transition is found, so the stage loop can take over at any state.
  // Words of a record are read in groups, which share the JavaScript engine's checks of the array.
  run(from: number, cycles: number): number {
    const { cpu, loop, records, controller, accesses } = this;
    const { graph } = this.states;
    const { slice, registers: r } = cpu;
    const { steps, dataUnit, dataCache, predictor, instructionCache } = this.parts;
    const { plain } = dataUnit;
    const { settled } = instructionCache.state;
    const lineMask = instructionCache.lineMask | 0;
    const followsSteps = steps.areFollowed === true;
    let state = from | 0;
    let time = loop.time | 0;
    let count = loop.count | 0;
    const pauseAt = (time + cycles) | 0;
    let horizon = Math.min(pauseAt, slice.undisturbedUntil) | 0;

    this.exit = Exit.Other;
    playing: for (;;) {
      const info = records[state];
      const word = records[(state + Field.Word) | 0];
      const mInfo = records[(state + Field.MInfo) | 0];
      const mWord = records[(state + Field.MWord) | 0];
      if (followsSteps && info !== Info.Bubble) {
        const pc = records[(state + Field.Pc) | 0];
        steps.end(pc, time);
        steps.start(info, word, pc, time);
        horizon = Math.min(pauseAt, slice.undisturbedUntil) | 0;
      }

      // What the registers and the data cache decide.
      let key = 0;
      let at = 0;
      let transition = state;
      if (info & Info.Access) {
        const traits = (info >> Info.DetailShift) & Info.DetailMask;
        const address = (r[word >>> 27] + ((word << 10) >> 16)) | 0;
        at = plain.placeOf(word, traits, address) | 0;
        if (at === 0) break;
        if (dataCache === undefined || !dataCache.holds(address) || (traits & Trait.Store && mInfo & Info.Acts)) {
          key = accesses.keyOf(address, traits, mInfo, mWord) | 0;
        }
      } else if (info & Info.Acts && !(info & (Info.Simple | Info.Unresolved))) key = this.keyOf(info, word) | 0;
      if (mInfo & (Info.Conditional | Info.ThroughRegister)) {
        const written = info & Info.Simple ? (1 << (word >> (info & Info.ReadsB ? 17 : 22))) & ~1 : 0;
        const isForwarded = written & ((1 << (mWord >>> 27)) | (1 << (mWord >> 22)));
        const outcome = (isForwarded ? outcomeAfter(info, word, mInfo, mWord, r) : outcomeOf(mInfo, mWord, r)) | 0;
        if (mInfo & Info.Conditional) key |= outcome;
        else {
          this.target = outcome;
          transition = graph.listFor(state, outcome, None.Phase) | 0;
        }
      }

      // The first transition that applies. Those that meet a refresh come last.
      let flags: number;
      let end: number;
      let next: number;
      let calculations: number;
      for (let isLastList = false; ; ) {
        flags = records[(transition + Field.Flags) | 0];
        end = (time + records[(transition + Field.Cycles) | 0]) | 0;
        next = records[(transition + Field.Next) | 0];
        calculations = records[(transition + Field.Calculations) | 0];
        let lines = records[(transition + Field.Lines) | 0];
        trying: if (records[(transition + Field.Key) | 0] === key) {
          for (let left = flags & Flag.LineCount; left !== 0; left--, lines = (lines + 1) | 0) {
            const line = records[lines];
            if ((settled[(line >>> 5) & lineMask] === (line & Line.Address) ? 1 : 0) !== (line & 1)) break trying;
          }
          if (
            flags & (Flag.ChecksWord | Flag.ChecksNoWord | Flag.ChangesRow) &&
            this.matches(transition, flags, key) === false
          )
            break trying;
          // A forecast leaves a trace, so the next move must be sure to be made, here or by the stage loop.
          if (end > horizon) {
            if (horizon === pauseAt && time > loop.time) this.exit = Exit.Pause;
            break playing;
          }
          if (flags & Flag.Forecasts) {
            const forecast = predictor?.forecast(
              records[(transition + Field.Fetch) | 0],
              (flags >> Flag.AheadShift) & 3,
              (time - 1) | 0,
            );
            if (forecast !== (flags & Info.Redirects)) break trying;
          }
          if (!(flags & Flag.AvoidsRefresh)) break;
          if (((time + records[(transition + Field.Reach) | 0]) | 0) <= controller.refreshDue) break;
          this.refreshMetAt = time;
        }
        transition = records[(transition + Field.Other) | 0];
        if (transition !== None.Record) continue;
        if (isLastList) {
          this.exit = key < 0 ? Exit.Other : this.refreshMetAt === time ? Exit.Refresh : Exit.Unknown;
          this.key = key;
          break playing;
        }
        if (!(mInfo & Info.ThroughRegister)) this.target = 0;
        this.phase = (controller.refreshDue - time) | 0;
        transition = graph.listFor(state, this.target, this.phase) | 0;
        isLastList = true;
      }

      // Its effects.
      if (mInfo & Info.Conditional) {
        if (predictor !== undefined) predictor.learn(key & Key.Taken, (time - 1) | 0);
        // On the /s, M is the last stage.
        if (followsSteps && info & Info.Unresolved && (info ^ -(key & Key.Taken)) & Info.Redirects) {
          steps.info |= Info.Mispredicted;
        }
      }
      if (info & Info.Access) {
        const traits = info >> Info.DetailShift;
        if (dataCache !== undefined && (key & Key.UsesBus || traits & Trait.Store)) {
          accesses.updateCache(dataCache, (at - plain.toStorage) | 0, traits, key);
        }
        plain.perform(info & Info.Operation, (word >> 22) & 31, at);
      }
      if (flags & (Flag.Executes | Flag.Installs | Flag.MeetsRefresh | Flag.ChangesRow)) {
        this.applyFlags(state, transition, flags, time);
      }
      if (flags & Flag.Calculates) runCalculations(records, calculations, r);
      count = (count + (flags >> Flag.CountShift)) | 0;
      time = end;
      state = next;
    }
    // The instruction will be started again.
    if (steps.started === time) steps.info = Info.Bubble;
    loop.time = time;
    loop.count = count;
    return state;
  }

  /** For an instruction that is no access. */
  private keyOf(info: number, word: number): number {
    const { registers, model } = this.cpu;
    const b = registers[(word >> 22) & 31];
    if (info & Info.ShiftByRegister) return Math.imul(b & 31, model.cyclesPerShiftedBit) << Key.AmountShift;
    // These divisions may trap, or need a warning.
    return (b === 0 || b === -1) && isDivide(info & Info.Operation) ? Key.Unusual : 0;
  }

  /** Checks a transition's word of code, and its rows. */
  private matches(transition: number, flags: number, key: number): boolean {
    const { records } = this;
    const cache = this.parts.instructionCache;
    const fetch = records[(transition + Field.Fetch) | 0];
    if (flags & Flag.ChecksWord && cache.wordAt(fetch) !== records[transition + Field.FetchedWord]) return false;
    if (flags & Flag.ChecksNoWord && cache.hits(fetch)) return false;
    if (!(flags & Flag.ChangesRow)) return true;
    const first = records[(transition + Field.FirstRow) | 0];
    const last = records[(transition + Field.LastRow) | 0];
    const matches = rowMatches(this.controller.row, this.accesses.rowFor(key), first, last);
    return matches === ((flags >> Flag.MatchesShift) & 15);
  }

  private applyFlags(state: number, transition: number, flags: number, time: number): void {
    const { cpu, records, controller } = this;
    const { instructionCache, masters, executor } = this.parts;
    if (flags & Flag.Executes) {
      executor.execute(records[state + Field.Info], records[state + Field.Word], records[state + Field.Pc], time);
      cpu.registers[Register.Zero] = 0;
    }
    if (flags & Flag.Installs) {
      const start = records[transition + Field.FillStart];
      instructionCache.install(records[transition + Field.Fill], cpu.bus.storage.words, start);
    }
    if (flags & Flag.MeetsRefresh) controller.refreshDue += records[transition + Field.RefreshStep];
    if (!(flags & Flag.ChangesRow)) return;
    // A wait is skipped differently if it uses the SDRAM.
    const slave = this.states.sdram as Slave;
    slave.transfers = (slave.transfers + 1) & COUNT_MASK;
    const opens: Opens = (flags >> Flag.OpensShift) & 3;
    if (opens === Opens.Access) controller.row = this.accesses.row;
    else if (opens === Opens.WriteBack) controller.row = (masters.state.dataOffset & slave.rowMask) | WRITING;
    else controller.row = records[transition + (opens === Opens.FirstFill ? Field.FirstRow : Field.LastRow)];
  }
}
