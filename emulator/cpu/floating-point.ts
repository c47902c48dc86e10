// The vendor's single-precision custom instructions. They round to nearest, and have no subnormal numbers.
import { fieldA, fieldB, fieldC } from '../../assembler/isa/fields.ts';

export const CUSTOM_OP = 0x32;

const enum Selector {
  Multiply = 252,
  Add,
  Subtract,
  Divide,
}

/** readra, readrb and writerc: every operand is a general register. */
const GENERAL_REGISTERS = 7 << 14;
const EXPONENT = 0x7f800000;
const SIGN = 1 << 31;
const QUIET_NAN = 0x7fc00000;

const floats = new Float32Array(2);
const bits = new Int32Array(floats.buffer);

const withoutSubnormal = (value: number): number => (value & EXPONENT ? value : value & SIGN);

/** Runs a word if it is one of the four, and says whether it was. */
export function runFloatingPoint(word: number, registers: Int32Array): boolean {
  const selector = (word >> 6) & 0xff;
  if ((word & 63) !== CUSTOM_OP || (word & GENERAL_REGISTERS) !== GENERAL_REGISTERS) return false;
  if (selector < Selector.Multiply) return false;
  bits[0] = withoutSubnormal(registers[fieldA(word)]);
  bits[1] = withoutSubnormal(registers[fieldB(word)]);
  if (selector === Selector.Multiply) floats[0] *= floats[1];
  else if (selector === Selector.Add) floats[0] += floats[1];
  else if (selector === Selector.Subtract) floats[0] -= floats[1];
  else floats[0] /= floats[1];
  registers[fieldC(word)] = Number.isNaN(floats[0]) ? QUIET_NAN : withoutSubnormal(bits[0]);
  return true;
}
