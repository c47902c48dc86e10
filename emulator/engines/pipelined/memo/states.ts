// Takes the parts of the pipeline to a state of the graph, and back. A state is a row of numbers with all that decides
// their timing, but for what transitions check: the caches' lines, the predictor, and the SDRAM's open row and refresh.
//
// Each part has a `save` and a `load`, which take a place in the row and return the next. The row's times count from now.
import { NEVER } from '../../../cpu/slice.ts';
import { type ControllerState, Phase, SETTLING, WRITING } from '../../../timing/sdram-controller.ts';
import { Info } from '../decode.ts';
import { isSameLine, Line, NO_LINE } from '../instruction-cache.ts';
import type { Parts } from '../parts.ts';
import type { Slave } from '../slave.ts';
import { holdsWord, loadStages, saveStages } from '../stages.ts';
import { LONG_AGO, rebased } from '../times.ts';
import { Graph } from './graph.ts';
import type { KnownLines } from './known-lines.ts';
import { Field, None } from './records.ts';

/** Room for a row, whatever the number of memories. */
const ROOM_PER_SLAVE = 100;

/** Once the controller is at rest it makes no difference since when, unless a refresh fell due first. */
function saveController(state: ControllerState, row: Int32Array, at: number, now: number): number {
  const overdue = state.at + SETTLING - state.refreshDue;
  const isIdle = state.phase === Phase.Idle;
  const isBusy = !isIdle && (overdue > 0 || state.at + SETTLING > now);
  row[at] = isBusy || isIdle ? state.phase : Phase.Resting;
  row[at + 1] = isBusy ? Math.max(0, overdue) : 0;
  row[at + 2] = isBusy && overdue <= 0 ? state.at - now : 0;
  row[at + 3] = isBusy ? rebased(state.olderLeft, now) : 0;
  row[at + 4] = isBusy ? rebased(state.newerLeft, now) : 0;
  row[at + 5] = isBusy ? state.row & WRITING : 0;
  return at + 6;
}

/** One that is at rest is left with its older times, which say the same. */
function loadController(state: ControllerState, row: Int32Array, at: number, now: number): void {
  if (row[at] === Phase.Idle || row[at] === Phase.Resting) return;
  state.phase = row[at];
  state.at = row[at + 1] > 0 ? state.refreshDue + row[at + 1] - SETTLING : now + row[at + 2];
  state.olderLeft = now + row[at + 3];
  state.newerLeft = now + row[at + 4];
}

export class States {
  readonly graph: Graph;
  /** The slave that is an SDRAM, if there is one. */
  readonly sdram: Slave | undefined;
  /** Those of the memories. The player reaches no device. */
  private readonly slaves: readonly Slave[];

  constructor(
    private readonly parts: Parts,
    private readonly lines: KnownLines,
    private readonly words: Int32Array,
  ) {
    const ports = parts.targets.memories.flatMap(({ memory, dataSlave, fetchSlave }) =>
      memory?.dataOnly ? [dataSlave] : [dataSlave, fetchSlave],
    );
    this.slaves = [...new Set(ports)];
    this.sdram = this.slaves.find(({ sdram }) => sdram);
    this.graph = new Graph(this.saveRow(new Int32Array(ROOM_PER_SLAVE * ports.length), 0, 0));
  }

  get isFilling(): boolean {
    return this.parts.instructionCache.state.received < Line.Words;
  }

  /** The line of the last word that F has found, if that word is still in F or D and all of the line is in the cache. */
  get wholeLine(): number {
    const { stages, instructionCache: cache } = this.parts;
    const pc = holdsWord(stages.fInfo) ? stages.fPc : holdsWord(stages.dInfo) ? stages.dPc : NO_LINE;
    return pc !== NO_LINE && cache.isSettled(pc) ? pc & Line.Address : NO_LINE;
  }

