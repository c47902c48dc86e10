// Skips the rounds of a loop of two instructions that only counts, as in the HAL's `usleep`. The translator runs such
// a loop in no time, but here it would be the slowest code of all for its cycles.
import { fieldA, fieldB, signed16 } from '../../../assembler/isa/fields.ts';
import { Operation } from '../../../assembler/isa/operation.ts';
import { Register } from '../../../assembler/isa/registers.ts';
import type { Cpu } from '../../cpu/cpu.ts';
import { Info, keyOf } from './decode.ts';
import type { Parts } from './parts.ts';

/** After so many rounds the predictor's history holds nothing else, so it will go on being right. */
const STEADY_ROUNDS = 32;
/** So many are run at the end, to renew the pipeline's times. */
const LAST_ROUNDS = 3;
export const DELAY_LENGTH = 2;

export class DelaySkipper {
  /** How many instructions were counted without being run. */
  skipped = 0;
  /** The cycles of the last round. */
  period = 0;
  // Of the last branch: its address, its time, the instructions before it, and how many rounds in a row it ended.
  private pc = -1;
  private time = 0;
  private count = 0;
  private rounds = 0;

  constructor(
    private readonly cpu: Cpu,
    private readonly parts: Parts,
  ) {}

  /** A slice has begun. */
  begin(): void {
    this.pc = -1;
  }

  /** Call this when M has a branch to the word before it, rightly predicted as taken. Returns the rounds that it skips. */
  skip(branch: number, pc: number, time: number, count: number): number {
    const { slice, events, registers } = this.cpu;
    const { masters, decoder, instructionCache, steps } = this.parts;
    this.rounds = pc === this.pc && count === this.count + DELAY_LENGTH ? this.rounds + 1 : 0;
    this.period = time - this.time;
    this.pc = pc;
    this.time = time;
    this.count = count;
    if (this.rounds < STEADY_ROUNDS || events.needsEveryRound) return 0;
    this.rounds = 0;
    masters.catchUp(time - 1);
    if (!masters.isIdleSince(time - LAST_ROUNDS * this.period)) return 0;

    const word = instructionCache.wordAt(pc - 4);
    const [counter, step] = [fieldB(word), signed16(word)];
    const isAddi = (decoder[keyOf(word)] & Info.Operation) === Operation.Addi;
    if (!isAddi || counter === 0 || fieldA(word) !== counter || Math.abs(step) !== 1) return 0;

    // No comparison changes before the counter meets the other register, or wraps round as signed or unsigned.
    const other = registers[fieldA(branch) === counter ? fieldB(branch) : fieldA(branch)];
    const stepsTo = (value: number): number => ((value - registers[counter]) * step) & 0x7fffffff;
    // Observers can do without ordinary instructions, until one is due. A counter in sp may leave the stack.
    const ordinaryUntil = counter === Register.Sp ? 0 : steps.dueAt;
    const end = steps.areFollowed ? Math.min(slice.undisturbedUntil, ordinaryUntil) : slice.undisturbedUntil;
    const undisturbed = Math.floor((end - time) / this.period);
    const rounds = Math.max(0, Math.min(stepsTo(other), stepsTo(0), undisturbed) - LAST_ROUNDS) | 0;
    registers[counter] += rounds * step;
    if (rounds > 0) steps.skipDelay(pc, rounds, this.period);
    this.skipped += rounds * DELAY_LENGTH;
    return rounds;
  }
}
