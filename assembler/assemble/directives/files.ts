// Directives that read other files, stop reading, or speak to the user.

import { FatalError, SourceError } from '../../diagnostics/reporter.ts';
import type { Cursor } from '../../syntax/cursor.ts';
import { readRawString, readString } from '../../syntax/literals.ts';
import { contentBytes, readable, type SourceFile } from '../../syntax/source.ts';
import type { Directives, Unit } from '../unit.ts';
import { NIOS_MACROS } from '../vendor-macros.ts';

function findNamedFile(unit: Unit, cursor: Cursor): SourceFile {
  const start = cursor.mark();
  const name = readable(readRawString(cursor));
  const found = unit.find(name, cursor.statement.line.file, cursor.span(start));
  if ('path' in found) return found;
  if (/(^|[\\/])nios_macros\.s$/i.test(name)) return NIOS_MACROS;
  const tried = found.tried.length ? `tried ${found.tried.join(', ')}; ` : '';
  throw cursor.error(`cannot find '${name}'`, start, `${tried}add its folder with -I`);
}

const FIRST_MILD_FAILURE = 500;

const readMessage = ({ reporter }: Unit, cursor: Cursor, directive: string): string =>
  cursor.atEnd ? `${directive} was reached` : readString(cursor, reporter);

export const FILE_DIRECTIVES: Directives = {
  '.include': (unit, cursor, span) => {
    const { isComplete } = unit;
    unit.isComplete = false;
    unit.open(findNamedFile(unit, cursor), { kind: 'include', description: 'included from here', span });
    unit.isComplete = isComplete;
  },
  '.incbin': (unit, cursor, span) => {
    const bytes = contentBytes(findNamedFile(unit, cursor));
    const skip = unit.optionalNumber(cursor, 0);
    const count = unit.optionalNumber(cursor, 0) || bytes.length - skip;
    if (skip < 0 || count < 0 || skip + count > bytes.length) {
      throw new SourceError(`that range is outside the file, which has ${bytes.length} bytes`, span);
    }
    unit.output.pinLabels();
    unit.output.append(bytes.subarray(skip, skip + count), span);
  },
  '.end': (unit, cursor, span) => {
    cursor.rest();
    unit.end = span;
    unit.reader.stop();
  },
  '.err': ({ reporter }, _, span) => reporter.error('.err was reached', span),
  '.error': (unit, cursor, span) => unit.reporter.error(readMessage(unit, cursor, '.error'), span),
  '.warning': (unit, cursor, span) => unit.reporter.warn(readMessage(unit, cursor, '.warning'), span),
  '.print': (unit, cursor, span) => unit.reporter.warn(readMessage(unit, cursor, '.print'), span),
  '.fail': (unit, cursor, span) => {
    const code = unit.number(cursor);
    unit.reporter[code >= FIRST_MILD_FAILURE ? 'warn' : 'error'](`.fail ${code} was reached`, span);
  },
  '.abort': (_unit, _cursor, span) => {
    throw new FatalError('.abort was reached', span);
  },
};
