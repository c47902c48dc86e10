import { type Evaluator, undefinedReferences } from '../assemble/evaluate.ts';
import { branchBits, type Field, type Fixup, jumpBits, plainFieldBits, putData } from '../assemble/fields.ts';
import { addressOf, offsetInSection } from '../assemble/section.ts';
import { type Reporter, SourceError } from '../diagnostics/reporter.ts';
import { REGISTERS } from '../isa/registers.ts';

export interface FixupContext {
  readonly evaluator: Evaluator;
  readonly reporter: Reporter;
  readonly globalPointer: number;
  /** Whether some file defines this name without sharing it. */
  isDefinedPrivately(name: string): boolean;
}

function undefinedSymbol({ expression, span }: Fixup, context: FixupContext): SourceError {
  const [reference] = undefinedReferences(expression);
  if (!reference) return new SourceError('this value cannot be worked out', span);
  const { name } = reference.symbol;
  const problem = (message: string, hint?: string): SourceError => new SourceError(message, reference.span, { hint });
  if (/^\d/.test(name)) return problem(`there is no label '${name.slice(0, -1)}:' after this line`);
  if (REGISTERS.has(name)) {
    return problem(
      `${name} is a register, but a number belongs here`,
      'the forms without i, such as add, take registers',
    );
  }
  return problem(
    `'${name}' is not defined`,
    context.isDefinedPrivately(name)
      ? `another file defines it; add .global ${name} there`
      : 'check its spelling and case, or add the file that defines it',
  );
}

function fieldBits(field: Field, value: bigint, { position, span }: Fixup, context: FixupContext): number {
  const target = Number(BigInt.asUintN(32, value));
  if (field === 'label') return branchBits(target, addressOf(position), span);
  if (field === 'target') return jumpBits(target, addressOf(position), span);
  if (field === 'gprel') return plainFieldBits('simm16', value - BigInt(context.globalPointer), span);
  return plainFieldBits(field, value, span);
}

/** Fills in one value. `image` starts with the fixup's section. */
export function applyFixup(fixup: Fixup, image: Uint8Array, context: FixupContext): void {
  const { position, field, span } = fixup;
  const gap = position.subsection.gaps[position.gaps];
  // A far branch was written whole when its section was.
  if (field === 'label' && gap?.rule.kind === 'branch' && gap.size && gap.position.offset === position.offset + 4)
    return;

  const value = context.evaluator.number(fixup.expression);
  if (value === undefined) throw undefinedSymbol(fixup, context);
  const offset = offsetInSection(position);
  if (typeof field === 'number') {
    putData(image, offset, field, value, span, context.reporter);
    return;
  }
  const bits = fieldBits(field, value, fixup, context);
  for (let i = 0; i < 4; i++) image[offset + i] |= bits >> (8 * i);
}