  /** Whether a fill has made some of its requests to the SDRAM, not all, and has its row open. */
  get isFillStreaming(): boolean {
    const { fetchAt, fetchSlave, fetchOffset } = this.parts.masters.state;
    return (
      fetchAt !== NEVER && this.parts.instructionCache.state.requested > 0 && this.isOpen(fetchSlave, fetchOffset, 0)
    );
  }

  get isWriteBackStreaming(): boolean {
    const { dataLeft, dataSlave, dataOffset } = this.parts.masters.state;
    return dataLeft > 0 && this.isOpen(dataSlave, dataOffset, WRITING);
  }

  /** Does all that is due before `now`. */
  normalise(now: number): void {
    this.parts.masters.normalise(now);
    this.parts.instructionCache.catchUp(now - 1);
  }

  /** The state that the normalised parts are in. It is none if they are in an unusual one, or a new one that it may not add. */
  save(now: number, mayAdd: boolean): number {
    const { graph } = this;
    const { stages, instructionCache: cache, masters } = this.parts;
    const { dataLeft, dataSlave } = masters.state;
    if (dataLeft > 0 && !this.slaves.some(({ id }) => id === dataSlave)) return None.Record;
    if (!cache.isUndisturbed(now) || (this.isFilling && this.lines.startOf(cache.state.missed) === 0))
      return None.Record;
    this.saveRow(graph.rows, graph.spare, now);
    return graph.stateFor(mayAdd ? stages : undefined);
  }

  /** Readies the instruction cache for the player, which knows only whole lines. */
  enter(): void {
    const cache = this.parts.instructionCache;
    if (this.isFilling) cache.anticipateFill(this.words, this.lines.startOf(cache.state.missed));
  }

  /** Puts the parts in the state at which the player has stopped. */
  load(state: number, now: number): void {
    const { slaves } = this;
    const { rows, records } = this.graph;
    const { stages, instructionCache: cache, masters } = this.parts;
    let at = records[state + Field.Row];
    if (rows[at] !== NO_LINE) cache.state.missed = rows[at];
    at = masters.load(rows, cache.load(rows, loadStages(stages, rows, at + 2), now), now);
    for (let i = 0; i < slaves.length; i++) at = slaves[i].load(rows, at, now);
    if (this.sdram?.sdram) loadController(this.sdram.sdram.state, rows, at, now);
    if (this.isFilling) cache.resumeFill(this.words, this.lines.startOf(cache.state.missed));
  }

  private saveRow(row: Int32Array, start: number, now: number): number {
    const { slaves } = this;
    const { stages, instructionCache: cache, masters, steps } = this.parts;
    // A loop would otherwise have other states for each line that may have been the last to miss.
    row[start] = this.isLatestFillOver(now) ? NO_LINE : cache.state.missed;
    // What the state's transitions may take for granted.
    row[start + 1] =
      (this.wholeLine === NO_LINE ? 0 : 8) |
      (+steps.areFollowed << 2) |
      (+this.isFillStreaming << 1) |
      +this.isWriteBackStreaming;
    let at = masters.save(row, cache.save(row, saveStages(stages, row, start + 2), now), now);
    for (let i = 0; i < slaves.length; i++) at = slaves[i].save(row, at, now);
    return this.sdram?.sdram ? saveController(this.sdram.sdram.state, row, at, now) : at;
  }

  private isOpen(slave: number, offset: number, direction: number): boolean {
    const { sdram } = this;
    return slave === sdram?.id && sdram.sdram?.state.row === ((offset & sdram.rowMask) | direction);
  }

  /** Whether its address makes no more difference. */
  private isLatestFillOver(now: number): boolean {
    const { stages, instructionCache: cache } = this.parts;
    const { missed, isBlocking } = cache.state;
    if (this.isFilling || !isBlocking || cache.freeAt > now + LONG_AGO) return false;
    if (stages.fInfo === Info.Missed && isSameLine(stages.fPc, missed)) return false;
    return !(stages.dInfo === Info.Missed && isSameLine(stages.dPc, missed));
  }
}
