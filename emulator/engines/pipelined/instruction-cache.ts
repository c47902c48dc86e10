// The instruction cache of both cores: direct-mapped, with lines of eight words and a valid bit for each word.
// A fill's words come with the cycles in which the bus returns them, and take effect when a later look-up passes those.
import { NEVER } from '../../cpu/slice.ts';
import { COUNT_MASK, LONG_AGO, rebased, resumed } from './times.ts';

export const enum Line {
  Words = 8,
  /** The bits of an address that name its line. */
  Address = -32,
}
const ALL_VALID = 0xff;
export const NO_LINE = -1;
export const isSameLine = (a: number, b: number): boolean => ((a ^ b) & Line.Address) === 0;
/** From the cycle in which a word comes, or a line is told to clear, until a look-up sees that. */
const DELAY = 2;

export interface InstructionCacheState {
  words: Int32Array;
  // For each line: its address, its valid bits, and its address again if it is whole and nothing is about to change it.
  bases: Int32Array;
  valid: Uint8Array;
  settled: Int32Array;

  // The latest fill: the address that missed, and when the line's old words stop hitting.
  missed: number;
  evictsAt: number;
  /** How many of its words the bus has taken the request for, and how many are in the line. */
  requested: number;
  received: number;
  /** In the order of the requests: each word, and when it can hit. */
  incoming: Int32Array;
  hitsAt: Int32Array;
  /** The valid bits that the next word leaves the line with, and when the one before it could hit. */
  nextValid: number;
  lastHitAt: number;
  /** A miss in this line waits for the fill, and starts no other. */
  isBlocking: boolean;

  // The latest `flushi` or `initi`: its line until that is cleared, and the first and last look-ups that it clears for.
  clearing: number;
  clearsFrom: number;
  clearsUntil: number;
}

export class InstructionCache {
  readonly state: InstructionCacheState;
  /** How many fills have started, and how many have lost words to a `flushi` or an `initi`. */
  fills = 0;
  spoiltFills = 0;
  readonly lineMask: number = 0;

  constructor(bytes: number) {
    this.lineMask = (bytes >> 5) - 1;
    this.state = this.empty();
  }

  /** The address of the fill's next request. The missed word comes first, and the rest wrap round the line. */
  get nextRequest(): number {
    return this.requestAddress(this.state.requested);
  }

  /** Whether no `flushi` or `initi` is at work at `now`, or has touched the fill under way. */
  isUndisturbed(now: number): boolean {
    const { received, nextValid, isBlocking, clearsUntil } = this.state;
    const isClean = received === Line.Words || (isBlocking && nextValid === this.validAfter(received + 1));
    return isClean && rebased(clearsUntil, now) === LONG_AGO;
  }

  /** When another fill can start, once all of this one's words have been asked for. */
  get freeAt(): number {
    return this.state.hitsAt[Line.Words - 1];
  }

  /** Whether a look-up finds a word, once the cache has caught up. */
  hits(address: number): boolean {
    const { bases, valid } = this.state;
    const line = (address >> 5) & this.lineMask;
    return bases[line] === (address & Line.Address) && ((valid[line] >> ((address >> 2) & 7)) & 1) !== 0;
  }

  /** Whether all of an address's line is there, and nothing is about to change that. */
  isSettled(address: number): boolean {
    return this.state.settled[(address >> 5) & this.lineMask] === (address & Line.Address);
  }

  wordAt(address: number): number {
    return this.state.words[(address >> 2) & (Line.Words * this.lineMask + 7)];
  }

  startFill(address: number, time: number): void {
    const { state } = this;
    this.catchUp(time);
    state.settled[(address >> 5) & this.lineMask] = NO_LINE;
    this.fills = (this.fills + 1) & COUNT_MASK;
    state.missed = address;
    state.evictsAt = state.lastHitAt = time + DELAY;
    state.requested = state.received = 0;
    state.nextValid = 1 << ((address >> 2) & 7);
    state.isBlocking = true;
  }

  /** The bus has taken the next request, and returns its word at `time`. */
  expect(word: number, time: number): void {
    const { state } = this;
    state.incoming[state.requested] = word;
    state.hitsAt[state.requested++] = time + DELAY;
  }

