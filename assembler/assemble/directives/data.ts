import type { Cursor } from '../../syntax/cursor.ts';
import { constant } from '../../syntax/expression.ts';
import { readString, wideIntegerValue } from '../../syntax/literals.ts';
import type { Span } from '../../syntax/source.ts';
import { leb128Bytes, putData } from '../fields.ts';
import { putValue } from '../section.ts';
import type { Expr } from '../symbols.ts';
import type { Directive, Directives, Unit } from '../unit.ts';

const FLOAT = /(?:0[fde](?=[-+.\d]))?[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|inf(?:inity)?|nan)/iy;
const LONG_NUMBER = /\d\w{16,}(?=\s*(?:,|$))/y;

function padData({ output, reporter }: Unit, size: number, span: Span): void {
  const label = output.lastLabel;
  output.pinLabels();
  if (size === 1 || !output.padsData) return;
  if (label && output.paddingTo(size)) {
    reporter.warn(`'${label.name}' points at the padding before this value, as in GNU as`, span, {
      hint: `write .align ${Math.log2(size)} before the label`,
    });
  }
  output.align(size, true, span);
}

const integers =
  (size: number, padded = true): Directive =>
  (unit, cursor, span) => {
    const { output, reporter } = unit;
    if (cursor.atEnd) return;
    padData(unit, padded ? size : 1, span);
    do {
      const start = cursor.mark();
      const missing = cursor.atEnd || cursor.peek() === ',';
      const wide = size > 8 ? wideIntegerValue(cursor.match(LONG_NUMBER) ?? '') : undefined;
      const expression: Expr = missing || wide !== undefined ? constant(wide ?? 0) : unit.expression(cursor);
      const item = cursor.span(start);
      if (missing) reporter.warn('a value is missing here, so 0 is stored', item);
      if (expression.kind !== 'number' || expression.value !== 0n) output.requireStorage(item);
      const { position } = output;
      output.reserve(size, item);
      if (expression.kind !== 'number') output.addFixup({ position, field: size, expression, span: item });
      else putData(output.current.bytes, position.offset, size, expression.value, item, reporter);
    } while (cursor.accept(','));
  };

function readFloat(cursor: Cursor, size: 4 | 8): Uint8Array {
  const text = cursor.match(FLOAT)?.replace(/^0[fde]/i, '');
  if (text === undefined) throw cursor.unexpected('a number, such as 1.5');
  const bytes = new Uint8Array(size);
  const value = Number(text.replace(/inf.*/i, 'Infinity'));
  new DataView(bytes.buffer)[size === 4 ? 'setFloat32' : 'setFloat64'](0, value, true);
  // GNU's NaN has every bit of its fraction set.
  if (Number.isNaN(value)) bytes.fill(0xff)[size - 1] = text.startsWith('-') ? 0xff : 0x7f;
  return bytes;
}

const floats =
  (size: 4 | 8): Directive =>
  ({ output }, cursor, span) => {
    do output.append(readFloat(cursor, size), span);
    while (cursor.accept(','));
  };

const strings =
  (terminator: string, characterSize = 1): Directive =>
  ({ output, reporter }, cursor, span) => {
    output.pinLabels();
    while (!cursor.atEnd) {
      let text = readString(cursor, reporter);
      while (cursor.peek() === '"') text += readString(cursor, reporter);
      if (text) output.requireStorage(span);
      const start = output.reserve((text + terminator).length * characterSize, span);
      for (let at = 0; at < text.length; at++) output.current.bytes[start + at * characterSize] = text.charCodeAt(at);
      if (!cursor.accept(',')) return;
    }
  };

const leb128 =
  (signed: boolean): Directive =>
  (unit, cursor, span) => {
    unit.output.pinLabels();
    do {
      const amount = unit.expression(cursor);
      if (amount.kind !== 'number') unit.output.current.addGap({ kind: 'leb128', amount, signed }, span);
      else unit.output.append(leb128Bytes(amount.value, signed), span);
    } while (cursor.accept(','));
  };

function skip(unit: Unit, cursor: Cursor, span: Span): void {
  unit.output.pinLabels();
  const amount = unit.expression(cursor);
  const fill = unit.optionalNumber(cursor, 0) & 0xff;
  if (amount.kind !== 'number') unit.output.current.addGap({ kind: 'skip', amount, fill }, span);
  else if (amount.value < 0n) unit.reporter.warn('the size is negative, so nothing is reserved', span);
  else unit.output.reserve(Number(amount.value), span, unit.output.current.section.kind === 'zeroed' ? 0 : fill);
}

function repeatValue({ output }: Unit, count: number, size: number, value: number, span: Span): void {
  output.pinLabels();
  const total = Math.max(0, count) * size;
  const start = output.reserve(total, span);
  if (!value || !total) return;
  output.requireStorage(span);
  const bytes = output.current.bytes.subarray(start, start + total);
  putValue(bytes, 0, Math.min(size, 4), value);
  for (let done = size; done < total; done *= 2) bytes.copyWithin(done, 0, done);
}

const block =
  (size: number): Directive =>
  (unit, cursor, span) =>
    repeatValue(unit, unit.number(cursor), size, unit.optionalNumber(cursor, 0), span);

function fill(unit: Unit, cursor: Cursor, span: Span): void {
  const count = unit.expression(cursor);
  const size = Math.max(0, Math.min(8, unit.optionalNumber(cursor, 1)));
  const value = unit.optionalNumber(cursor, 0);
  if (count.kind === 'number') {
    repeatValue(unit, Number(count.value), size, value, span);
    return;
  }
  const amount: Expr = { kind: 'binary', operator: '*', left: count, right: constant(size), span };
  const pattern = Array.from({ length: size }, (_, index) => (index < 4 ? (value >> (8 * index)) & 0xff : 0));
  unit.output.pinLabels();
  unit.output.current.addGap({ kind: 'skip', amount, fill: pattern }, span);
}

export const DATA_DIRECTIVES: Directives = {
  '.byte': integers(1),
  '.hword': integers(2),
  '.half': integers(2),
  '.short': integers(2),
  '.word': integers(4),
  '.long': integers(4),
  '.int': integers(4),
  '.quad': integers(8),
  '.dword': integers(8),
  '.octa': integers(16),
  '.dc': integers(2),
  '.dc.b': integers(1),
  '.dc.w': integers(2),
  '.dc.l': integers(4),
  '.dc.a': integers(4),
  '.16byte': integers(16, false),
  '.2byte': integers(2, false),
  '.4byte': integers(4, false),
  '.8byte': integers(8, false),
  '.float': floats(4),
  '.single': floats(4),
  '.double': floats(8),
  '.dc.s': floats(4),
  '.dc.d': floats(8),
  '.uleb128': leb128(false),
  '.sleb128': leb128(true),
  '.ascii': strings(''),
  '.asciz': strings('\0'),
  '.string': strings('\0'),
  '.string8': strings('\0'),
  '.string16': strings('\0', 2),
  '.string32': strings('\0', 4),
  '.string64': strings('\0', 8),
  '.skip': skip,
  '.space': skip,
  '.zero': skip,
  '.fill': fill,
  '.ds': block(2),
  '.ds.b': block(1),
  '.ds.w': block(2),
  '.ds.l': block(4),
  '.dcb': block(2),
  '.dcb.b': block(1),
  '.dcb.w': block(2),
  '.dcb.l': block(4),
  '.ds.s': block(4),
  '.ds.d': block(8),
};
