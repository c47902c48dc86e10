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
    this.quietUntil = this.cpu.enabledLines ? IRQ_SAMPLED : NEVER;
  }

  /** Brings `quietUntil` up to date for an instruction that starts at `time`, whatever its fetch will wait. */
  lookAhead(time: number): void {
    if (time + IRQ_SAMPLED >= this.quietUntil) this.sampleLines(time + IRQ_SAMPLED);
  }

  /** Whether an interrupt replaces the instruction whose fetch completes at `fetched`. If not, `quietUntil` moves on. */
  isInterrupted(fetched: number): boolean {
    return fetched + IRQ_SAMPLED >= this.quietUntil && this.sampleLines(fetched + IRQ_SAMPLED);
  }

  private sampleLines(time: number): boolean {
    const { bus, enabledLines } = this.cpu;
    const cycle = this.epoch + time;
    const next = bus.quietUntil(cycle, enabledLines);
    this.quietUntil = next - this.epoch < NEVER ? (next - this.epoch) | 0 : NEVER;
    return next === cycle;
  }
}
