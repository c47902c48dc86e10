import { fieldA, signed16 } from '../../assembler/isa/fields.ts';
import type { Memory } from '../core/bus.ts';
import type { Storage } from '../core/storage.ts';
import { type Accelerator, NO_JUMP } from '../cpu/accelerator.ts';
import type { Cpu } from '../cpu/cpu.ts';
import { isAccess } from '../cpu/timed-steps.ts';
import { CodeCache, MAX_PIECES } from './code-cache.ts';
import { EXIT_SHIFT, JUMPED, OUT_OF_TIME, Slot } from './frame.ts';
import { codeMemoryAt, type Instruction, instructionAt, isIndirect, wordIndex } from './instruction.ts';
import type { Reader } from './piece.ts';
import { Profile } from './profile.ts';
import { canCompile } from './wasm.ts';

/** It looks at this many jumps for translated code, and then leaves the interpreter alone for a growing rest. */
const SEARCH = 8;
const FIRST_REST = 128;
const LONGEST_REST = 16_384;
/** Hot entries are gathered for this many offers, and compiled together. The first wait spares short programs. */
const FIRST_PATIENCE = 1500;
const PATIENCE = 100;
/** Entering and leaving translated code costs about as much as interpreting this many instructions. */
const ENTRY_COST = 8;
const MAX_CREDIT = 256;
const NEVER = 2 ** 30 - 1;

/** Decides what to translate and when to run it. The interpreter runs everything in between. */
export class Translator implements Accelerator {
  pc = 0;
  time = 0;
  count = 0;
  nextOffer = 0;
  /** How many instructions have run as WebAssembly. */
  translated = 0;

  private readonly storage: Storage;
  private readonly profile: Profile;
  private cache: CodeCache | undefined;
  private unavailable = false;
  private breakpoints: ReadonlySet<number> | undefined;
  private patience: number;
  private searching = SEARCH;
  private rest = FIRST_REST;
  private credit = 0;
  /** Translated code has just left an instruction to the interpreter, and should go on after it. */
  private resuming = false;

  /** An eager one translates all that it meets, at once. */
  constructor(
    private readonly cpu: Cpu,
    private readonly eager: boolean,
  ) {
    this.storage = cpu.bus.storage;
    this.profile = new Profile(cpu, eager);
    this.patience = eager ? 0 : FIRST_PATIENCE;
    this.storage.onCodeStore = (index) => this.cache?.check(index, 1);
  }

  begin(breakpoints: ReadonlySet<number> | undefined): void {
    this.breakpoints = breakpoints;
    this.nextOffer = this.unavailable ? NEVER : 0;
    if (!breakpoints || !this.cache) return;
    for (const pc of breakpoints) {
      const memory = codeMemoryAt(this.cpu, pc);
      if (memory) this.cache.forget(wordIndex(memory, pc));
    }
  }

  storageChanged(start: number, length: number): void {
    this.cache?.check(start >>> 2, (length >>> 2) + 2);
  }

  offer(pc: number, time: number, limit: number, from: number): boolean {
    const jumped = from !== NO_JUMP;
    if (time >= limit) return false;
    let slot = this.slotAt(pc);
    if (jumped && slot === 0) this.noteJump(this.instructionAt(from), pc);
    if (slot === 0 && (jumped || this.resuming || (this.eager && !this.cache))) this.warm(pc);
    this.resuming = false;
    if (this.profile.hot.size > 0 && --this.patience < 0) {
      this.translateHotCode();
      slot = this.slotAt(pc);
    }
    if (slot === 0) {
      if (--this.searching <= 0) this.takeRest(time);
      return false;
    }
    this.count = 0;
    this.time = time;
    while (slot !== 0) slot = this.run(slot, limit);
    this.translated += this.count;
    return true;
  }

