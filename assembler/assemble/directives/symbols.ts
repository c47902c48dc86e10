import type { Cursor } from '../../syntax/cursor.ts';
import type { Span } from '../../syntax/source.ts';
import type { AsmSymbol } from '../symbols.ts';
import type { Directive, Directives, Unit } from '../unit.ts';
import { org, readBoundary } from './placement.ts';

/** Gives `name` the value at the cursor. Assigning to `.` is .org. */
export function assign(unit: Unit, name: string, cursor: Cursor, span: Span, fixed = false): void {
  if (name === '.') org(unit, cursor, span);
  else unit.symbols.define(name, { kind: 'value', expression: unit.expression(cursor), fixed }, span);
}

function readNameAndComma(cursor: Cursor): [name: string, span: Span] {
  const start = cursor.mark();
  const name = cursor.expectName('a symbol name');
  const span = cursor.span(start);
  if (!cursor.accept(',')) throw cursor.unexpected("','", `put a comma after ${name}`);
  return [name, span];
}

const equate =
  (fixed: boolean): Directive =>
  (unit, cursor) => {
    const [name, span] = readNameAndComma(cursor);
    assign(unit, name, cursor, span, fixed);
  };

function set(unit: Unit, cursor: Cursor, span: Span): void {
  const start = cursor.mark();
  const option = cursor.match(/(?:(?:no)?(?:at|break)|norelax|relaxsection|relaxall)(?=\s*$)/y);
  if (!option) equate(false)(unit, cursor, span);
  else if (option === 'relaxall') {
    throw cursor.error('relaxall is not supported', start, 'far branches within a section are relaxed by default');
  } else if (option.includes('relax')) unit.relaxes = option === 'relaxsection';
  else if (option.endsWith('at')) unit.ownsAt = option === 'at';
  else unit.guardsBreakRegisters = option === 'break';
}

/** Gives `name` an expression that is worked out anew at each use. */
export function assignLazily(unit: Unit, name: string, cursor: Cursor, span: Span): void {
  const { statement, position } = cursor;
  assign(unit, name, cursor, span, true);
  unit.lazySymbols.set(name, { statement, position });
}

const bind =
  (binding: AsmSymbol['binding']): Directive =>
  ({ symbols }, cursor) => {
    do {
      const symbol = symbols.get(cursor.expectName('a symbol name'));
      if (symbol.binding !== 'weak') symbol.binding = binding;
    } while (cursor.accept(',') && !cursor.atEnd);
  };

function readSize(unit: Unit, cursor: Cursor): number {
  const start = cursor.mark();
  const size = unit.number(cursor);
  if (size < 0) throw cursor.error('a size cannot be negative', start);
  return size;
}

/** Reserves zeroed room after all that the file puts in .bss itself. */
function reserveLocal({ output, symbols }: Unit, name: string, size: number, alignment: number, span: Span): void {
  const { current } = output;
  output.current = output.section('.bss', 'zeroed', span).subsection(1);
  try {
    output.pad(alignment, 0, span);
    symbols.define(name, { kind: 'label', position: output.position }, span).type = 'object';
    output.reserve(size, span);
  } finally {
    output.current = current;
  }
}

function localCommon(unit: Unit, cursor: Cursor): void {
  const [name, span] = readNameAndComma(cursor);
  const size = readSize(unit, cursor);
  reserveLocal(unit, name, size, Math.min(8, 2 ** Math.floor(Math.log2(size || 1))), span);
}

function common(unit: Unit, cursor: Cursor): void {
  const [name, span] = readNameAndComma(cursor);
  const size = readSize(unit, cursor);
  const given = cursor.accept(',') ? readBoundary(unit, cursor) : undefined;
  if (unit.symbols.find(name)?.binding === 'local') {
    reserveLocal(unit, name, size, given ?? 1, span);
    return;
  }
  const alignment = given ?? Math.min(16, 2 ** Math.ceil(Math.log2(size || 1)));
  if (unit.symbols.find(name)?.definition?.kind === 'common') return;
  const symbol = unit.symbols.define(name, { kind: 'common', size, alignment }, span);
  symbol.binding = 'global';
  symbol.type = 'object';
}

export const SYMBOL_DIRECTIVES: Directives = {
  '.equ': equate(false),
  '.equiv': equate(true),
  '.eqv': (unit, cursor) => {
    const [name, span] = readNameAndComma(cursor);
    assignLazily(unit, name, cursor, span);
  },
  '.weakref': (unit, cursor) => {
    const [name, span] = readNameAndComma(cursor);
    const symbol = unit.symbols.get(cursor.expectName('a symbol name'));
    symbol.isOptional = true;
    unit.symbols.define(name, { kind: 'value', expression: { kind: 'symbol', symbol, span }, fixed: true }, span);
  },
  '.set': set,
  '.global': bind('global'),
  '.globl': bind('global'),
  '.weak': bind('weak'),
  '.local': bind('local'),
  '.comm': common,
  '.common': common,
  '.lcomm': localCommon,
  '.type': ({ symbols }, cursor) => {
    const symbol = symbols.get(cursor.expectName('a symbol name'));
    const type = cursor.rest();
    if (/func/i.test(type)) symbol.type = 'function';
    if (/object/i.test(type)) symbol.type = 'object';
  },
  '.size': (unit, cursor) => {
    const [name] = readNameAndComma(cursor);
    unit.symbols.get(name).size = unit.expression(cursor);
  },
};
