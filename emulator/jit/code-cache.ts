import type { Memory } from '../core/bus.ts';
import { Mark, type Storage } from '../core/storage.ts';
import type { Cpu } from '../cpu/cpu.ts';
import { BlockTiming } from './block-timing.ts';
import type { CoreBridge } from './core-bridge.ts';
import { emitPiece } from './emit-piece.ts';
import { addressOf, Kind, kindOf, LOCAL_COUNT } from './frame.ts';
import { codeMemoryAt, wordIndex } from './instruction.ts';
import { type Block, findPiece, findStub, innerAddresses, type Reader } from './piece.ts';
import { emitHelpers, forgetCosts } from './refresh-memo.ts';
import type { SdramBridge } from './sdram-bridge.ts';
import { type Code, compile, type Enter, type Imports } from './wasm.ts';

// A cache that has had this much put in it is thrown away whole, which is what bounds the memory.
export const MAX_FUNCTIONS = 4096;
const MAX_MODULES = 128;

/** A piece or a stub. */
interface Translation {
  readonly entry: number;
  /** Its place in the storage's `entries`, which holds `slot` for as long as it is in use. */
  readonly index: number;
  /** Its function's place in the table. */
  readonly slot: number;
}

/** The translated code, and the words that it was made from. */
export class CodeCache {
  enter: Enter = (): void => {};
  /** By block number. */
  readonly entryOfBlock: number[] = [];
  modules = 0;
  private readonly storage: Storage;
  /** Slot 0 stands for no code. */
  private readonly table = new WebAssembly.Table({ element: 'anyfunc', initial: 1 });
  /** By slot: the addresses that the code reaches without leaving. */
  private readonly inner: ReadonlySet<number>[] = [new Set()];
  private readonly timings = new Map<string, BlockTiming>();
  private readonly imports: Imports;
  private readonly sources = new Map<number, { readonly word: number; readonly users: Translation[] }>();

  constructor(
    private readonly cpu: Cpu,
    /** By block number. It adds to them. */
    readonly blocks: BlockTiming[],
    sdrams: SdramBridge,
    private readonly core: CoreBridge,
    /** Told an entry whose code has been overwritten, or has got a breakpoint. */
    private readonly onStale: (entry: number) => void,
  ) {
    this.storage = cpu.bus.storage;
    const memory = this.storage.wasmMemory as WebAssembly.Memory;
    this.imports = {
      access: core.access,
      control: core.control,
      timeBlock: sdrams.timeBlock,
      memory,
      table: this.table,
    };
  }

  hasRoomFor(functions: number): boolean {
    return this.modules < MAX_MODULES && this.table.length - 1 + functions <= MAX_FUNCTIONS;
  }

  /** The slot of the code of a kind at an address, or 0. */
  slotOf(pc: number, kind: Kind): number {
    const memory = codeMemoryAt(this.cpu, pc);
    return memory ? this.storage.entries[2 * wordIndex(memory, pc) + kind] : 0;
  }

  /** Translates each entry, in place of any code that it has. */
  add(entries: readonly number[], read: (memory: Memory) => Reader): void {
    const { cpu, storage, table } = this;
    const firstSlot = table.length;
    const added: Translation[] = [];
    const bodies: Code[] = [];
    const wanted = new Set(entries);
    for (const entry of wanted) {
      if (firstSlot + added.length > MAX_FUNCTIONS) break;
      const [pc, kind] = [addressOf(entry), kindOf(entry)];
      const memory = codeMemoryAt(cpu, pc) as Memory;
      // All ways into a loop lead to one copy of it, which is then all that the host's branch predictor must learn.
      const leavesFor = (next: number): boolean => this.inner[this.slotOf(next, Kind.Piece)].has(pc);
      const blocks = (kind === Kind.Stub ? findStub : findPiece)(pc, memory, read(memory), leavesFor);
      if (!blocks.length) continue;
      const translation = { entry, index: 2 * wordIndex(memory, pc) + kind, slot: firstSlot + added.length };
      const timings = blocks.map((block) => this.timingOf(block, memory));
      added.push(translation);
      storage.entries[translation.index] = translation.slot;
      this.inner.push(innerAddresses(blocks));
      // An interrupt that falls on one instruction of a block will fall on the others too.
      for (const next of kind === Kind.Stub ? blocks[0].instructions : []) {
        if (this.slotOf(next.pc, kind) === 0) wanted.add(next.pc | kind);
      }
      bodies.push(emitPiece(cpu, kind, blocks, timings, this.blocks.length));
      for (const timing of timings) {
        this.blocks.push(timing);
        this.entryOfBlock.push(entry);
        for (const instruction of timing.instructions) this.noteSource(wordIndex(memory, instruction.pc), translation);
      }
    }
    if (!added.length) return;
    table.grow(added.length);
    const contents = { helpers: emitHelpers(storage), bodies, locals: LOCAL_COUNT, firstSlot };
    const enter = compile(contents, this.imports);
    // A call that always has the same target is the quickest way in.
    if (this.modules++ === 0) this.enter = enter;
  }

  /** Forgets the code made from any of `count` words that is no longer what it was. */
  check(first: number, count: number): void {
    if (count < this.sources.size) for (let i = 0; i < count; i++) this.checkWord(first + i);
    else for (const index of this.sources.keys()) this.checkWord(index);
  }

  /** Forgets the code that holds a word. */
  forget(index: number, onEach: (entry: number) => void = this.onStale): void {
    const { entries, marks } = this.storage;
    const source = this.sources.get(index);
    if (!source) return;
    for (const user of source.users) {
      if (entries[user.index] !== user.slot) continue;
      entries[user.index] = 0;
      onEach(user.entry);
    }
    this.sources.delete(index);
    marks[index] = Mark.Plain;
    this.core.codeChanged = true;
  }

  /** Leaves the storage ready for another cache. */
  forgetAll(): void {
    for (const index of this.sources.keys()) this.forget(index, () => {});
    forgetCosts(this.storage.scratch);
  }

  /** Copies of a block share their timing, and so the costs that have been worked out for it. */
  private timingOf({ pc, instructions, order }: Block, memory: Memory): BlockTiming {
    const parts = instructions.map(({ word, windows, devices }) => [
      word,
      ...[...windows, ...devices].map(({ base }) => base),
    ]);
    const key = `${pc} ${parts.join(' ')}`;
    const timing = this.timings.get(key) ?? new BlockTiming(this.cpu, memory, instructions, this.blocks.length + order);
    this.timings.set(key, timing);
    return timing;
  }

  private checkWord(index: number): void {
    const source = this.sources.get(index);
    if (source && source.word !== this.storage.words[index]) this.forget(index);
  }

  private noteSource(index: number, user: Translation): void {
    const { storage, sources } = this;
    const source = sources.get(index) ?? { word: storage.words[index], users: [] };
    source.users.push(user);
    sources.set(index, source);
    storage.touch(4 * index, 4);
    storage.marks[index] = Mark.Code;
  }
}
