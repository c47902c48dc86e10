// Directives that say where the next bytes go.
import { SourceError } from '../../diagnostics/reporter.ts';
import type { Cursor } from '../../syntax/cursor.ts';
import { readString } from '../../syntax/literals.ts';
import type { Span } from '../../syntax/source.ts';
import type { InputSection } from '../section.ts';
import type { Directive, Directives, Unit } from '../unit.ts';

const MAX_ALIGN_POWER = 15;

function usualKind(name: string): InputSection['kind'] | undefined {
  if (/^\.(text(\.|$)|init$|fini$)/.test(name)) return 'code';
  if (/^\.rodata(\.|$)/.test(name)) return 'constants';
  if (/^\.s?data(\.|$)/.test(name)) return 'data';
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
  const flags = cursor.accept(',') ? readString(cursor, reporter) : '';
  const type = cursor.accept(',') ? cursor.rest() : undefined;
  let kind = output.sections.get(name)?.kind ?? usualKind(name) ?? flaggedKind(flags, type);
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
  output.enter(output.section(name, kind, span).subsection(0));
}

const enterUsual =
  (name: string, nios2Specific: boolean): Directive =>
  (unit, cursor, span) => {
    const { output } = unit;
    const number = cursor.atEnd ? 0 : unit.number(cursor);
    const subsection = output.section(name, usualKind(name) ?? 'data', span).subsection(number);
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

function padTo(boundary: number, unit: Unit, cursor: Cursor, span: Span): void {
  const fill = unit.optionalNumber(cursor, 0) & 0xff;
  unit.output.pad(boundary, fill, span, unit.optionalNumber(cursor, 0) || boundary);
}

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
  '.section': (unit, cursor, span) => {
    enterNamed(unit, cursor, span);
    unit.output.forgetAlignment();
  },
  '.subsection': (unit, cursor) => unit.output.enter(unit.output.current.section.subsection(unit.number(cursor))),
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
  '.balign': (unit, cursor, span) => padTo(readBoundary(unit, cursor), unit, cursor, span),
  '.p2align': (unit, cursor, span) => padTo(2 ** readPower(unit, cursor), unit, cursor, span),
  '.org': org,
};
