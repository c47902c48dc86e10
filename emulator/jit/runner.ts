import { encodingOf, fieldA, signed16 } from '../../assembler/isa/fields.ts';
import { Operation } from '../../assembler/isa/operation.ts';
import { Register } from '../../assembler/isa/registers.ts';
import { DATA_PRESENTED } from '../cpu/core-model.ts';
import { type Cpu, TRAP } from '../cpu/cpu.ts';
import { accessDevice } from '../cpu/data-port.ts';
import type { Stint } from '../cpu/stint.ts';
import { fetchEnd } from '../cpu/timed-steps.ts';
import type { BlockTiming } from './block-timing.ts';
import { CodeCache } from './code-cache.ts';
import { blockOf, Exit, exitCode, exitOf, indexOf, Kind, Slot } from './frame.ts';
import { SdramBridge } from './sdram-bridge.ts';

/**
 * Runs the code in its cache for as long as there is some, and does for it what needs the core or
 * a device: interrupts, traps, control registers and device accesses. Times are those of the stint.
 */
export class Runner {
  readonly cache: CodeCache;
  // After a run: the next instruction, when that starts, and how many have run.
  pc = 0;
  time = 0;
  count = 0;
  /** How translated code last left: an `exitCode`. */
  exit = 0;
  /** The kind of code that could have gone on at `pc`. */
  wanted = Kind.Piece;

  private readonly blocks: BlockTiming[] = [];
  private readonly bridge: SdramBridge;
  private readonly stint: Stint;
  private readonly scratch: Int32Array;
  private readonly trapCycles: number;

  constructor(
    private readonly cpu: Cpu,
    onStale: (entry: number) => void,
  ) {
    this.stint = cpu.stint;
    this.scratch = cpu.bus.storage.scratch;
    this.trapCycles = cpu.model.cycles[encodingOf(TRAP)];
    this.bridge = new SdramBridge(cpu.bus, this.blocks);
    this.cache = new CodeCache(
      cpu,
      this.blocks,
      { timeBlock: this.bridge.timeBlock, perform: (id, end, device) => this.perform(id, end, device) },
      onStale,
    );
  }

  /** Returns false if it cannot start yet. */
  run(firstSlot: number, time: number): boolean {
    const { bridge, scratch, cache, stint } = this;
    if (!bridge.isReady(time)) return false;
    this.time = time;
    this.count = 0;
    for (let slot = firstSlot; slot !== 0; slot = this.follow(this.exit)) {
      bridge.enter(this.time, stint.undisturbedUntil);
      cache.enter((this.time - bridge.horizon) | 0, slot);
      this.exit = scratch[Slot.Exit];
      this.time = (scratch[Slot.Time] + bridge.horizon) | 0;
      this.count = (this.count + scratch[Slot.Count]) | 0;
      bridge.leave(this.time);
    }
    return true;
  }

  /** Completes an exit. Returns the slot to go on with, or 0. */
  private follow(code: number): number {
    const block = this.blocks[blockOf(code)];
    const exit = exitOf(code);
    if (exit === Exit.Jumped) {
      const target = this.scratch[Slot.Target];
      const fallsThrough = target === ((block.last.pc + 4) | 0);
      return this.goTo(target, fallsThrough ? this.cache.kindOfBlock(blockOf(code)) : Kind.Piece);
    }
    if (exit === Exit.Switching) return this.finishSwitch(block);
    const index = indexOf(code);
    this.pc = block.instructions[index].pc | 0;
    this.time = this.bridge.timeAfter(block, index, this.time);
    this.count = (this.count + index) | 0;
    return exit === Exit.OutOfTime ? this.meetHorizon(block, index) : 0;
  }

  private finishSwitch({ last, lastCycles }: BlockTiming): number {
    const { cpu, time } = this;
    const target = cpu.runControl(last.operation, last.word, last.pc, time - lastCycles);
    cpu.registers[Register.Zero] = 0;
    this.stint.lookAhead(time);
    return this.goTo(target, last.operation === Operation.Trap ? Kind.Piece : Kind.Stub);
  }

  /** Takes the interrupt, if one replaces the instruction. */
  private meetHorizon(block: BlockTiming, index: number): number {
    const { stint, time } = this;
    this.wanted = Kind.Stub;
    if (time >= stint.limit) return 0;
    const { quietUntil } = stint;
    const fetched = fetchEnd(block.steps[index], time);
    if (stint.isInterrupted(fetched)) {
      const handler = this.cpu.runControl(Operation.Trap, TRAP, this.pc, fetched);
      this.time = (fetched + this.trapCycles) | 0;
      this.count = (this.count + 1) | 0;
      this.exit = exitCode(blockOf(this.exit), Exit.Switching);
      stint.lookAhead(this.time);
      return this.goTo(handler, Kind.Piece);
    }
    block.code.sdram?.cancelFetch(time);
    // The same code would only leave again, unless it or the horizon has moved on.
    return index > 0 || stint.quietUntil !== quietUntil ? this.goTo(this.pc, Kind.Stub) : 0;
  }

  /** A piece serves in place of a stub. */
  private goTo(pc: number, kind: Kind): number {
    this.pc = pc | 0;
    this.wanted = kind;
    return this.cache.slotOf(pc, kind) || this.cache.slotOf(pc, Kind.Piece);
  }

  /** Called by translated code, with its own kind of time, for the effect of a block's hosted instruction. */
  private perform(id: number, end: number, device: number): number {
    const { cpu, bridge, stint, cache } = this;
    const { last, lastCycles } = this.blocks[id];
    const { operation, word, devices } = last;
    const { changes } = cache;
    const time = (end + bridge.horizon) | 0;
    const fetched = time - lastCycles;
    if (devices.length === 0) cpu.runControl(operation, word, last.pc, fetched);
    else {
      const address = (cpu.registers[fieldA(word)] + signed16(word)) | 0;
      accessDevice(cpu, devices[device].mapped, operation, word, address, fetched + DATA_PRESENTED);
    }
    cpu.registers[Register.Zero] = 0;
    stint.lookAhead(time);
    // A device that has written over code must bring the running piece to an end.
    bridge.moveHorizon(cache.changes === changes ? stint.undisturbedUntil : -1);
    return (time - bridge.horizon) | 0;
  }
}
