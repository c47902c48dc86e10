import { type Reporter, SourceError } from '../diagnostics/reporter.ts';
import { ByteWriter } from '../formats/bytes.ts';
import { hex } from '../image/hex.ts';
import { IMMEDIATE_SHIFT } from '../isa/fields.ts';
import type { Instruction } from '../isa/instructions.ts';
import type { Span } from '../syntax/source.ts';
import { wideValueHint } from './hints.ts';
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
  readonly instruction?: Instruction;
}

const RANGES = { simm16: [-0x8000, 0x7fff], uimm16: [0, 0xffff], imm5: [0, 31], selector: [0, 255] } as const;

export const isPlain = (field: Field): field is PlainField =>
  field !== 'gprel' && field !== 'label' && field !== 'target';

/** The low 32 bits, as a signed number. */
export function low32(wide: bigint): number {
  const value = Number(wide);
  return Math.abs(value) < 2 ** 53 ? value | 0 : Number(BigInt.asIntN(32, wide));
}

/** The bits to merge into an instruction. Values are judged as 32-bit numbers, so 0xffffffff is -1. */
export function plainFieldBits(field: PlainField, wide: bigint, span: Span, instruction?: Instruction): number {
  const value = low32(wide);
  if (field === 'lo') return (value & 0xffff) << IMMEDIATE_SHIFT;
  if (field === 'hi') return (value >>> 16) << IMMEDIATE_SHIFT;
  if (field === 'hiadj') return ((value + 0x8000) >>> 16) << IMMEDIATE_SHIFT;
  const range = RANGES[field];
  if (value < range[0] || value > range[1]) {
    // Speak of the operand as it was written, before a pseudo-instruction changed it.
    const rewrite = instruction?.rewrite;
    const [written, ...ends] = [value, ...range].map((n) => (rewrite === 'negate' ? -n : rewrite ? n - 1 : n));
    const shown = Math.abs(written) > 0xffff ? hex(written, 1) : written;
    const hint = range[1] > 255 ? wideValueHint(instruction?.mnemonic, written) : undefined;
    const allowed = `${Math.max(Math.min(...ends), range[0] ? -0x8001 : 0)} to ${Math.max(...ends)}`;
    throw new SourceError(`${shown} does not fit: this operand takes ${allowed}`, span, { hint });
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
  const small = Number(value);
  if (size <= 4 && Math.abs(small) < (size === 4 ? 2 ** 32 : 1 << (8 * size))) {
    putValue(bytes, offset, size, small);
    return;
  }
  const kept = BigInt.asUintN(8 * size, value);
  if ((value < 0n ? -value : value) >> BigInt(8 * size)) {
    reporter.warn(`${value} does not fit in ${8 * size} bits, and becomes ${kept}`, span);
  }
  for (let done = 0; done < size; done += 4) {
    putValue(bytes, offset + done, Math.min(4, size - done), Number((kept >> BigInt(8 * done)) & 0xffffffffn));
  }
}

export const leb128Bytes = (value: bigint, signed: boolean): Uint8Array =>
  new ByteWriter().leb128(signed ? value : BigInt.asUintN(64, value), signed).bytes;
