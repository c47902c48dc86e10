import type { ObjectFile } from '../assemble/assemble-file.ts';
import type { Evaluator } from '../assemble/evaluate.ts';
import { branchBits, type Field, type Fixup, jumpBits, low32, plainFieldBits, putData } from '../assemble/fields.ts';
import { addressOf, offsetInSection } from '../assemble/section.ts';
import { type Reporter, SourceError } from '../diagnostics/reporter.ts';
import { hex } from '../image/hex.ts';
import { undefinedSymbol } from './undefined-symbol.ts';

export interface FixupContext {
  readonly evaluator: Evaluator;
  readonly reporter: Reporter;
  readonly globalPointer: number;
  readonly objects: readonly ObjectFile[];
}

function fieldBits(field: Field, value: bigint, { position, span, instruction }: Fixup, context: FixupContext): number {
  const target = low32(value) >>> 0;
  if ((field === 'label' || field === 'target') && target % 4) {
    context.reporter.warn(`the target, ${hex(target)}, is not a multiple of 4`, span, {
      hint: 'write .align 2 before its label',
    });
  }
  if (field === 'label') return branchBits(target, addressOf(position), span);
  if (field === 'target') return jumpBits(target, addressOf(position), span);
  if (field !== 'gprel') return plainFieldBits(field, value, span, instruction);
  const distance = (target - context.globalPointer) | 0;
  if (distance >= -0x8000 && distance <= 0x7fff) return plainFieldBits('simm16', BigInt(distance), span);
  throw new SourceError(`${hex(target)} is ${distance} bytes from _gp, too far for %gprel`, span, {
    hint: 'put it in .sdata or .sbss, or load its address with movia',
  });
}

/** Fills in one value. `image` starts with the fixup's section. */
export function applyFixup(fixup: Fixup, image: Uint8Array, context: FixupContext): void {
  const { position, field, span } = fixup;
  const gap = position.subsection.gaps[position.gaps];
  // A far branch was written whole when its section was.
  if (field === 'label' && gap?.rule.kind === 'branch' && gap.size && gap.position.offset === position.offset + 4)
    return;

  const value = context.evaluator.number(fixup.expression);
  if (value === undefined) {
    const error = undefinedSymbol(fixup, context.objects);
    if (error) throw error;
    return;
  }
  const offset = offsetInSection(position);
  if (typeof field === 'number') {
    putData(image, offset, field, value, span, context.reporter);
    return;
  }
  const bits = fieldBits(field, value, fixup, context);
  for (let i = 0; i < 4; i++) image[offset + i] |= bits >> (8 * i);
}
