// Nests a piece's blocks in WebAssembly's structured control flow, by way of their dominator tree.
import { Operation } from '../../assembler/isa/operation.ts';
import type { Memory } from '../core/bus.ts';
import type { Cpu } from '../cpu/cpu.ts';
import { type BlockTiming, Timing } from './block-timing.ts';
import { BlockEmitter } from './emit-block.ts';
import { emitHosted } from './emit-hosted.ts';
import { emitInterrupt } from './emit-interrupt.ts';
import { loadRegisters, pushResult, registersRead, registerWritten } from './emit-operation.ts';
import { Exit, exitCode, Kind, LEAVE, Local, NEAR_HORIZON, Slot, slotAddress } from './frame.ts';
import { codeMemoryAt, isConditional, isHosted, isIndirect, isSwitch } from './instruction.ts';
import { type Block, lastOf } from './piece.ts';
import { Code, Op } from './wasm.ts';

/** A jump with more expected targets than this goes through a table, if they lie within so many words. */
const MAX_COMPARISONS = 16;
const MAX_TABLE = 512;

/** The registers that a piece may read before it writes them. */
function registersNeeded(blocks: readonly Block[]): number {
  const needed = blocks.map(() => 0);
  // No path without a repeat is missed: a loop's head is passed before its body.
  for (const { order, successors, instructions } of blocks.toReversed()) {
    for (const next of successors.values()) needed[order] |= needed[next.order];
    for (const instruction of instructions.toReversed()) {
      needed[order] = (needed[order] & ~(1 << registerWritten(instruction))) | registersRead(instruction);
    }
  }
  return needed[0];
}

const isLoopHead = ({ predecessors, order }: Block): boolean => predecessors.some((from) => from.order >= order);
const isJoin = ({ predecessors, order }: Block): boolean =>
  predecessors.filter((from) => from.order < order).length > 1;

