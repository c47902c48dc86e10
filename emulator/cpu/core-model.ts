// What a core does with each encoding, and what that costs. Both engines read these tables.
import { ENCODING_COUNT } from '../../assembler/isa/fields.ts';
import { instructionWithEncoding } from '../../assembler/isa/instructions.ts';
import { Operation } from '../../assembler/isa/operation.ts';

export interface CoreModel {
  /** By encoding. */
  readonly operations: Uint8Array;
  /** By encoding: the cycles from the end of the fetch to the next fetch, before data waits and shifting. */
  readonly cycles: Uint8Array;
  readonly cyclesPerShiftedBit: number;
}

// Events, in cycles after the one in which the fetch completes.
export const IRQ_SAMPLED = -1;
export const IPENDING_SAMPLED = 2;
export const DATA_PRESENTED = 4;

const NEEDS_MULTIPLIER_OR_DIVIDER: ReadonlySet<Operation> = new Set([
  ...[Operation.Mul, Operation.Muli, Operation.Mulxss, Operation.Mulxsu, Operation.Mulxuu],
  ...[Operation.Div, Operation.Divu],
]);

/** The Nios II/e's cycles for an operation, with no waits and nothing to shift. */
export function economyCycles(operation: Operation): number {
  if (operation === Operation.Ldb || operation === Operation.Ldbu) return 10;
  if (operation === Operation.Ldh || operation === Operation.Ldhu) return 9;
  if (operation >= Operation.Ldw && operation <= Operation.Stw) return 6;
  return operation >= Operation.Sll && operation <= Operation.Roli ? 6 : 5;
}

function economyCore(): CoreModel {
  const operations = Uint8Array.from({ length: ENCODING_COUNT }, (_, encoding) => {
    const operation = instructionWithEncoding(encoding)?.operation ?? Operation.Unused;
    return NEEDS_MULTIPLIER_OR_DIVIDER.has(operation) ? Operation.Unimplemented : operation;
  });
  return { operations, cycles: operations.map(economyCycles), cyclesPerShiftedBit: 1 };
}

export const ECONOMY_CORE: CoreModel = economyCore();
