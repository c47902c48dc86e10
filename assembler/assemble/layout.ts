// Settles the size of every gap in a file, then writes each section's bytes.

import { FatalError, type Reporter, SourceError } from '../diagnostics/reporter.ts';
import { LIMITS } from '../limits.ts';
import { Evaluator, IN_LAYOUT } from './evaluate.ts';
import { farBranch, farBranchGrowth } from './far-branch.ts';
import { leb128Bytes } from './fields.ts';
import { fillPadding, imageTooLarge } from './output.ts';
import { alignUp, fixedAddress, type Gap, type InputSection, offsetInSection, putValue } from './section.ts';

const MIN_PASSES = 12;
const MAX_PASSES = 100;
const MAX_RESIZES = 3_000_000;

/** The size that a gap at `offset` needs if everything else stays where it is, or why it cannot have one. */
function wantedSize({ rule, position, span }: Gap, offset: number, evaluator: Evaluator): number | (() => SourceError) {
  const { section } = position.subsection;
  if (rule.kind === 'align') {
    const size = alignUp(offset, rule.boundary) - offset;
    return size > rule.limit ? 0 : size;
  }
  if (rule.kind === 'branch') {
    const target = evaluator.value(rule.target);
    return target?.base === section ? farBranchGrowth(rule.word, Number(target.number) - offset) : 0;
  }
  const amount = evaluator.value(rule.amount);
  if (!amount || (amount.base && (rule.kind !== 'org' || amount.base !== section))) {
    return () => new SourceError('this value must be a number, or a distance within one section of this file', span);
  }
  if (rule.kind === 'leb128') return leb128Bytes(amount.number, rule.signed).length;
  if (rule.kind === 'skip') return Math.max(0, Number(amount.number));
  if (amount.number >= offset) return Number(amount.number) - offset;
  return () =>
    new SourceError(`.org cannot go back: ${section.name} already holds ${offset} bytes`, span, {
      hint: '.org counts from the start of its section; raise the value, or move this part up',
    });
}

/** Works out where everything lies, given the gaps' sizes. */
function measure(section: InputSection, resize?: (gap: Gap) => void): void {
  let end = 0;
  for (const subsection of section.subsections) {
    subsection.start = end;
    let total = 0;
    for (const gap of subsection.gaps) {
      resize?.(gap);
      total += gap.size;
      gap.total = total;
    }
    end += subsection.length + total;
  }
  section.size =
    section.kind === 'code' && fixedAddress(section.name) === undefined ? alignUp(end, section.alignment) : end;
}

export function layOut(sections: readonly InputSection[], relaxes: boolean, reporter: Reporter): void {
  const evaluator = new Evaluator(IN_LAYOUT, reporter);
  let problems: (() => SourceError)[] = [];
  let moved: Gap | undefined;

  const resize = (gap: Gap): void => {
    const wanted = wantedSize(gap, offsetInSection(gap.position), evaluator);
    if (typeof wanted !== 'number') problems.push(wanted);
    const size = typeof wanted === 'number' ? wanted : 0;
    if (size !== gap.size) moved = gap;
    gap.size = size;
  };
  const isBranch = (gap: Gap): boolean => gap.rule.kind === 'branch';

  // Branches are sized against a finished layout: halfway through a pass, a near target can look far.
  for (const section of sections) measure(section);
  const gapCount = sections.flatMap((section) => section.subsections).reduce((sum, { gaps }) => sum + gaps.length, 0);
  const mostPasses = Math.max(MIN_PASSES, Math.min(MAX_PASSES, MAX_RESIZES / gapCount));
  for (let pass = 0; pass === 0 || moved; pass++) {
    if (pass >= mostPasses) throw new FatalError('this size depends on itself and never settles', moved?.span);
    moved = undefined;
    problems = [];
    for (const section of sections) measure(section, (gap) => isBranch(gap) || resize(gap));
    for (const section of relaxes ? sections : []) {
      for (const { gaps } of section.subsections) gaps.filter(isBranch).forEach(resize);
    }
  }
  for (const problem of problems) reporter.recover(problem());

  for (const section of sections.filter(({ size }) => size > LIMITS.imageBytes)) {
    const gaps = section.subsections.flatMap((subsection) => subsection.gaps);
    throw imageTooLarge(gaps.sort((a, b) => b.size - a.size)[0]?.span);
  }
}

/** Writes a laid-out section at the start of `image`. */
export function writeSection(section: InputSection, image: Uint8Array, reporter: Reporter): void {
  const evaluator = new Evaluator(IN_LAYOUT, reporter);
  for (const { bytes, length, start, gaps } of section.subsections) {
    let copied = 0;
    let at = start;
    const copyUpTo = (offset: number): void => {
      image.set(bytes.subarray(copied, offset), at);
      at += offset - copied;
      copied = offset;
    };
    for (const { rule, position, size } of gaps) {
      if (!size) continue;
      copyUpTo(position.offset);
      if (rule.kind === 'leb128') {
        image.set(leb128Bytes(evaluator.number(rule.amount) ?? 0n, rule.signed), at);
      } else if (rule.kind !== 'branch') {
        fillPadding(image, at, size, rule.fill);
      } else {
        const distance = Number(evaluator.value(rule.target)?.number) - at;
        for (const [i, word] of farBranch(rule.word, distance).entries()) putValue(image, at - 4 + 4 * i, 4, word);
      }
      at += size;
    }
    copyUpTo(length);
  }
}
