// What the stages hold: F, D, E and M, and on the /f also A.
import { Info } from './decode.ts';

export const enum Address {
  None = -1,
}

/** Each stage has an address, a word and its `Info`. Flat numbers are much quicker to move along than objects. */
// biome-ignore format: a stage a line
export class Stages {
  fPc = 0; fWord = 0; fInfo = 0;
  dPc = 0; dWord = 0; dInfo = 0;
  ePc = 0; eWord = 0; eInfo = 0;
  mPc = 0; mWord = 0; mInfo = 0;
  // The last stage: A on the /f, and a copy of M on the /s.
  pc = 0; word = 0; info = 0;
  /** Where the next move fetches from, as it discards F, D and E. */
  restartAt: number = Address.None;
  /** Where the jumps in M and in the last stage were found to lead, or 0. */
  mTarget = 0; target = 0;
  /** By `slotOf`: what each `rdctl` saw of the interrupt lines as it left D. */
  lines: Int32Array = new Int32Array(4);
}

/** Instructions that are in E, M and A together follow each other in memory, unless bubbles part them. */
export const slotOf = (pc: number): number => (pc >> 2) & 3;

/** Between two moves, `restartAt` is none, and M has no target. */
// biome-ignore format: a stage a line
export function saveStages(s: Stages, row: Int32Array, at: number): number {
  row[at] = s.fPc; row[at + 1] = s.fWord; row[at + 2] = s.fInfo;
  row[at + 3] = s.dPc; row[at + 4] = s.dWord; row[at + 5] = s.dInfo;
  row[at + 6] = s.ePc; row[at + 7] = s.eWord; row[at + 8] = s.eInfo;
  row[at + 9] = s.mPc; row[at + 10] = s.mWord; row[at + 11] = s.mInfo;
  row[at + 12] = s.pc; row[at + 13] = s.word; row[at + 14] = s.info; row[at + 15] = s.target;
  return at + 16;
}

// biome-ignore format: a stage a line
export function loadStages(s: Stages, row: Int32Array, at: number): number {
  s.fPc = row[at]; s.fWord = row[at + 1]; s.fInfo = row[at + 2];
  s.dPc = row[at + 3]; s.dWord = row[at + 4]; s.dInfo = row[at + 5];
  s.ePc = row[at + 6]; s.eWord = row[at + 7]; s.eInfo = row[at + 8];
  s.mPc = row[at + 9]; s.mWord = row[at + 10]; s.mInfo = row[at + 11];
  s.pc = row[at + 12]; s.word = row[at + 13]; s.info = row[at + 14]; s.target = row[at + 15];
  return at + 16;
}

/** The engine then fills them again from the pc. */
export function emptyStages(stages: Stages): void {
  stages.fInfo = stages.dInfo = stages.eInfo = stages.mInfo = stages.info = Info.Bubble;
  stages.mTarget = stages.target = 0;
}

export const holdsWord = (info: number): boolean => info !== Info.Bubble && (info & Info.Operation) < Info.Unfetched;

/** Whether any stage has another word than `current` gives for its address. */
export function holdStaleWord(stages: Stages, current: (address: number, word: number) => number): boolean {
  const slots = [
    [stages.fPc, stages.fWord, stages.fInfo],
    [stages.dPc, stages.dWord, stages.dInfo],
    [stages.ePc, stages.eWord, stages.eInfo],
    [stages.mPc, stages.mWord, stages.mInfo],
    [stages.pc, stages.word, stages.info],
  ];
  return slots.some(([pc, word, info]) => holdsWord(info) && current(pc, word) !== word);
}
