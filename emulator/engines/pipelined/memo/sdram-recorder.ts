// Finds what a transition must check about the SDRAM's rows and its refresh, and how it changes them.
import { NEVER } from '../../../cpu/slice.ts';
import { Phase, type SdramController, SETTLING, WRITING } from '../../../timing/sdram-controller.ts';
import type { Parts } from '../parts.ts';
import { Master, type Slave } from '../slave.ts';
import type { Draft } from './draft.ts';
import { Field, Flag, Key, None, Opens, rowMatches } from './records.ts';
import type { States } from './states.ts';

export class SdramRecorder {
  // How things stood as the transition began.
  private time = 0;
  private wasIdle = false;
  private openRow = 0;
  private refreshDue = 0;
  private transfers = 0;
  private fills = 0;
  private accessRow = 0;
  private fillRow = 0;
  /** Unless another fill starts, only one fill or write-back will use the SDRAM, and that has its row open. */
  private keepsRow = false;

  constructor(
    private readonly parts: Parts,
    private readonly states: States,
    private readonly slave: Slave,
    private readonly controller: SdramController,
  ) {}

  /** This and `end` return false if the transition cannot be remembered. */
  begin(time: number, key: number, accessRow: number): boolean {
    const { masters, instructionCache: cache } = this.parts;
    const { fetchAt, dataLeft, dataSlave } = masters.state;
    const { phase, row, refreshDue } = this.controller.state;
    this.time = time;
    this.wasIdle = phase === Phase.Idle;
    this.openRow = row;
    this.refreshDue = refreshDue;
    this.transfers = this.slave.transfers;
    this.fills = cache.fills;
    this.accessRow = accessRow;
    this.fillRow = fetchAt === NEVER ? None.FillRow : this.rowOfLatestFill();
    const { isFillStreaming, isWriteBackStreaming } = this.states;
    const streamsAlone = dataLeft === 0 ? isFillStreaming : isWriteBackStreaming && fetchAt === NEVER;
    this.keepsRow = streamsAlone && !(key & Key.UsesBus);
    // The player knows the row of only one write-back, so a read must come between two.
    return !(key & Key.WritesBack && accessRow === None.AccessRow && dataLeft > 0 && dataSlave === this.slave.id);
  }

  end(draft: Draft): boolean {
    const { fields } = draft;
    const { at, refreshDue } = this.controller.state;
    if (this.slave.transfers === this.transfers) return true;
    if (at + SETTLING <= this.refreshDue) {
      draft.flags |= Flag.AvoidsRefresh;
      fields[Field.Reach] = at + SETTLING - this.time;
    } else {
      draft.flags |= Flag.MeetsRefresh;
      draft.phase = this.refreshDue - this.time;
      fields[Field.RefreshStep] = refreshDue - this.refreshDue;
    }
    const hasNewFill = this.parts.instructionCache.fills !== this.fills;
    if (hasNewFill || !this.keepsRow) this.noteRows(draft, hasNewFill ? this.rowOfLatestFill() : this.fillRow);
    return !this.wasIdle;
  }

  private noteRows(draft: Draft, last: number): void {
    const first = this.fillRow === None.FillRow ? last : this.fillRow;
    const { row } = this.controller.state;
    let opens = this.parts.dataCache !== undefined && row & WRITING ? Opens.WriteBack : Opens.Access;
    if (this.slave.state.owner === Master.Instruction) opens = row === last ? Opens.LastFill : Opens.FirstFill;
    const matches = rowMatches(this.openRow, this.accessRow, first, last);
    draft.flags |= Flag.ChangesRow | (matches << Flag.MatchesShift) | (opens << Flag.OpensShift);
    draft.fields[Field.FirstRow] = first;
    draft.fields[Field.LastRow] = last;
  }

  private rowOfLatestFill(): number {
    const { missed } = this.parts.instructionCache.state;
    const { base, fetchSlave } = this.parts.targets.memoryAt(missed);
    return fetchSlave === this.slave ? (missed - base) & fetchSlave.rowMask : None.FillRow;
  }
}