  /** For a `flushi` or an `initi` that is in M from one cycle to another. It clears a line, whatever that holds. */
  invalidate(address: number, from: number, to: number): void {
    const { state } = this;
    this.catchUp(from);
    if (state.lastHitAt < state.clearsUntil) state.nextValid = 0;
    state.clearing = (address >> 5) & this.lineMask;
    state.settled[state.clearing] = NO_LINE;
    state.clearsFrom = from + DELAY;
    state.clearsUntil = to + DELAY;
    state.isBlocking = false;
  }

  catchUp(time: number): void {
    const { state } = this;
    if (state.evictsAt <= time) {
      const line = (state.missed >> 5) & this.lineMask;
      state.bases[line] = state.missed & Line.Address;
      state.valid[line] = 0;
      state.evictsAt = NEVER;
    }
    while (state.received < state.requested && state.hitsAt[state.received] <= time) this.receive();
    if (state.clearing !== NO_LINE && state.clearsFrom <= time) this.clear();
  }

  /** Gives each word that it holds, or is about to, the value that `change` makes of its address and its old one. */
  rewrite(change: (address: number, word: number) => number): void {
    const { words, bases, incoming } = this.state;
    for (let index = 0; index < words.length; index++) {
      if (bases[index >> 3] !== NO_LINE) words[index] = change(bases[index >> 3] + 4 * (index & 7), words[index]);
    }
    for (let index = this.state.received; index < this.state.requested; index++) {
      incoming[index] = change(this.requestAddress(index), incoming[index]);
    }
  }

  /** Whether it has only a memory's words for a line, which start at `memory[start]`: all, none, or those of its fill. */
  agrees(base: number, memory: Int32Array, start: number): boolean {
    const { words, bases, valid, incoming, missed, received, requested } = this.state;
    const line = (base >> 5) & this.lineMask;
    const isFilling = received < Line.Words && (missed & Line.Address) === base;
    const held = bases[line] === base ? valid[line] : 0;
    if (held !== 0 && held !== ALL_VALID && !(isFilling && held === this.validAfter(received))) return false;
    for (let place = 0; place < Line.Words; place++) {
      const index = (place - (missed >> 2)) & 7;
      const word = memory[start + place];
      if ((held >> place) & 1 && words[Line.Words * line + place] !== word) return false;
      if (isFilling && index >= received && index < requested && incoming[index] !== word) return false;
    }
    return true;
  }

  /** Makes a line whole at once, as the fill for `address` will. */
  install(address: number, memory: Int32Array, start: number): void {
    const { state } = this;
    const { words } = state;
    const line = (address >> 5) & this.lineMask;
    for (let place = 0; place < Line.Words; place++) words[Line.Words * line + place] = memory[start + place];
    state.bases[line] = state.settled[line] = address & Line.Address;
    state.valid[line] = ALL_VALID;
    state.missed = address;
  }

  /** Makes `settled` true of the line under fill too: it has its old words until they stop hitting, and then all the new. */
  anticipateFill(memory: Int32Array, start: number): void {
    const { missed, evictsAt, settled, bases, valid } = this.state;
    const line = (missed >> 5) & this.lineMask;
    if (evictsAt === NEVER) this.install(missed, memory, start);
    else if (valid[line] === ALL_VALID) settled[line] = bases[line];
  }

  /** Undoes that, for the fill as it now stands. */
  resumeFill(memory: Int32Array, start: number): void {
    const { state } = this;
    const { missed, received, requested } = state;
    const line = (missed >> 5) & this.lineMask;
    state.settled[line] = NO_LINE;
    state.nextValid = this.validAfter(received + 1);
    if (state.evictsAt === NEVER) state.valid[line] = this.validAfter(received);
    for (let i = received; i < requested; i++) state.incoming[i] = memory[start + (((missed >> 2) + i) & 7)];
  }

