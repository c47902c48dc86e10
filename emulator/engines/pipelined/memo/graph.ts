// The states that the pipeline has been in, and the transitions between them.
import type { Stages } from '../stages.ts';
import { Field, Key, MOST_INSTRUCTIONS, None } from './records.ts';

const MOST_STATES = 1 << 17;
const LONGEST_LIST = 16;
const BUCKET_BITS = 16;

/** Its top bits are the most mixed. */
export const hashOf = (a: number, b: number, c: number): number => Math.imul(a + b + (c << 20), 0x9e3779b1);
const bucketOf = (hash: number): number => hash >>> (32 - BUCKET_BITS);

export class Graph {
  // What is never written takes no room.
  readonly records: Int32Array = new Int32Array(MOST_STATES * 2 * Field.Size);
  /** For each state: its record, where the row of another state in its bucket is, and then its own row. */
  readonly rows: Int32Array;
  private recordsEnd: number = Field.Size;
  private rowsEnd = 1;
  private readonly states = new Int32Array(1 << BUCKET_BITS);
  private readonly lists = new Int32Array(1 << BUCKET_BITS);

  /** Each row has so many numbers. */
  constructor(private readonly length: number) {
    this.rows = new Int32Array(MOST_STATES * (2 + length));
    // So that an empty list needs no test of its own.
    this.records[None.Record + Field.Key] = Key.None;
  }

  /** Where to put a state's row, before asking for it. */
  get spare(): number {
    return this.rowsEnd + 2;
  }

  get isEmpty(): boolean {
    return this.recordsEnd === Field.Size;
  }

  /** It may have no room for one more transition, and the states at both its ends. */
  get isFull(): boolean {
    const hasRecords = this.recordsEnd + 4 * Field.Size + 2 * MOST_INSTRUCTIONS <= this.records.length;
    return !hasRecords || this.spare + 3 * (2 + this.length) > this.rows.length;
  }

  clear(): void {
    if (this.isEmpty) return;
    this.recordsEnd = Field.Size;
    this.rowsEnd = 1;
    this.states.fill(0);
    this.lists.fill(None.Record);
  }

  /** The state whose row is at `spare`. If it is new, it is added for `stages`, or else not at all. */
  stateFor(stages: Stages | undefined): number {
    const { records, rows, spare, length } = this;
    let hash = 0;
    for (let i = 0; i < length; i++) hash = (Math.imul(hash, 0x01000193) + rows[(spare + i) | 0]) | 0;
    const bucket = bucketOf(hashOf(hash, 0, 0));
    for (let start = this.states[bucket]; start !== 0; start = rows[start - 1]) {
      let same = 0;
      while (same < length && rows[(start + same) | 0] === rows[(spare + same) | 0]) same++;
      if (same === length) return rows[start - 2];
    }
    if (stages === undefined) return None.Record;
    const state = this.allocate(Field.Size);
    records[state + Field.Info] = stages.info;
    records[state + Field.Word] = stages.word;
    records[state + Field.Pc] = stages.pc;
    records[state + Field.MInfo] = stages.mInfo;
    records[state + Field.MWord] = stages.mWord;
    records[state + Field.Row] = spare;
    records[state + Field.Key] = Key.None;
    records[state + Field.Target] = 0;
    records[state + Field.Other] = None.Record;
    rows[spare - 2] = state;
    rows[spare - 1] = this.states[bucket];
    this.states[bucket] = spare;
    this.rowsEnd = spare + length;
    return state;
  }

  /**
   * The first of a list of transitions. A state has a list for each target of its jump, and for each phase at which it
   * meets a refresh.
   */
  listFor(state: number, target: number, phase: number): number {
    const { records } = this;
    if (phase === None.Phase && records[(state + Field.Target) | 0] === target) return state;
    let first = this.lists[bucketOf(hashOf(state, target, phase))];
    for (; first !== None.Record; first = records[first + Field.NextInBucket]) {
      const isSame = records[first + Field.From] === state && records[first + Field.Target] === target;
      if (isSame && records[first + Field.Phase] === phase) break;
    }
    return first;
  }

  /** Whether a list is too long to add to, as when F keeps finding other words in a variable that lies beside code. */
  isCrowded(first: number): boolean {
    let length = 0;
    for (let at = first; at !== None.Record; at = this.records[at + Field.Other]) length++;
    return length >= LONGEST_LIST;
  }

  /** Keeps some words for a transition, and returns where they are. */
  addWords(words: readonly number[]): number {
    const start = this.allocate(words.length);
    this.records.set(words, start);
    return start;
  }

  /** `fields` is laid out as a record. */
  addTransition(state: number, fields: Int32Array, phase: number): void {
    const { records } = this;
    const isFirst = phase === None.Phase && records[state + Field.Key] === Key.None;
    const transition = isFirst ? state : this.allocate(Field.Size);
    if (!isFirst) this.link(transition, state, fields[Field.Target], phase);
    for (let field = Field.Key; field < Field.Size; field++) records[transition + field] = fields[field];
  }

  private link(transition: number, state: number, target: number, phase: number): void {
    const { records } = this;
    let last = this.listFor(state, target, phase);
    if (last === None.Record) {
      const bucket = bucketOf(hashOf(state, target, phase));
      records[transition + Field.From] = state;
      records[transition + Field.Phase] = phase;
      records[transition + Field.NextInBucket] = this.lists[bucket];
      this.lists[bucket] = transition;
      return;
    }
    while (records[last + Field.Other] !== None.Record) last = records[last + Field.Other];
    records[last + Field.Other] = transition;
  }

  private allocate(words: number): number {
    this.recordsEnd += words;
    return this.recordsEnd - words;
  }
}
