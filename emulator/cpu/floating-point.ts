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

const selectorOf = (word: number): number => (word >> 6) & 0xff;
const withoutSubnormal = (value: number): number => (value & EXPONENT ? value : value & SIGN);

export const isFloatingPoint = (word: number): boolean =>
  (word & 63) === CUSTOM_OP &&
  (word & GENERAL_REGISTERS) === GENERAL_REGISTERS &&
  selectorOf(word) >= Selector.Multiply;

/** Runs a word if it is one of the four, and says whether it was. */
export function runFloatingPoint(word: number, registers: Int32Array): boolean {
  if (!isFloatingPoint(word)) return false;
  const selector = selectorOf(word);
  bits[0] = withoutSubnormal(registers[fieldA(word)]);
  bits[1] = withoutSubnormal(registers[fieldB(word)]);
  if (selector === Selector.Multiply) floats[0] *= floats[1];
  else if (selector === Selector.Add) floats[0] += floats[1];
  else if (selector === Selector.Subtract) floats[0] -= floats[1];
  else floats[0] /= floats[1];
  registers[fieldC(word)] = Number.isNaN(floats[0]) ? QUIET_NAN : withoutSubnormal(bits[0]);
  return true;
}
