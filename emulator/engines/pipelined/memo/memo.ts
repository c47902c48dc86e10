// Remembers the pipeline's timing, so that hot code need not go through the stages again. See docs/pipeline.md.
import type { Cpu } from '../../../cpu/cpu.ts';
import type { Stop } from '../../engine.ts';
import type { Parts } from '../parts.ts';
import type { StageLoop } from '../stage-loop.ts';
import { RecentBreakpoints } from './breakpoints.ts';
import { hashOf } from './graph.ts';
import { KnownLines } from './known-lines.ts';
import { Exit, Player } from './player.ts';
import { Recorder } from './recorder.ts';
import { None } from './records.ts';
import { type Policy, Schedule } from './schedule.ts';
import { States } from './states.ts';

/** Both loops return after so many cycles. V8 compiles a loop that is under way into code that is a third slower. */
const STRETCH = 16_384;

/** What takes room, and is made only for a program that runs long enough. */
interface Tools {
  readonly states: States;
  readonly player: Player;
  readonly recorder: Recorder;
}

export class Memo {
  /** How many instructions the player has run. */
  instructions = 0;
  private readonly schedule: Schedule;
  private readonly lines: KnownLines;
  private readonly breakpoints: RecentBreakpoints;
  /** The cache's count when the lines were last forgotten. Such a fill leaves a line that is neither whole nor missing. */
  private spoiltFills = 0;
  private tools: Tools | undefined;

  constructor(
    private readonly cpu: Cpu,
    private readonly parts: Parts,
    private readonly loop: StageLoop,
    policy: Policy,
  ) {
    // A transition follows the rows of one SDRAM.
    this.schedule = new Schedule(parts.targets.slaves.filter(({ sdram }) => sdram).length > 1 ? 'never' : policy);
    this.lines = new KnownLines(cpu.bus.storage, parts);
    this.breakpoints = new RecentBreakpoints(cpu.slice);
    cpu.bus.storage.onCodeStore = (index) => {
      this.lines.noteStore(index);
      this.forget();
    };
  }

  storageChanged(start: number, length: number): void {
    if (this.lines.overlap(start, length)) this.forget();
  }

  /** Runs a slice that has begun, until the stage loop has a reason to stop. */
  run(): Stop['reason'] {
    const { loop, schedule } = this;
    if (this.breakpoints.begin()) this.forget();
    while (loop.stop === undefined) {
      const { time } = loop;
      loop.run(Math.max(1, Math.min(schedule.untilVisit, STRETCH)));
      schedule.noteRun(loop.time - time);
      // The first move of a slice may be one that a stop had cut short.
      if (schedule.untilVisit <= 0 && loop.stop === undefined && loop.count > 0) this.visit();
    }
    return loop.stop;
  }

  /** Plays and records by turns, for as long as it can. */
  private visit(): void {
    const { loop, schedule } = this;
    this.tools ??= this.makeTools();
    const { states, player, recorder } = this.tools;
    states.normalise(loop.time);
    if (states.graph.isFull || this.parts.instructionCache.spoiltFills !== this.spoiltFills) this.forget();
    let played = 0;
    for (let state = states.save(loop.time, schedule.mayRecord); state !== None.Record; ) {
      const { time } = loop;
      state = this.play(state, states, player);
      played += loop.time - time;
      schedule.noteRun(loop.time - time);
      if (player.exit === Exit.Refresh && !schedule.isFrequent(hashOf(state, player.key, player.phase))) {
        schedule.noteRefresh(player.phase);
        return;
      }
      if (player.exit === Exit.Other || !schedule.mayRecord || states.graph.isFull) break;
      schedule.noteRecording();
      state = recorder.record(state, player);
    }
    schedule.noteVisit(played);
  }

  /** Returns the state that it leaves the parts in. */
  private play(from: number, states: States, player: Player): number {
    const { loop } = this;
    const { count } = loop;
    let state = from;
    states.enter();
    do state = player.run(state, STRETCH);
    while (player.exit === Exit.Pause);
    states.load(state, loop.time);
    this.instructions += loop.count - count;
    // It has kept none of the counts that prove a poll to be idle.
    if (loop.count !== count) loop.polls.begin();
    return state;
  }

  private forget(): void {
    this.spoiltFills = this.parts.instructionCache.spoiltFills;
    this.lines.clear();
    this.tools?.states.graph.clear();
    // An observer may have changed code while the player runs. This stops that, as a possible interrupt would.
    this.cpu.slice.recheckInterrupts();
  }

  private makeTools(): Tools {
    const { cpu, parts, loop, lines, breakpoints } = this;
    const states = new States(parts, lines, cpu.bus.storage.words);
    const recorder = new Recorder(cpu, parts, loop, states, lines, breakpoints);
    return { states, player: new Player(cpu, parts, loop, states), recorder };
  }
}
