import type { Cursor } from '../../syntax/cursor.ts';
import { constant } from '../../syntax/expression.ts';
import { readString } from '../../syntax/literals.ts';
import type { Span } from '../../syntax/source.ts';
import { putData } from '../fields.ts';
import { putValue } from '../section.ts';
import type { Expr } from '../symbols.ts';
import type { Directive, Directives, Unit } from '../unit.ts';

const FLOAT = /(?:0[fFdD])?[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?/y;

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
      const expression: Expr = missing ? constant(0) : unit.expression(cursor);
      const item = cursor.span(start);
      if (missing) reporter.warn('a value is missing here, so 0 is stored', item);
      if (expression.kind !== 'number' || expression.value !== 0n) output.requireStorage(item);
      const { position } = output;
      output.reserve(size, item);
      if (expression.kind !== 'number') output.fixups.push({ position, field: size, expression, span: item });
      else putData(output.current.bytes, position.offset, size, expression.value, item, reporter);
    } while (cursor.accept(','));
  };

const floats =
  (size: 4 | 8): Directive =>
  ({ output }, cursor, span) => {
    output.pinLabels();
    do {
      const text = cursor.match(FLOAT);
      if (text === undefined) throw cursor.unexpected('a number, such as 1.5');
      const view = new DataView(new ArrayBuffer(size));
      view[size === 4 ? 'setFloat32' : 'setFloat64'](0, Number(text.replace(/^0[fd]/i, '')), true);
      output.append(new Uint8Array(view.buffer), span);
    } while (cursor.accept(','));
  };

const strings =
  (terminator: string): Directive =>
  ({ output, reporter }, cursor, span) => {
    output.pinLabels();
    do {
      let text = readString(cursor, reporter);
      while (cursor.peek() === '"') text += readString(cursor, reporter);
      output.append(
        Uint8Array.from(text + terminator, (char) => char.charCodeAt(0)),
        span,
      );
    } while (cursor.accept(','));
  };

function skip(unit: Unit, cursor: Cursor, span: Span): void {
  unit.output.pinLabels();
  const amount = unit.expression(cursor);
  const fill = unit.optionalNumber(cursor, 0) & 0xff;
  if (amount.kind !== 'number') unit.output.current.addGap({ kind: 'skip', amount, fill }, span);
  else if (amount.value < 0n) unit.reporter.warn('the size is negative, so nothing is reserved', span);
  else unit.output.reserve(Number(amount.value), span, fill);
}

function fill(unit: Unit, cursor: Cursor, span: Span): void {
  const { output } = unit;
  output.pinLabels();
  const count = Math.max(0, unit.number(cursor));
  const size = Math.max(0, Math.min(8, unit.optionalNumber(cursor, 1)));
  const value = unit.optionalNumber(cursor, 0);
  const start = output.reserve(count * size, span);
  if (!value) return;
  output.requireStorage(span);
  for (let at = start; at < start + count * size; at += size) {
    putValue(output.current.bytes, at, Math.min(size, 4), value);
  }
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
  '.2byte': integers(2, false),
  '.4byte': integers(4, false),
  '.8byte': integers(8, false),
  '.float': floats(4),
  '.single': floats(4),
  '.double': floats(8),
  '.ascii': strings(''),
  '.asciz': strings('\0'),
  '.string': strings('\0'),
  '.skip': skip,
  '.space': skip,
  '.zero': skip,
  '.fill': fill,
};
