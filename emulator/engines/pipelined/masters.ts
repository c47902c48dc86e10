// The core's two bus masters. Each presents one request at a time, and the next in the cycle after that is accepted.
// Where both want one slave they take turns, word by word. Fills and write-backs go on behind the instructions, so
// their requests are served only when something depends on them, always in the order in which the slaves would.
import type { Bus } from '../../bus/bus.ts';
import { ALL_LANES } from '../../bus/device.ts';
import { NEVER } from '../../cpu/slice.ts';
import type { DataCache } from './data-cache.ts';
import { type InstructionCache, Line } from './instruction-cache.ts';
import { Master, type Slave } from './slave.ts';
import type { Targets } from './targets.ts';
import { LONG_AGO, rebased, resumed } from './times.ts';

const NO_MEMORY = -1;

export interface MastersState {
  /** The fetch that has missed and waits in D, and since when, or NEVER if none can start a fill. */
  missed: number;
  missedAt: number;
  /** It was in the line of the latest fill as it came to D. Any other goes on starting fills for as long as it stays. */
  isInLatestFill: boolean;
  // The fill: when its next request is presented, to which slave, and where its line is in the memory and the storage.
  fetchAt: number;
  fetchSlave: number;
  fetchOffset: number;
  fetchStart: number;
  // The data master's requests likewise, for words in a row, and how many are left.
  dataAt: number;
  dataSlave: number;
  dataOffset: number;
  dataLanes: number;
  dataWrites: boolean;
  dataLeft: number;
  /** When the data master's last request was accepted, and when the last word of a write-back was. */
  accepted: number;
  writtenBackAt: number;
}

const IDLE: MastersState = {
  missed: 0,
  missedAt: NEVER,
  isInLatestFill: false,
  fetchAt: NEVER,
  fetchSlave: 0,
  fetchOffset: 0,
  fetchStart: 0,
  dataAt: NEVER,
  dataSlave: 0,
  dataOffset: 0,
  dataLanes: 0,
  dataWrites: false,
  dataLeft: 0,
  accepted: LONG_AGO,
  writtenBackAt: LONG_AGO,
};

export class Masters {
  readonly state: MastersState = { ...IDLE };
  /** When the data master's last request reached its slave. */
  granted = 0;
  private readonly slaves: readonly Slave[];
  private readonly words: Int32Array;

  constructor(
    private readonly bus: Bus,
    private readonly targets: Targets,
    private readonly cache: InstructionCache,
    private readonly dataCache: DataCache | undefined,
  ) {
    this.slaves = targets.slaves;
    this.words = bus.storage.words;
  }

  /** A fetch that missed is in D from `time` on, and starts a fill as soon as none is under way. */
  noteMiss(address: number, time: number): void {
    const { missed, isBlocking } = this.cache.state;
    const { state } = this;
    state.missed = address;
    state.isInLatestFill = (missed & Line.Address) === (address & Line.Address);
    state.missedAt = isBlocking && state.isInLatestFill ? NEVER : time;
  }

  forgetMiss(): void {
    this.state.missedAt = NEVER;
  }

  /** The miss leaves D at the end of a cycle, and has started its fill if it could by then. */
  endMiss(time: number): void {
    if (this.state.missedAt === NEVER) return;
    this.catchUp(time);
    this.forgetMiss();
  }

  /** Puts into the instruction cache all that a look-up at `time` sees. It starts no fill, as a miss may be forgotten. */
  bringWords(time: number): void {
    while (this.state.fetchAt <= time && this.serveNext(time));
    this.cache.catchUp(time);
  }

  /** No fill has requests left to make, and none is about to start. */
  get isFetchIdle(): boolean {
    return this.state.fetchAt === NEVER && this.state.missedAt === NEVER;
  }

  /** Whether every fill and write-back was over by a cycle. */
  isIdleSince(time: number): boolean {
    const { fetchAt, writtenBackAt } = this.state;
    return fetchAt === NEVER && this.cache.freeAt < time && writtenBackAt < time;
  }

