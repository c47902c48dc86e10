// A branch beyond 32 KiB becomes `nextpc at`, some `addi at`, and `jmp at`, as in GNU as.
// A conditional one is inverted to hop over that. `distance` counts from the word after the branch.
import { A_SHIFT, B_SHIFT, C_SHIFT, IMMEDIATE_SHIFT } from '../isa/fields.ts';
import { bitsOf, decode } from '../isa/instructions.ts';
import { Register } from '../isa/registers.ts';

const MAX_ADDITIONS = 32;
const OPPOSITE: Readonly<Record<string, string>> = {
  beq: 'bne',
  bne: 'beq',
  blt: 'bge',
  bge: 'blt',
  bltu: 'bgeu',
  bgeu: 'bltu',
};

const oppositeOf = (word: number): string | undefined => OPPOSITE[decode(word)?.mnemonic ?? ''];

export function farBranch(word: number, distance: number): number[] {
  const opposite = oppositeOf(word);
  const fromNextpc = opposite ? distance - 4 : distance;
  const stride = fromNextpc > 0 ? 0x7fff : -0x8000;
  const strides = Math.trunc(fromNextpc / stride);
  const add = (amount: number): number =>
    bitsOf('addi') | (Register.At << A_SHIFT) | (Register.At << B_SHIFT) | ((amount & 0xffff) << IMMEDIATE_SHIFT);
  const jump = [
    bitsOf('nextpc') | (Register.At << C_SHIFT),
    ...new Array<number>(strides).fill(add(stride)),
    add(fromNextpc - strides * stride),
    bitsOf('jmp') | (Register.At << A_SHIFT),
  ];
  return opposite ? [(word & ~63) | bitsOf(opposite) | ((4 * jump.length) << IMMEDIATE_SHIFT), ...jump] : jump;
}

/** The bytes that a branch needs beyond its own four. One too far even for this is left for the linker to refuse. */
export function farBranchGrowth(word: number, distance: number): number {
  const near = distance >= -0x8000 && distance <= 0x7fff;
  return near || Math.abs(distance) >= MAX_ADDITIONS * 0x7fff ? 0 : 4 * (farBranch(word, distance).length - 1);
}