/** `timings` has one entry for each block, and the blocks are numbered from `firstId`. */
export function emitPiece(
  cpu: Cpu,
  kind: Kind,
  blocks: readonly Block[],
  timings: readonly BlockTiming[],
  firstId: number,
): Code {
  const { storage } = cpu.bus;
  const memory: Memory = timings[0].code;
  const codeMemories = cpu.bus.memories.filter(({ isAlias }) => !isAlias);
  const handlerMemories = codeMemories.filter((other) => other === codeMemoryAt(cpu, cpu.description.exceptionAddress));
  const used = blocks.flatMap(({ instructions }) => instructions.map(registersRead)).reduce((all, some) => all | some);
  const code = new Code();

  /** Goes on at `Local.Target` if that is in one of the memories, and has code of one of the kinds. */
  function goOn(memories: readonly Memory[], kinds: readonly Kind[]): void {
    for (const { base, size, start } of memories) {
      code.get(Local.Target).with(Op.Sub, base).tee(Local.Offset).with(Op.LtU, size).open(Op.If);
      for (const next of kinds) {
        code.get(Local.Offset).memory(Op.Load16U, storage.entries.byteOffset + start + 2 * next);
        code.tee(Local.Temporary).open(Op.If);
        code.get(Local.Time).get(Local.Count).get(Local.Temporary).tailCall().end();
      }
      code.end();
    }
  }

  /** Goes on at `Local.Target`, or leaves. Only a piece follows a jump, so no loop is ever run in stubs alone. */
  function jumpOut(from: Block, exit: Exit, memories: readonly Memory[] = [memory]): void {
    goOn(memories, exit === Exit.Resumed ? [Kind.Piece, Kind.Stub] : [Kind.Piece]);
    code.storeLocal(slotAddress(storage, Slot.Target), Local.Target);
    code
      .const(exitCode(firstId + from.order, exit))
      .set(Local.Exit)
      .branch(Op.Br, LEAVE);
  }

  function goTo(from: Block, pc: number): void {
    const next = from.successors.get(pc);
    if (!next) {
      code.const(pc).set(Local.Target);
      jumpOut(from, kind === Kind.Stub && pc === lastOf(from).pc + 4 ? Exit.Resumed : Exit.Jumped);
    } else if (next.order <= from.order) code.branch(Op.Br, next.predecessors);
    else if (isJoin(next)) code.branch(Op.Br, next);
    else emitTree(next);
  }

  function jumpIndirectly(from: Block): void {
    const targets = [...from.successors.keys()];
    const first = Math.min(...targets);
    const span = (Math.max(...targets) - first) / 4 + 1;
    const labelOf = (pc: number): string => (targets.includes(pc) ? `to ${pc}` : 'elsewhere');
    code.open(Op.Block, 'elsewhere');
    for (const pc of targets) code.open(Op.Block, labelOf(pc));
    if (targets.length > MAX_COMPARISONS && span <= MAX_TABLE) {
      const table = Array.from({ length: span }, (_, index) => labelOf(first + 4 * index));
      code.get(Local.Target).with(Op.Sub, first).with(Op.ShrU, 2).branchTable(table, 'elsewhere');
    } else {
      for (const pc of targets) code.get(Local.Target).with(Op.Eq, pc).branch(Op.BrIf, labelOf(pc));
      code.branch(Op.Br, 'elsewhere');
    }
    for (const pc of targets.toReversed()) {
      code.end();
      goTo(from, pc);
    }
    code.end();
    jumpOut(from, Exit.Jumped);
  }

  function rowIsOpen({ order, pc, predecessors }: Block): boolean {
    const tagAt = (address: number): number | undefined => memory.sdram?.readTag(address - memory.base);
    const leavesItOpen = (from: Block): boolean =>
      timings[from.order].kind === Timing.Quiet && tagAt(lastOf(from).pc) === tagAt(pc);
    return order > 0 && predecessors.every(leavesItOpen);
  }

  /** A block and all that it dominates. A loop is labelled by its head's predecessors, and a join by itself. */
  function emitTree(block: Block): void {
    const joins = blocks.filter((other) => other.dominator === block && isJoin(other));
    if (isLoopHead(block)) code.open(Op.Loop, block.predecessors);
    for (const join of joins.toReversed()) code.open(Op.Block, join);

    new BlockEmitter(cpu, code, timings[block.order], firstId + block.order).emit(kind, rowIsOpen(block));
    const last = lastOf(block);
    if (isHosted(last)) emitHosted(code, storage, timings[block.order], used);
    if (isConditional(last.operation)) {
      pushResult(code, last);
      code.open(Op.If);
      goTo(block, last.target as number);
      code.end();
      goTo(block, last.pc + 4);
    } else if (isIndirect(last.operation)) jumpIndirectly(block);
    else if (last.operation === Operation.Trap) jumpOut(block, Exit.Trapped, handlerMemories);
    else if (isSwitch(last.operation)) jumpOut(block, Exit.Resumed, codeMemories);
    else goTo(block, last.target ?? last.pc + 4);

    for (const join of joins) {
      code.end();
      emitTree(join);
    }
    if (isLoopHead(block)) code.end();
  }

  loadRegisters(code, registersNeeded(blocks));
  code.open(Op.Block, LEAVE).open(Op.Block, NEAR_HORIZON);
  emitTree(blocks[0]);
  code.end();
  if (kind === Kind.Piece) goOn([memory], [Kind.Stub]);
  else {
    emitInterrupt(cpu, code, timings[0]);
    // Only the SDRAM's own code can carry on a state of it that is given as a code.
    jumpOut(blocks[0], Exit.Trapped, memory.sdram ? [memory] : handlerMemories);
  }
  code.end();
  code.storeLocal(slotAddress(storage, Slot.Time), Local.Time);
  code.storeLocal(slotAddress(storage, Slot.Count), Local.Count);
  return code.storeLocal(slotAddress(storage, Slot.Exit), Local.Exit);
}
