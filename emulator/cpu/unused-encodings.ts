// The classic Nios II/e has no illegal-instruction trap: an unused encoding acts like a
// neighbour in the decoder. For the shifts and for OP 0x3e only the cycles were identified,
// and the result given here is a guess.
import { ENCODING_COUNT } from '../../assembler/isa/fields.ts';
import { Operation } from '../../assembler/isa/operation.ts';

export interface Lookalike {
  readonly operation: Operation;
  /** What it does that the operation does not. */
  readonly quirk?: 'fallsThrough' | 'clearsPie' | 'copiesTarget' | 'returnsInC';
}

const opx = (...codes: number[]): number[] => codes.map((code) => 64 + code);

const GROUPS: readonly (readonly [encodings: number[], Operation, Lookalike['quirk']?])[] = [
  [[0x02], Operation.Call, 'fallsThrough'],
  [[0x09, 0x11, 0x19, 0x21, 0x29, 0x31, 0x39], Operation.Barrier],
  [[0x0a, 0x2a], Operation.Sub],
  [[0x12, 0x1a, 0x22, 0x32, ...opx(0x0f, 0x14, 0x21, 0x2f, 0x37)], Operation.Add],
  [[0x1d, 0x3d], Operation.Stw],
  [[0x1f, 0x3f], Operation.Ldw],
  [[0x38], Operation.Addi],
  [[0x3e], Operation.Bne],
  [opx(0x00), Operation.Cmpeq],
  [opx(0x38), Operation.Cmpne],
  [opx(0x0a, 0x2a), Operation.Srli],
  [opx(0x22, 0x32), Operation.Slli],
  [opx(0x2b), Operation.Srl],
  [opx(0x23, 0x33), Operation.Sll],
  [opx(0x11, 0x15, 0x19), Operation.Jmp, 'copiesTarget'],
  [opx(0x2c, 0x3c, 0x3d), Operation.Trap, 'returnsInC'],
  [opx(0x3e, 0x3f), Operation.Add, 'clearsPie'],
];

const LOOKALIKES = new Array<Lookalike>(ENCODING_COUNT);
for (const [encodings, operation, quirk] of GROUPS) {
  for (const encoding of encodings) LOOKALIKES[encoding] = { operation, quirk };
}

export const lookalikeOf = (encoding: number): Lookalike => LOOKALIKES[encoding];