  /** Serves all that reaches a slave by `time`. */
  catchUp(time: number): void {
    while (this.serveNext(time));
  }

  /** For an empty pipeline, which makes no requests: the first cycle in which the fill under way may let a fetch hit. */
  awaitFill(address: number): number {
    const fill = this.cache.state;
    const isComing = (address & Line.Address) === (fill.missed & Line.Address);
    const place = isComing ? ((address - fill.missed) >> 2) & 7 : Line.Words - 1;
    while (fill.requested <= place) this.serveNext(NEVER - 1);
    return fill.hitsAt[place];
  }

  /** Makes requests for `count` words in a row while the pipeline waits. Returns when the last is accepted. */
  transfer(slave: Slave, time: number, offset: number, lanes: number, isWrite: boolean, count: number): number {
    const { state } = this;
    if (this.isFetchIdle) {
      this.granted = slave.grantFor(Master.Data, time);
      return slave.transfer(Master.Data, this.granted, offset, lanes, isWrite, count);
    }
    this.present(slave, time, offset, lanes, isWrite, count);
    while (state.dataLeft > 0) this.serveNext(NEVER - 1);
    return state.accepted;
  }

  /** Writes a line behind the instructions that follow. */
  startWriteBack(slave: Slave, time: number, offset: number, count: number): void {
    this.present(slave, time, offset, ALL_LANES, true, count);
    this.state.writtenBackAt = NEVER;
  }

  /** The cycle in which the last word of the latest write-back is accepted. The pipeline must wait for that. */
  awaitWriteBack(): number {
    const { state } = this;
    if (state.dataLeft > 0 && this.isFetchIdle) {
      // With nothing to take turns with, the words can go all at once.
      this.serveData(this.slaves[state.dataSlave].grantFor(Master.Data, state.dataAt), state.dataLeft);
    }
    while (state.dataLeft > 0) this.serveNext(NEVER - 1);
    return state.writtenBackAt;
  }

  /** Serves all that comes before `now`, and forgets the requests that are over. Equal futures then give equal states. */
  normalise(now: number): void {
    const { state } = this;
    this.catchUp(now - 1);
    if (state.missedAt === NEVER) {
      state.missed = 0;
      state.isInLatestFill = false;
    }
    if (state.fetchAt === NEVER) state.fetchSlave = state.fetchOffset = state.fetchStart = 0;
    if (state.dataLeft === 0) this.present(this.slaves[0], NEVER, 0, 0, false, 0);
  }

  /** It leaves out `dataOffset`, which follows the data. */
  save(row: Int32Array, at: number, now: number): number {
    const { state } = this;
    row[at] = state.missed;
    row[at + 1] = rebased(state.missedAt, now);
    row[at + 2] = +state.isInLatestFill;
    row[at + 3] = rebased(state.fetchAt, now);
    row[at + 4] = state.fetchSlave;
    row[at + 5] = state.fetchOffset;
    row[at + 6] = state.fetchStart;
    row[at + 7] = rebased(state.dataAt, now);
    row[at + 8] = state.dataSlave;
    row[at + 9] = state.dataLeft;
    row[at + 10] = rebased(state.writtenBackAt, now);
    return at + 11;
  }

  load(row: Int32Array, at: number, now: number): number {
    const { state } = this;
    state.missed = row[at];
    state.missedAt = resumed(row[at + 1], now);
    state.isInLatestFill = row[at + 2] !== 0;
    state.fetchAt = resumed(row[at + 3], now);
    state.fetchSlave = row[at + 4];
    state.fetchOffset = row[at + 5];
    state.fetchStart = row[at + 6];
    state.dataAt = resumed(row[at + 7], now);
    state.dataSlave = row[at + 8];
    state.dataLeft = row[at + 9];
    state.writtenBackAt = resumed(row[at + 10], now);
    // Only a write-back lasts from one move to the next.
    state.dataWrites = state.dataLeft > 0;
    state.dataLanes = state.dataWrites ? ALL_LANES : 0;
    if (this.dataCache) this.dataCache.state.unwritten = state.dataLeft;
    return at + 11;
  }

