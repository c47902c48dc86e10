import type { Memory } from '../core/bus.ts';
import { Mark, type Storage } from '../core/storage.ts';
import type { Cpu } from '../cpu/cpu.ts';
import { BlockTiming } from './block-timing.ts';
import { emitPiece } from './emit-piece.ts';
import { LOCAL_COUNT } from './frame.ts';
import { codeMemoryAt, wordIndex } from './instruction.ts';
import { findPiece, type Reader } from './piece.ts';
import { SdramBridge } from './sdram-bridge.ts';
import { type Code, type Compiled, compile } from './wasm.ts';

// A cache that has had this much put in it is thrown away whole, which is what bounds the memory.
export const MAX_PIECES = 2048;
const MAX_MODULES = 128;

interface Piece {
  readonly pc: number;
  /** Its first word in the storage, and its function in the table. */
  readonly index: number;
  readonly slot: number;
}

/** The translated pieces, and the words that each was made from. */
export class CodeCache {
  /** By slot. The storage's `entries` give the slot for each word, or 0. */
  readonly functions: Compiled[] = [(): void => {}];
  /** By block number. */
  readonly blocks: BlockTiming[] = [];
  readonly entryOfBlock: number[] = [];
  readonly bridge: SdramBridge;
  modules = 0;
  private readonly storage: Storage;
  private readonly table = new WebAssembly.Table({ element: 'anyfunc', initial: MAX_PIECES + 1 });
  private readonly sources = new Map<number, { readonly word: number; readonly pieces: Piece[] }>();

  constructor(
    private readonly cpu: Cpu,
    /** Told the entry of a piece whose code has been overwritten, or has got a breakpoint. */
    private readonly onStale: (pc: number) => void,
  ) {
    this.storage = cpu.bus.storage;
    this.bridge = new SdramBridge(cpu.bus, this.blocks);
  }

  hasRoomFor(pieces: number): boolean {
    return this.modules < MAX_MODULES && this.functions.length - 1 + pieces <= MAX_PIECES;
  }

  /** Translates a piece for each entry, in place of any that it has. */
  add(entries: readonly number[], read: (memory: Memory) => Reader): void {
    const { cpu, storage, table, functions } = this;
    const pieces: Piece[] = [];
    const bodies: Code[] = [];
    for (const pc of entries) {
      const memory = codeMemoryAt(cpu, pc) as Memory;
      const blocks = findPiece(pc, memory, read(memory));
      if (!blocks.length) continue;
      const piece = { pc, index: wordIndex(memory, pc), slot: functions.length + pieces.length };
      const timings = blocks.map(({ instructions }) => new BlockTiming(cpu, memory, instructions));
      pieces.push(piece);
      bodies.push(emitPiece(cpu, blocks, timings, this.blocks.length));
      for (const timing of timings) {
        this.blocks.push(timing);
        this.entryOfBlock.push(pc);
        for (const instruction of timing.instructions) this.noteSource(wordIndex(memory, instruction.pc), piece);
      }
    }
    if (!pieces.length) return;
    const memory = storage.wasmMemory as WebAssembly.Memory;
    functions.push(...compile(this.bridge.recall, bodies, LOCAL_COUNT, { memory, table, host: this.bridge.timeBlock }));
    this.modules++;
    for (const { index, slot } of pieces) {
      table.set(slot, functions[slot]);
      storage.entries[index] = slot;
    }
  }

  /** Forgets the pieces made from any of `count` words that is no longer what it was. */
  check(first: number, count: number): void {
    if (count < this.sources.size) for (let i = 0; i < count; i++) this.checkWord(first + i);
    else for (const index of this.sources.keys()) this.checkWord(index);
  }

  /** Forgets the pieces that hold a word. */
  forget(index: number, onEach: (pc: number) => void = this.onStale): void {
    const { entries, marks } = this.storage;
    const source = this.sources.get(index);
    if (!source) return;
    for (const piece of source.pieces) {
      if (entries[piece.index] !== piece.slot) continue;
      entries[piece.index] = 0;
      onEach(piece.pc);
    }
    this.sources.delete(index);
    marks[index] = Mark.Plain;
  }

  forgetAll(): void {
    for (const index of this.sources.keys()) this.forget(index, () => {});
  }

  private checkWord(index: number): void {
    const source = this.sources.get(index);
    if (source && source.word !== this.storage.words[index]) this.forget(index);
  }

  private noteSource(index: number, piece: Piece): void {
    const { storage, sources } = this;
    const source = sources.get(index) ?? { word: storage.words[index], pieces: [] };
    source.pieces.push(piece);
    sources.set(index, source);
    storage.touch(4 * index, 4);
    storage.marks[index] = Mark.Code;
  }
}
