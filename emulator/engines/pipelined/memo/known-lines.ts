// The lines of code that the memo relies on. For each, the instruction cache has the memory's words or none, and a fill
// would bring those. Their words are marked, so that any store to one is heard of.
import { Mark, type Storage } from '../../../bus/storage.ts';
import { Line } from '../instruction-cache.ts';
import type { Parts } from '../parts.ts';

const LINE_BYTES = 4 * Line.Words;

export class KnownLines {
  // Each line is named by the place of its first word in the storage.
  private readonly starts: number[] = [];
  /** Lines that the program has stored to, as when a variable lies beside code. */
  private readonly changing = new Set<number>();

  constructor(
    private readonly storage: Storage,
    private readonly parts: Parts,
  ) {}

  /** Where the line of an address starts among the storage's words, or 0 if it cannot be relied on. */
  startOf(address: number): number {
    const base = address & Line.Address;
    const { memory, base: memoryBase } = this.parts.targets.memoryAt(base);
    if (memory === undefined || memory.dataOnly) return 0;
    const start = (memory.start + ((base - memoryBase) | 0)) >> 2;
    return this.storage.marks[start] & Mark.Translated || this.add(base, start) ? start : 0;
  }

  /** Whether any is in a range of the storage's bytes. */
  overlap(start: number, length: number): boolean {
    return this.starts.some((first) => 4 * first < start + length && 4 * first + LINE_BYTES > start);
  }

  /** The program has changed a word of one. */
  noteStore(index: number): void {
    this.changing.add(index & -Line.Words);
  }

  clear(): void {
    for (const start of this.starts.splice(0)) this.storage.setMarks(4 * start, LINE_BYTES, Mark.Translated, false);
  }

  private add(base: number, start: number): boolean {
    const { instructionCache, dataCache } = this.parts;
    const { words } = this.storage;
    if (this.changing.has(start) || !instructionCache.agrees(base, words, start)) return false;
    for (let i = 0; dataCache && i < Line.Words; i++) {
      if (dataCache.wordInMemory(base + 4 * i, start + i) !== words[start + i]) return false;
    }
    this.starts.push(start);
    this.storage.setMarks(4 * start, LINE_BYTES, Mark.Translated, true);
    return true;
  }
}
