// Directives that say where the next bytes go.
import { SourceError } from '../../diagnostics/reporter.ts';
import type { Cursor } from '../../syntax/cursor.ts';
import { readString } from '../../syntax/literals.ts';
import type { Span } from '../../syntax/source.ts';
import { fixedAddress, InputSection } from '../section.ts';
import type { Directive, Directives, Unit } from '../unit.ts';

const MAX_ALIGN_POWER = 15;

function usualKind(name: string): InputSection['kind'] | undefined {
  if (/^\.(text(\.|$)|init$|fini$)/.test(name)) return 'code';
  if (/^\.rodata1?(\.|$)/.test(name)) return 'constants';
  if (/^\.(s?data|(pre)?init_array|fini_array)(\.|$)/.test(name)) return 'data';
  return /^\.s?bss(\.|$)/.test(name) ? 'zeroed' : undefined;
}

function flaggedKind(flags: string, type: string | undefined): InputSection['kind'] {
  if (!flags.includes('a')) return 'unloaded';
  if (type?.includes('nobits')) return 'zeroed';
  if (flags.includes('x')) return 'code';
  return flags.includes('w') ? 'data' : 'constants';
}

function enterNamed(unit: Unit, cursor: Cursor, span: Span): void {
  const { output, reporter } = unit;
  const name = cursor.peek() === '"' ? readString(cursor, reporter) : cursor.match(/[^\s,]+/y);
  if (!name) throw cursor.unexpected('a section name, such as .text');
  let hasMore = cursor.accept(',');
  const subsection = hasMore && /\d/.test(cursor.peek()) ? unit.number(cursor) : undefined;
  if (subsection !== undefined) hasMore = cursor.accept(',');
  if (hasMore && cursor.peek() !== '"')
    throw cursor.unexpected('flags in double quotes', `write .section ${name}, "ax"`);
  const flags = hasMore ? readString(cursor, reporter) : '';
  const [type, itemSize] = cursor.accept(',') ? cursor.rest().split(',') : [];
  const usual = flags && fixedAddress(name) !== undefined ? undefined : usualKind(name);
  let kind = output.sections.get(name)?.kind ?? usual ?? flaggedKind(flags, type);
  if (kind === 'unloaded' && !output.sections.has(name) && !/^\.(debug|comment|note|stab)/.test(name)) {
    const vector = name === '.reset' || name === '.exceptions';
    reporter.warn(
      `${name} has no "a" flag, so ${vector ? 'GNU ld would leave it' : 'it is left'} out of the image`,
      span,
      {
        hint: `write .section ${name}, "ax" for code, or "aw" for data`,
      },
    );
    if (vector) kind = 'code';
  }
  const section = output.section(name, kind, span);
  if (flags.includes('M') && /^\s*(?:[1248]|16)\s*$/.test(itemSize)) {
    section.merging ??= { size: Number(itemSize), strings: flags.includes('S'), labels: [] };
  }
  if (flags.includes('w') && flags.includes('x') && !usual) section.writableCode = true;
  output.enter(output.subsection(section, subsection ?? 0, span));
}

const enterUsual =
  (name: string, nios2Specific: boolean): Directive =>
  (unit, cursor, span) => {
    const { output } = unit;
    const number = cursor.atEnd ? 0 : unit.number(cursor);
    const subsection = output.subsection(output.section(name, usualKind(name) ?? 'data', span), number, span);
    if (!nios2Specific) {
      output.enter(subsection);
      return;
    }
    // GNU's Nios II versions of .text and .data leave .previous as it was.
    output.current = subsection;
    output.forgetAlignment();
  };

function readPower(unit: Unit, cursor: Cursor): number {
  const start = cursor.mark();
  const power = unit.number(cursor);
  if (power >= 0 && power <= MAX_ALIGN_POWER) return power;
  const problem = `the alignment is a power of two from 0 to ${MAX_ALIGN_POWER}`;
  throw cursor.error(problem, start, '.align 2 gives a multiple of 4; .balign takes a number of bytes');
}

function align(unit: Unit, cursor: Cursor, span: Span): void {
  const { output } = unit;
  const power = readPower(unit, cursor);
  const hasFill = cursor.peek() === ',';
  unit.optionalNumber(cursor, 0); // GNU as reads the fill, and never uses it.
  if (!hasFill && output.current.section.kind !== 'code') output.pinLabels();
  output.padsData = power > 0;
  if (power) output.align(2 ** power, !hasFill, span);
}

const padTo =
  (readAlignment: (unit: Unit, cursor: Cursor) => number, fillSize: number): Directive =>
  (unit, cursor, span) => {
    const boundary = readAlignment(unit, cursor);
    const value = unit.optionalNumber(cursor, 0);
    const fill = Array.from({ length: fillSize }, (_, index) => (value >> (8 * index)) & 0xff);
    unit.output.pad(boundary, fillSize > 1 ? fill : fill[0], span, unit.optionalNumber(cursor, 0) || boundary);
  };

const readPowerAsBoundary = (unit: Unit, cursor: Cursor): number => 2 ** readPower(unit, cursor);

/** Labels after .struct are plain numbers, such as the offsets of a record's fields. */
const structure: Directive = (unit, cursor, span) => {
  const section = new InputSection('.struct', 'zeroed', span);
  section.address = cursor.atEnd ? 0 : unit.number(cursor);
  section.isAbsolute = true;
  unit.output.enter(section.subsection(0));
};

const section: Directive = (unit, cursor, span) => {
  enterNamed(unit, cursor, span);
  unit.output.forgetAlignment();
};

export function readBoundary(unit: Unit, cursor: Cursor): number {
  const start = cursor.mark();
  const boundary = unit.number(cursor) || 1;
  if (boundary > 0 && boundary <= 2 ** 30 && !(boundary & (boundary - 1))) return boundary;
  throw cursor.error('the alignment must be a power of two, such as 4 or 16', start);
}

export function org(unit: Unit, cursor: Cursor, span: Span): void {
  const amount = unit.expression(cursor);
  unit.output.current.addGap({ kind: 'org', amount, fill: unit.optionalNumber(cursor, 0) & 0xff }, span);
}

export const PLACEMENT_DIRECTIVES: Directives = {
  '.text': enterUsual('.text', true),
  '.data': enterUsual('.data', true),
  '.bss': enterUsual('.bss', false),
  '.sdata': enterUsual('.sdata', false),
  '.section': section,
  '.sect': section,
  '.struct': structure,
  '.offset': structure,
  '.subsection': (unit, cursor, span) => {
    const { output } = unit;
    output.enter(output.subsection(output.current.section, unit.number(cursor), span));
  },
  '.pushsection': (unit, cursor, span) => {
    const { current, previous, pushed } = unit.output;
    pushed.push({ current, previous });
    enterNamed(unit, cursor, span);
  },
  '.popsection': ({ output }, _, span) => {
    const saved = output.pushed.pop();
    if (!saved) throw new SourceError('there is no .pushsection for this .popsection', span);
    output.current = saved.current;
    output.previous = saved.previous;
  },
  '.previous': ({ output }) => output.enter(output.previous ?? output.current),
  '.align': align,
  '.balign': padTo(readBoundary, 1),
  '.balignw': padTo(readBoundary, 2),
  '.balignl': padTo(readBoundary, 4),
  '.p2align': padTo(readPowerAsBoundary, 1),
  '.p2alignw': padTo(readPowerAsBoundary, 2),
  '.p2alignl': padTo(readPowerAsBoundary, 4),
  '.org': org,
};
