import { type Reporter, SourceError } from '../diagnostics/reporter.ts';
import { hex } from '../image/hex.ts';
import { IMMEDIATE_SHIFT } from '../isa/fields.ts';
import type { Span } from '../syntax/source.ts';
import { type Position, putValue } from './section.ts';
import type { Expr } from './symbols.ts';

/** Fields whose bits follow from the value alone. */
export type PlainField = 'simm16' | 'uimm16' | 'imm5' | 'selector' | 'lo' | 'hi' | 'hiadj';
export type Field = PlainField | 'gprel' | 'label' | 'target';

/** A value to fill in once addresses are known: a field of an instruction, or that many bytes of data. */
export interface Fixup {
  readonly position: Position;
  readonly field: Field | number;
  readonly expression: Expr;
  readonly span: Span;
}

const WIDE_VALUE = 'load the value into a register with movia, and use that register';
const RANGES = {
  simm16: [-0x8000, 0x7fff, WIDE_VALUE],
  uimm16: [0, 0xffff, `${WIDE_VALUE}; andhi, orhi and xorhi reach the upper half`],
  imm5: [0, 31, undefined],
  selector: [0, 255, undefined],
} as const;

export const isPlain = (field: Field): field is PlainField =>
  field !== 'gprel' && field !== 'label' && field !== 'target';

/** The bits to merge into an instruction. Values are judged as 32-bit numbers, so 0xffffffff is -1. */
export function plainFieldBits(field: PlainField, wide: bigint, span: Span): number {
  const value = Number(BigInt.asIntN(32, wide));
  if (field === 'lo') return (value & 0xffff) << IMMEDIATE_SHIFT;
  if (field === 'hi') return (value >>> 16) << IMMEDIATE_SHIFT;
  if (field === 'hiadj') return ((value + 0x8000) >>> 16) << IMMEDIATE_SHIFT;
  const [low, high, hint] = RANGES[field];
  if (value < low || value > high) {
    const shown = Math.abs(value) > 0xffff ? hex(value) : value;
    throw new SourceError(`${shown} does not fit: this operand takes ${low} to ${high}`, span, { hint });
  }
  return (value & 0xffff) << IMMEDIATE_SHIFT;
}

export function branchBits(target: number, address: number, span: Span): number {
  const distance = (target - address - 4) | 0;
  if (distance < -0x8000 || distance > 0x7fff) {
    throw new SourceError(`this branch cannot reach ${hex(target)}, which is ${distance} bytes away`, span, {
      hint: 'a branch reaches 32 KiB either way; jmpi and call reach further',
    });
  }
  return (distance & 0xffff) << IMMEDIATE_SHIFT;
}

export function jumpBits(target: number, address: number, span: Span): number {
  if ((target ^ address) >>> 28) {
    throw new SourceError(`${hex(target)} is not in the same 256 MiB as this instruction`, span, {
      hint: 'load the address with movia, then use callr or jmp',
    });
  }
  return (target >>> 2) << IMMEDIATE_SHIFT;
}

/** Writes `size` bytes of data, warning if the value is cut short. */
export function putData(
  bytes: Uint8Array,
  offset: number,
  size: number,
  value: bigint,
  span: Span,
  reporter: Reporter,
): void {
  const kept = BigInt.asUintN(8 * size, value);
  if ((value < 0n ? -value : value) >> BigInt(8 * size)) {
    reporter.warn(`${value} does not fit in ${8 * size} bits, and becomes ${kept}`, span);
  }
  for (let done = 0; done < size; done += 4) {
    putValue(bytes, offset + done, Math.min(4, size - done), Number((kept >> BigInt(8 * done)) & 0xffffffffn));
  }
}
