import { bitsOf } from '../../assembler/isa/instructions.ts';
import type { Memory } from '../core/bus.ts';
import { ROW_HIT_CLEARANCE, ROW_HIT_WAITS } from '../core/sdram.ts';
import { IRQ_SAMPLED } from './core-model.ts';
import type { Cpu } from './cpu.ts';
import type { Stop } from './engine.ts';

/** An interrupt replaces the fetched instruction with this. */
const TRAP = bitsOf('trap') | 0;

/**
 * Makes the fetches that need care, and says how long the following ones need none.
 * Times here count from `epoch`, which keeps them small integers.
 */
export class FetchUnit {
  // The last fetch.
  word = 0;
  waits = 0;
  /** Its address, cut to the width of the program counter. */
  pc = 0;

  // The plain stretch: an instruction inside it that starts before `horizon` has `plainWaits`,
  // is no breakpoint, and is not interrupted.
  base = 0;
  size = 0;
  horizon = 0;
  plainWaits = 0;
  /** Add this to an address in the stretch for its place in the storage. */
  toStorage = 0;
  // The memory that holds the stretch. Its size is given as 0 unless it is an SDRAM that allows a `Detour`.
  memoryBase = 0;
  detourSize = 0;
  rowBytes = 0;

  epoch = Number.NaN;
  /** Run in place of the next word fetched, unless 0. */
  substitute = 0;
  private readonly allowsDetours: boolean;
  private limit = 0;
  private breakpoints: ReadonlySet<number> | undefined;
  /** No enabled interrupt line is high before this. */
  private quietUntil = 0;
  // The part of a memory around the pc that holds no breakpoint.
  private memory: Memory;
  private windowBase = 0;
  private windowSize = 0;

  constructor(private readonly cpu: Cpu) {
    this.memory = cpu.bus.memories[0];
    this.allowsDetours = cpu.description.core === 'e';
  }

  begin(epoch: number, limit: number, breakpoints: ReadonlySet<number> | undefined): void {
    for (const { sdram } of this.cpu.bus.memories) sdram?.rebase(epoch);
    this.epoch = epoch;
    this.limit = limit;
    this.breakpoints = breakpoints;
    this.windowSize = 0;
    this.recheckInterrupts();
  }

  /** Before this time the run does not end, and no interrupt line is high. */
  get undisturbedUntil(): number {
    return Math.min(this.limit, this.quietUntil);
  }

  /** Call this after anything that may have moved or unmasked an interrupt line. */
  recheckInterrupts(): void {
    this.quietUntil = IRQ_SAMPLED;
  }

  /** Fetches the instruction that starts at `time`, unless the run must stop before it. */
  fetch(address: number, time: number): Stop['reason'] | undefined {
    this.pc = address;
    if (time >= this.limit) return 'cycle-limit';
    if ((address - this.windowBase) >>> 0 >= this.windowSize) {
      const obstacle = this.openWindow(address >>> 0);
      if (obstacle) return obstacle;
    }
    const { pc, memory, limit } = this;
    const { sdram } = memory;
    const offset = (pc - this.memoryBase) | 0;
    let horizon = limit;
    if (sdram === undefined) {
      this.waits = memory.fetchWaits;
    } else {
      this.waits = sdram.fetch(time, offset) - time;
      horizon = Math.min(limit, sdram.state.refreshDue - ROW_HIT_CLEARANCE);
      const row = (offset & -sdram.rowBytes) + this.memoryBase - this.windowBase;
      const first = Math.max(0, row | 0);
      this.base = (this.windowBase + first) | 0;
      this.size = Math.min(this.windowSize, (row | 0) + sdram.rowBytes) - first;
    }
    this.word = this.substitute || this.cpu.bus.storage.words[(memory.start + offset) >>> 2];
    this.substitute = 0;
    const sampled = time + this.waits + IRQ_SAMPLED;
    if (sampled >= this.quietUntil && this.isInterrupted(sampled)) this.word = TRAP;
    this.horizon = Math.min(horizon, this.quietUntil - this.plainWaits - IRQ_SAMPLED);
    return undefined;
  }

  /** Takes back the fetch of the instruction that would have started at `time`. */
  cancel(time: number): void {
    this.memory.sdram?.cancelFetch(time);
  }

  private isInterrupted(time: number): boolean {
    const { cpu, epoch } = this;
    const enabled = cpu.enabledLines;
    if (enabled && cpu.bus.pendingLines(epoch + time, enabled)) return true;
    const next = enabled ? cpu.bus.nextLineEvent(epoch + time, enabled) - epoch : Number.POSITIVE_INFINITY;
    this.quietUntil = Math.min(next, 2 ** 30 - 1) | 0;
    return false;
  }

  private openWindow(address: number): 'breakpoint' | 'fault' | undefined {
    const { bus, description } = this.cpu;
    const pc = (address & (-1 >>> (32 - description.instructionAddressBits))) >>> 0;
    const memory = bus.memoryAt(pc);
    const atBreakpoint = this.breakpoints?.has(pc);
    if (memory || atBreakpoint) this.pc = pc | 0;
    if (atBreakpoint) return 'breakpoint';
    if (!memory) return 'fault';

    const memoryBase = pc - bus.offsetIn(memory, pc);
    let base = memoryBase;
    let end = base + memory.size;
    for (const breakpoint of this.breakpoints ?? []) {
      if (breakpoint < pc) base = Math.max(base, breakpoint + 1);
      else end = Math.min(end, breakpoint);
    }
    this.memory = memory;
    this.memoryBase = memoryBase | 0;
    this.base = this.windowBase = base | 0;
    this.size = this.windowSize = (end - base) | 0;
    this.toStorage = (memory.start - memoryBase) | 0;
    this.detourSize = memory.sdram && this.allowsDetours ? memory.size : 0;
    this.rowBytes = memory.sdram?.rowBytes ?? 0;
    this.plainWaits = memory.sdram ? ROW_HIT_WAITS : memory.fetchWaits;
    return undefined;
  }
}
