// Skips the short waits of a loop that polls one register and uses no memory. `WaitSkipper` proves any wait, but that
// takes longer than the 1,042 cycles for which a program waits for each sample at 48 kHz. Here the engine's own
// counters say that nothing else has happened between one read and the next.
import type { Cpu } from '../../cpu/cpu.ts';
import { Info } from './decode.ts';
import type { Parts } from './parts.ts';

/** After so many equal rounds the stages hold the same in each. As many are run at the end, to renew their times. */
const STEADY_ROUNDS = 2;

export class PollSkipper {
  /** How many instructions were counted without being run: in all, and by the last `skip`. */
  skipped = 0;
  instructions = 0;
  // Of the last read: its address, its last cycle, the instructions before it, and how things stood after it.
  private pc = -1;
  private time = 0;
  private count = 0;
  private activity = 0;
  private history = 0;
  private readonly registers = new Int32Array(32);
  private equalRounds = 0;

  constructor(
    private readonly cpu: Cpu,
    private readonly parts: Parts,
  ) {}

  /** A slice has begun. */
  begin(): void {
    this.pc = -1;
  }

  /**
   * Call this after each access that is not plain, which ends at `time`. `behind` has the `Info` flags of the stages
   * behind it. Returns the cycles that it skips from there.
   */
  skip(time: number, count: number, behind: number): number {
    const { slice, events, enabledLines } = this.cpu;
    const { target, offset, isStore, started } = this.parts.dataUnit.access;
    const device = target.device?.device;
    const [period, length] = [time - this.time, count - this.count];
    this.instructions = 0;
    if (isStore || !device?.isInertRead?.(offset) || events.needsEveryRound || events.countsLaps) return 0;
    this.equalRounds = this.repeats() ? this.equalRounds + 1 : 0;
    this.time = time;
    this.count = count;
    if (this.equalRounds < STEADY_ROUNDS || behind & Info.Interrupt) return 0;

    // A read that stayed in the data cache has no grant of its own.
    const readAt = Math.min(time, Math.max(started, this.parts.masters.granted));
    const changesAt = device.nextEvent(slice.epoch + readAt) - slice.epoch;
    const end = Math.min(slice.limit, changesAt, slice.forecast(time - 1, enabledLines));
    const rounds = Math.max(0, Math.floor((end - time) / period) - STEADY_ROUNDS) | 0;
    this.instructions = rounds * length;
    this.skipped += this.instructions;
    this.time += rounds * period;
    this.count += this.instructions;
    return rounds * period;
  }

  /** Whether all is as after the last read, with no other access, fill, call or rare instruction since. */
  private repeats(): boolean {
    const { dataUnit, executor, instructionCache, masters, predictor } = this.parts;
    const { registers } = this.cpu;
    const { pc, count: accesses } = dataUnit.access;
    const activity =
      (accesses + dataUnit.plain.count + executor.rareCount + instructionCache.fills + (predictor?.changes ?? 0)) | 0;
    const history = predictor?.state.history ?? 0;
    let isSame = pc === this.pc && activity === ((this.activity + 1) | 0) && history === this.history;
    isSame &&= masters.isIdleSince(this.time);
    for (let i = 1; i < registers.length; i++) {
      isSame &&= registers[i] === this.registers[i];
      this.registers[i] = registers[i];
    }
    this.pc = pc;
    this.activity = activity;
    this.history = history;
    return isSame;
  }
}