  /** It leaves out the lines, the fill's words and its address. */
  save(row: Int32Array, at: number, now: number): number {
    const { state } = this;
    const { hitsAt } = state;
    row[at] = rebased(state.evictsAt, now);
    row[at + 1] = state.requested;
    row[at + 2] = state.received;
    row[at + 3] = rebased(state.lastHitAt, now);
    row[at + 4] = +state.isBlocking;
    for (let i = 0; i < Line.Words; i++) row[at + 5 + i] = rebased(hitsAt[i], now);
    return at + 5 + Line.Words;
  }

  load(row: Int32Array, at: number, now: number): number {
    const { state } = this;
    const { hitsAt } = state;
    state.evictsAt = resumed(row[at], now);
    state.requested = row[at + 1];
    state.received = row[at + 2];
    state.lastHitAt = resumed(row[at + 3], now);
    state.isBlocking = row[at + 4] !== 0;
    for (let i = 0; i < Line.Words; i++) hitsAt[i] = row[at + 5 + i] + now;
    return at + 5 + Line.Words;
  }

  rebase(now: number): void {
    const { state } = this;
    this.catchUp(now - 1);
    // What no look-up can see is forgotten.
    for (let index = 0; index < Line.Words; index++) {
      state.hitsAt[index] = rebased(state.hitsAt[index], now);
      if (index < state.received || index >= state.requested) state.incoming[index] = 0;
      if (index >= state.received && state.evictsAt === NEVER)
        state.words[(this.requestAddress(index) >> 2) & (state.words.length - 1)] = 0;
    }
    if (state.received === Line.Words) state.nextValid = 0;
    // Only the order of these two matters once both are past.
    if (state.lastHitAt < state.clearsUntil && state.clearsUntil < now) state.nextValid = 0;
    state.evictsAt = rebased(state.evictsAt, now);
    state.lastHitAt = rebased(state.lastHitAt, now);
    state.clearsFrom = rebased(state.clearsFrom, now);
    state.clearsUntil = rebased(state.clearsUntil, now);
  }

  reset(): void {
    Object.assign(this.state, this.empty());
  }

  private requestAddress(index: number): number {
    const { missed } = this.state;
    return (missed & Line.Address) | ((missed + 4 * index) & 28);
  }

  /** The valid bits of the first so many words of the fill. */
  private validAfter(count: number): number {
    const bits = ((1 << count) - 1) << ((this.state.missed >> 2) & 7);
    return (bits | (bits >> Line.Words)) & ALL_VALID;
  }

  /** An invalidation during a fill loses the words that have come so far, and the next one too. */
  private receive(): void {
    const { state } = this;
    const { missed, received, clearsFrom, clearsUntil } = state;
    const line = (missed >> 5) & this.lineMask;
    const place = ((missed >> 2) + received) & 7;
    const time = state.hitsAt[received];
    if (time >= clearsFrom) {
      if (state.clearing !== NO_LINE) this.clear();
      if (state.lastHitAt < clearsUntil) state.nextValid = 0;
    }
    state.words[Line.Words * line + place] = state.incoming[received];
    if (time < clearsFrom || time > clearsUntil) {
      state.valid[line] = state.nextValid;
      if (state.nextValid === ALL_VALID && state.clearing !== line) state.settled[line] = missed & Line.Address;
    }
    state.nextValid |= 1 << ((place + 1) & 7);
    state.lastHitAt = time;
    if (++state.received === Line.Words && state.settled[line] === NO_LINE) this.spoiltFills++;
  }

  private clear(): void {
    const { state } = this;
    state.valid[state.clearing] = 0;
    state.clearing = NO_LINE;
  }

  private empty(): InstructionCacheState {
    const lines = this.lineMask + 1;
    return {
      words: new Int32Array(lines * Line.Words),
      bases: new Int32Array(lines).fill(NO_LINE),
      valid: new Uint8Array(lines),
      settled: new Int32Array(lines).fill(NO_LINE),
      missed: NO_LINE,
      evictsAt: NEVER,
      requested: Line.Words,
      received: Line.Words,
      incoming: new Int32Array(Line.Words),
      hitsAt: new Int32Array(Line.Words).fill(LONG_AGO),
      nextValid: 0,
      lastHitAt: LONG_AGO,
      isBlocking: false,
      clearing: NO_LINE,
      clearsFrom: LONG_AGO,
      clearsUntil: LONG_AGO,
    };
  }
}
