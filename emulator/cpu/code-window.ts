import type { Bus, Memory } from '../core/bus.ts';

/** A stretch of one memory with no breakpoint in it, so that running inside it needs no checks. */
export interface CodeWindow {
  readonly memory: Memory;
  readonly base: number;
  readonly size: number;
  /** Add this to an address for its offset in the memory. */
  readonly toOffset: number;
}

/** The largest window around `pc`, which is not itself a breakpoint. */
export function codeWindowAt(
  bus: Bus,
  pc: number,
  breakpoints: ReadonlySet<number> | undefined,
): CodeWindow | undefined {
  const memory = bus.memoryAt(pc);
  if (!memory) return undefined;
  const memoryBase = pc - bus.offsetIn(memory, pc);
  let base = memoryBase;
  let end = base + memory.size;
  for (const breakpoint of breakpoints ?? []) {
    if (breakpoint < pc) base = Math.max(base, breakpoint + 1);
    else end = Math.min(end, breakpoint);
  }
  return { memory, base: base | 0, size: end - base, toOffset: -memoryBase | 0 };
}