  /** Runs translated code until it leaves. Returns the slot to go on with, if any. */
  private run(slot: number, limit: number): number {
    const { bridge, functions, blocks, entryOfBlock } = this.cache as CodeCache;
    const { scratch, registers } = this.storage;
    bridge.enter(this.time, limit);
    functions[slot](this.time - bridge.horizon, 0);
    const exit = scratch[Slot.Exit];
    this.time = scratch[Slot.Time] + bridge.horizon;
    this.count += scratch[Slot.Count];
    bridge.leave(this.time);

    const id = exit >> EXIT_SHIFT;
    const index = exit & ((1 << EXIT_SHIFT) - 1);
    const block = blocks[id];
    if (index === JUMPED) {
      this.pc = scratch[Slot.Target];
      const next = this.slotAt(this.pc);
      if (next !== 0) return next;
      this.resuming = !this.warm(this.pc);
      if (!this.resuming && this.noteJump(block.instructions.at(-1), this.pc)) this.profile.warm(entryOfBlock[id]);
    } else {
      if (index === OUT_OF_TIME) {
        this.pc = block.instructions[0].pc | 0;
        this.nextOffer = Math.min(limit, this.time + block.longest);
        this.searching = SEARCH;
        this.rest = FIRST_REST;
        return 0;
      }
      const instruction = block.instructions[index];
      const { pc, word, operation } = instruction;
      this.pc = pc | 0;
      this.time = bridge.timeAfter(block, index, this.time);
      this.count += index;
      const address = (registers[fieldA(word)] + signed16(word)) | 0;
      if (isAccess(operation) && this.profile.noteAccess(instruction, address)) {
        this.profile.warm(entryOfBlock[id]);
      } else this.resuming = true;
    }
    this.takeStock();
    return 0;
  }

  /** Code that keeps leaving, as for a device, is quicker to interpret. */
  private takeStock(): void {
    this.credit = Math.min(MAX_CREDIT, this.credit + this.count - ENTRY_COST);
    this.searching = SEARCH;
    if (this.credit < -MAX_CREDIT) {
      this.credit = -MAX_CREDIT;
      this.takeRest(this.time);
    } else if (this.credit > 0) this.rest = FIRST_REST;
  }

  private takeRest(time: number): void {
    this.searching = SEARCH;
    if (this.eager && !this.unavailable) return;
    this.nextOffer = this.unavailable ? NEVER : time + this.rest;
    this.rest = Math.min(2 * this.rest, LONGEST_REST);
    this.resuming = false;
  }

  private slotAt(pc: number): number {
    const memory = this.cache && codeMemoryAt(this.cpu, pc);
    return memory ? this.storage.entries[wordIndex(memory, pc)] : 0;
  }

  /** Returns false if there is nothing to translate there. */
  private warm(pc: number): boolean {
    if (!this.instructionAt(pc)) return false;
    this.profile.warm(pc >>> 0);
    return true;
  }

  private noteJump(jump: Instruction | undefined, target: number): boolean {
    return jump !== undefined && isIndirect(jump.operation) && this.profile.noteJump(jump.pc, target >>> 0);
  }

  private instructionAt(pc: number): Instruction | undefined {
    const memory = codeMemoryAt(this.cpu, pc);
    return memory && instructionAt(this.cpu, memory, pc >>> 0);
  }

  private translateHotCode(): void {
    const { cpu, profile } = this;
    const entries = [...profile.hot].slice(0, MAX_PIECES);
    profile.hot.clear();
    this.unavailable ||= !this.cache && !canCompile();
    if (this.unavailable) return;
    if (!this.cache?.hasRoomFor(entries.length)) {
      this.cache?.forgetAll();
      this.cache = new CodeCache(cpu, (pc) => profile.noteStale(pc));
    }
    this.cache.add(entries, (memory) => this.readerFor(memory));
    this.patience = this.eager ? 0 : PATIENCE * this.cache.modules;
  }

  private readerFor(memory: Memory): Reader {
    return (pc): Instruction | undefined => {
      if (codeMemoryAt(this.cpu, pc) !== memory || this.breakpoints?.has(pc)) return undefined;
      const instruction = instructionAt(this.cpu, memory, pc);
      if (instruction && isAccess(instruction.operation))
        instruction.windows = this.profile.windowsOf(instruction, memory);
      if (instruction && isIndirect(instruction.operation)) instruction.guesses = this.profile.targetsOf(pc);
      return instruction;
    };
  }
}
