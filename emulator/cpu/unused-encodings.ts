// The classic Nios II/e has no illegal-instruction trap: an unused encoding acts like a
// neighbour in the decoder. For the shifts and for OP 0x3e only the cycles were identified,
// and the result given here is a guess.
import { C_SHIFT, encodingOf, OPX_SHIFT, R_TYPE } from '../../assembler/isa/fields.ts';
import { bitsOf } from '../../assembler/isa/instructions.ts';
import { Register } from '../../assembler/isa/registers.ts';

/** What an encoding does that the instruction it resembles does not. */
export type Quirk = 'writesRa' | 'clearsPie' | 'copiesTarget';

const opx = (...codes: number[]): number[] => codes.map((code) => 64 + code);

const GROUPS: readonly (readonly [encodings: number[], mnemonic: string, Quirk?])[] = [
  [[0x02], 'nextpc', 'writesRa'],
  [[0x09, 0x11, 0x19, 0x21, 0x29, 0x31, 0x39], 'sync'],
  [[0x0a, 0x2a], 'sub'],
  [[0x12, 0x1a, 0x22, 0x32, ...opx(0x0f, 0x14, 0x21, 0x2f, 0x37)], 'add'],
  [[0x1d, 0x3d], 'stw'],
  [[0x1f, 0x3f], 'ldw'],
  [[0x38], 'addi'],
  [[0x3e], 'bne'],
  [opx(0x00), 'cmpeq'],
  [opx(0x38), 'cmpne'],
  [opx(0x0a, 0x2a), 'srli'],
  [opx(0x22, 0x32), 'slli'],
  [opx(0x2b), 'srl'],
  [opx(0x23, 0x33), 'sll'],
  [opx(0x11, 0x15, 0x19), 'jmp', 'copiesTarget'],
  [opx(0x2c, 0x3c, 0x3d), 'trap'],
  // The debug module's own break, which was not measured.
  [opx(0x35), 'break'],
  [opx(0x3e, 0x3f), 'add', 'clearsPie'],
];

const BY_ENCODING = new Map(GROUPS.flatMap((group) => group[0].map((encoding) => [encoding, group])));

/** The real instruction that an unused word acts as, with the same operands. */
export function lookalikeOf(word: number): { readonly word: number; readonly quirk?: Quirk } {
  const [, mnemonic, quirk] = BY_ENCODING.get(encodingOf(word)) as (typeof GROUPS)[number];
  const bits = bitsOf(mnemonic);
  if (quirk === 'writesRa') return { word: bits | (Register.Ra << C_SHIFT) };
  const selector = (bits & 63) === R_TYPE ? 63 | (63 << OPX_SHIFT) : 63;
  return { word: (word & ~selector) | (bits & selector), quirk };
}
