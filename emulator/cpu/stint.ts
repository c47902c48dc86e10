import { IRQ_SAMPLED } from './core-model.ts';
import type { Cpu } from './cpu.ts';

/** Later than any time in a stint. */
export const NEVER = 2 ** 30 - 1;

/**
 * The part of a run that is under way, and what may disturb it. Its times count from `epoch`, which
 * keeps them small integers.
 */
export class Stint {
  epoch = Number.NaN;
  /** No instruction starts at or after this. */
  limit = 0;
  breakpoints: ReadonlySet<number> | undefined;
  /** No enabled interrupt line is high before this. */
  quietUntil = 0;

  constructor(private readonly cpu: Cpu) {}

  begin(epoch: number, limit: number, breakpoints: ReadonlySet<number> | undefined): void {
    for (const { sdram } of this.cpu.bus.memories) sdram?.rebase(epoch);
    this.epoch = epoch;
    this.limit = limit;
    this.breakpoints = breakpoints;
    this.recheckInterrupts();
  }

  /** Before this time the stint does not end, and no interrupt line is high. */
  get undisturbedUntil(): number {
    return Math.min(this.limit, this.quietUntil);
  }

  /** Call this after anything that may have moved or unmasked an interrupt line. */
  recheckInterrupts(): void {
    this.quietUntil = IRQ_SAMPLED;
  }

  /** Brings `quietUntil` up to date for an instruction that starts at `time`, whatever its fetch will wait. */
  lookAhead(time: number): void {
    this.isInterrupted(time);
  }

  /** Whether an interrupt replaces the instruction whose fetch completes at `fetched`. If not, `quietUntil` moves on. */
  isInterrupted(fetched: number): boolean {
    const sampled = fetched + IRQ_SAMPLED;
    if (sampled < this.quietUntil) return false;
    const { bus, enabledLines } = this.cpu;
    if (enabledLines === 0) {
      this.quietUntil = NEVER;
      return false;
    }
    const cycle = this.epoch + sampled;
    if (bus.pendingLines(cycle, enabledLines)) return true;
    this.quietUntil = Math.min(bus.nextLineEvent(cycle, enabledLines) - this.epoch, NEVER) | 0;
    return false;
  }
}
