// Directives that read other files, stop reading, or speak to the user.
import { SourceError } from '../../diagnostics/reporter.ts';
import type { Cursor } from '../../syntax/cursor.ts';
import { readRawString, readString } from '../../syntax/literals.ts';
import { contentBytes, readable, type SourceFile } from '../../syntax/source.ts';
import type { Directives, Unit } from '../unit.ts';

function findNamedFile(unit: Unit, cursor: Cursor): SourceFile {
  const start = cursor.mark();
  const name = readable(readRawString(cursor));
  const found = unit.findFile(name, cursor.statement.line.file);
  if ('path' in found) return found;
  const tried = found.tried.length ? `tried ${found.tried.join(', ')}; ` : '';
  throw cursor.error(`cannot find '${name}'`, start, `${tried}add its folder with -I`);
}

export const FILE_DIRECTIVES: Directives = {
  '.include': (unit, cursor, span) => {
    unit.open(findNamedFile(unit, cursor), { kind: 'include', description: 'included from here', span });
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
  '.end': ({ reader }, cursor) => {
    cursor.rest();
    reader.stop();
  },
  '.error': ({ reporter }, cursor, span) => reporter.error(readString(cursor, reporter), span),
  '.warning': ({ reporter }, cursor, span) => reporter.warn(readString(cursor, reporter), span),
};
