// Instructions that only work out a register, in a time that no value changes. A transition may end with many of them.
// Each is kept as two words: its `Info`, with the register in place of the detail, and its own word. A 0 ends them.
import { fieldB } from '../../../../assembler/isa/fields.ts';
import { Register } from '../../../../assembler/isa/registers.ts';
import { isCall, registerWritten } from '../../../../assembler/isa/traits.ts';
import { calculate, shift } from '../../../cpu/calculate.ts';
import type { CoreModel } from '../../../timing/core-timing.ts';
import { Info } from '../decode.ts';
import type { Stages } from '../stages.ts';

/** A call counts as one, whose result is its return address. One that is all zeros gives a warning. */
export function isCalculation({ info, word }: Stages, model: CoreModel): boolean {
  if (info & Info.Shift) return !(info & Info.ShiftByRegister && model.cyclesPerShiftedBit);
  if (isCall(info & Info.Operation)) return word !== 0;
  // A comparison with no result may be the marker of an exit.
  return (info & Info.Simple) !== 0 && !(info & Info.Acts && fieldB(word) === Register.Zero);
}

/** The words for the one that starts. */
export function wordsOfCalculation({ info, word, pc }: Stages): number[] {
  const written = registerWritten(info & Info.Operation, word);
  const head = (info & ~(Info.DetailMask << Info.DetailShift)) | (written << Info.DetailShift);
  return written === Register.Zero ? [] : [head, isCall(info & Info.Operation) ? pc + 4 : word];
}

export function runCalculations(words: Int32Array, start: number, r: Int32Array): void {
  for (let at = start | 0, head = words[at]; head !== 0; at = (at + 2) | 0, head = words[at]) {
    const word = words[(at + 1) | 0];
    const a = r[word >>> 27];
    const b = r[(word >> 22) & 31];
    const signed = (word << 10) >> 16;
    let result = word;
    if (head & Info.Simple) result = calculate(head & Info.Operation, a, b, signed);
    else if (head & Info.Shift)
      result = shift(head & Info.Operation, a, (head & Info.ShiftByRegister ? b : signed) & 31);
    r[(head >> Info.DetailShift) & 31] = result;
  }
}
