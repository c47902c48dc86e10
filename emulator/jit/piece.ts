// Finds the code that becomes one WebAssembly function: what direct and expected jumps reach from one entry.
import type { Memory } from '../core/bus.ts';
import { variantBits } from './block-timing.ts';
import { type Instruction, isConditional, isHosted, isTransfer } from './instruction.ts';

const MAX_INSTRUCTIONS = 160;
/** Sets of blocks are the bits of an integer. */
const MAX_BLOCKS = 30;
/** A block ends at the first good place after either of these, and in any case before twice as many. */
const LONG_BLOCK = 20;
const MANY_VARIANT_BITS = 12;

/** Instructions that run one after the other, and are timed together. */
export interface Block {
  readonly pc: number;
  readonly instructions: readonly Instruction[];
  /** The blocks that it leads to, by address. It leaves the piece for any other. */
  readonly successors: Map<number, Block>;
  readonly predecessors: Block[];
  /** Its place in reverse postorder. Only the edge that closes a loop leads to a lower one. */
  order: number;
  /** The last block that every way to it passes. */
  dominator?: Block;
}

export type Reader = (pc: number) => Instruction | undefined;
/** Whether a jump to an address should leave the piece. */
export type Boundary = (pc: number) => boolean;

export const lastOf = ({ instructions }: Block): Instruction => instructions[instructions.length - 1];

function destinations({ pc, operation, target, guesses }: Instruction): readonly number[] {
  const next = isTransfer(operation) && !isConditional(operation) ? guesses : [pc + 4];
  return target === undefined ? next : [target, ...next];
}

function explore(
  entry: number,
  read: Reader,
  leavesFor: Boundary,
): { found: Map<number, Instruction>; leaders: Set<number> } {
  const found = new Map<number, Instruction>();
  const leaders = new Set([entry]);
  for (const leader of leaders) {
    if (leader !== entry && leavesFor(leader)) continue;
    for (let pc = leader; !found.has(pc) && found.size < MAX_INSTRUCTIONS; pc += 4) {
      const instruction = read(pc);
      if (!instruction) break;
      found.set(pc, instruction);
      if (!isTransfer(instruction.operation)) continue;
      for (const next of destinations(instruction)) leaders.add(next);
      break;
    }
  }
  return { found, leaders };
}

function formBlocks(
  entry: number,
  memory: Memory,
  read: Reader,

  leavesFor: Boundary,
): Map<number, Block> {
  const { found, leaders } = explore(entry, read, leavesFor);
  // The cost of an access to SDRAM falls partly on the next fetch, so they belong in one block.
  const holdsOn = (pc: number): boolean => !!memory.sdram && !!found.get(pc)?.windows.length;
  for (const leader of leaders) {
    let pc = leader - 4;
    while (holdsOn(pc)) pc += 4;
    if (pc >= leader) leaders.add(pc + 4);
  }

  const blocks = new Map<number, Block>();
  const starts = new Set([entry]);
  for (const start of starts) {
    if (!found.has(start) || blocks.size === MAX_BLOCKS || (start !== entry && leavesFor(start))) continue;
    const instructions: Instruction[] = [];
    for (let pc = start, bits = 0; found.has(pc); pc += 4) {
      const instruction = found.get(pc) as Instruction;
      bits += memory.sdram ? variantBits(instruction) : 0;
      const fullness = Math.max(instructions.push(instruction) / LONG_BLOCK, bits / MANY_VARIANT_BITS);
      if (isTransfer(instruction.operation) || isHosted(instruction) || fullness >= 1.7) break;
      if ((leaders.has(pc + 4) || fullness >= 1) && !holdsOn(pc)) break;
    }
    const block = { pc: start, instructions, successors: new Map(), predecessors: [], order: 0 };
    blocks.set(start, block);
    for (const next of destinations(lastOf(block))) starts.add(next);
  }
  return blocks;
}

/** The one block of a stub. Empty if there is nothing to translate at `entry`. */
export function findStub(entry: number, memory: Memory, read: Reader): Block[] {
  return [...formBlocks(entry, memory, read, () => true).values()];
}

/** The blocks in reverse postorder, the entry first. Empty if there is nothing to translate at `entry`. */
export function findPiece(entry: number, memory: Memory, read: Reader, leavesFor: Boundary): Block[] {
  const blocks = formBlocks(entry, memory, read, leavesFor);
  const ordered: Block[] = [];
  const seen = new Set<Block>();
  const visit = (block: Block | undefined): void => {
    if (!block || seen.has(block)) return;
    seen.add(block);
    for (const next of destinations(lastOf(block))) visit(blocks.get(next));
    ordered.unshift(block);
  };
  visit(blocks.get(entry));
  for (const [order, block] of ordered.entries()) block.order = order;

  const dominators = ordered.map((_, order): number => (order ? -1 : 0));
  for (const block of ordered) {
    if (block.order) block.dominator = ordered[31 - Math.clz32(dominators[block.order])];
    dominators[block.order] |= 1 << block.order;
    for (const pc of destinations(lastOf(block))) {
      const next = blocks.get(pc);
      if (!next) continue;
      if (next.order > block.order) dominators[next.order] &= dominators[block.order];
      // WebAssembly has no loop with two ways in, so an edge that would make one leaves the piece.
      else if (!(dominators[block.order] & (1 << next.order))) continue;
      block.successors.set(pc, next);
      next.predecessors.push(block);
    }
  }
  return ordered;
}

/** The addresses of the blocks that a piece never leaves itself to reach. */
export function innerAddresses(blocks: readonly Block[]): Set<number> {
  const inner = new Set(blocks.map(({ pc }) => pc));
  for (const block of blocks) {
    for (const pc of destinations(lastOf(block))) if (!block.successors.has(pc)) inner.delete(pc);
  }
  return inner;
}