  rebase(now: number): void {
    const { state } = this;
    this.normalise(now);
    state.missedAt = rebased(state.missedAt, now);
    state.fetchAt = rebased(state.fetchAt, now);
    state.dataAt = rebased(state.dataAt, now);
    state.accepted = LONG_AGO;
    state.writtenBackAt = rebased(state.writtenBackAt, now);
    for (const slave of this.slaves) slave.rebase(now);
  }

  reset(): void {
    Object.assign(this.state, IDLE);
    for (const slave of this.slaves) slave.rebase(NEVER);
  }

  private present(slave: Slave, time: number, offset: number, lanes: number, isWrite: boolean, count: number): void {
    const { state } = this;
    state.dataAt = time;
    state.dataSlave = slave.id;
    state.dataOffset = offset;
    state.dataLanes = lanes;
    state.dataWrites = isWrite;
    state.dataLeft = count;
  }

  /** Does the next thing that happens, unless it is after `limit`. */
  private serveNext(limit: number): boolean {
    const { state, slaves } = this;
    const { fetchAt, dataAt } = state;
    const dataGrant = dataAt === NEVER ? NEVER : slaves[state.dataSlave].grantFor(Master.Data, dataAt);
    if (fetchAt !== NEVER) {
      const slave = slaves[state.fetchSlave];
      const grant = slave.grantFor(Master.Instruction, fetchAt);
      if (grant < dataGrant || (grant === dataGrant && slave.state.owner === Master.Data)) {
        if (grant <= limit) this.serveFetch(slave, grant);
        return grant <= limit;
      }
    } else if (state.missedAt !== NEVER) {
      const start = Math.max(state.missedAt, this.cache.freeAt);
      if (start <= limit && start < dataGrant) {
        this.startFill(start);
        return true;
      }
    }
    if (dataGrant <= limit) this.serveData(dataGrant, 1);
    return dataGrant <= limit;
  }

  private startFill(time: number): void {
    const { state } = this;
    const { memory, fetchSlave } = this.targets.at(state.missed & this.bus.addressMask);
    this.cache.startFill(state.missed, time);
    if (state.isInLatestFill) state.missedAt = NEVER;
    state.fetchAt = time + 1;
    state.fetchSlave = fetchSlave.id;
    state.fetchOffset = memory ? this.bus.offsetIn(memory, state.missed & Line.Address) : 0;
    state.fetchStart = memory ? (memory.start + state.fetchOffset) >> 2 : NO_MEMORY;
  }

  private serveFetch(slave: Slave, granted: number): void {
    const { state, cache, dataCache } = this;
    const address = cache.nextRequest;
    const index = state.fetchStart + ((address >> 2) & 7);
    const accepted = slave.transfer(Master.Instruction, granted, state.fetchOffset, ALL_LANES, false, 1);
    let word = 0;
    if (state.fetchStart !== NO_MEMORY) {
      word = dataCache === undefined ? this.words[index] : dataCache.wordInMemory(address, index);
    }
    cache.expect(word, Math.max(slave.answered, accepted + 1));
    state.fetchAt = cache.state.requested < Line.Words ? accepted + 1 : NEVER;
  }

  private serveData(granted: number, count: number): void {
    const { state } = this;
    const slave = this.slaves[state.dataSlave];
    this.granted = granted;
    state.accepted = slave.transfer(Master.Data, granted, state.dataOffset, state.dataLanes, state.dataWrites, count);
    state.dataLeft -= count;
    state.dataAt = state.dataLeft > 0 ? state.accepted + 1 : NEVER;
    if (state.writtenBackAt !== NEVER || this.dataCache === undefined) return;
    this.dataCache.state.unwritten = state.dataLeft;
    if (state.dataLeft === 0) state.writtenBackAt = state.accepted;
  }
}
