import { SourceError } from '../../diagnostics/reporter.ts';
import type { Cursor } from '../../syntax/cursor.ts';
import type { Span } from '../../syntax/source.ts';
import { expand, makeTemplate, type Parameter, readArgument } from '../macro.ts';
import type { Directive, Directives, Unit } from '../unit.ts';

function readParameter(cursor: Cursor): Parameter {
  const name = cursor.expectName('a parameter name');
  let qualifier: Parameter['qualifier'];
  if (cursor.accept(':')) {
    qualifier = cursor.match(/req|vararg/y) as Parameter['qualifier'];
    if (!qualifier) throw cursor.unexpected('req or vararg');
  }
  return { name, qualifier, fallback: cursor.accept('=') ? readArgument(cursor) : '' };
}

function defineMacro({ reader, macros }: Unit, cursor: Cursor, span: Span): void {
  const body = reader.block(['.macro'], '.endm', span);
  const name = cursor.expectName('a name for the macro');
  const parameters: Parameter[] = [];
  for (cursor.accept(','); !cursor.atEnd; cursor.accept(',')) parameters.push(readParameter(cursor));
  const earlier = macros.get(name.toLowerCase());
  if (earlier) {
    throw new SourceError(`the macro '${name}' is already defined`, span, {
      hint: `rename it, or write .purgem ${name} first`,
      related: { message: 'it was first defined here', span: earlier.span },
    });
  }
  const template = makeTemplate(body, [...parameters.map((parameter) => parameter.name), '@']);
  const description = `in the macro '${name}', called here`;
  macros.set(name.toLowerCase(), { name, parameters, body: template, description, span });
}

const REPEATS = ['.rept', '.rep', '.irp', '.irep', '.irpc', '.irepc'];
const IN_REPEAT = { kind: 'repeat', description: 'in this repeated block' } as const;

const repeat: Directive = (unit, cursor, span) => {
  const body = unit.reader.block(REPEATS, '.endr', span);
  const template = body.map((statement) => ({ statement, parts: [statement.text] }));
  expand(unit, template, unit.number(cursor), () => [], { ...IN_REPEAT, span });
};

const forEach =
  (readItems: (cursor: Cursor) => string[]): Directive =>
  (unit, cursor, span) => {
    const body = unit.reader.block(REPEATS, '.endr', span);
    const template = makeTemplate(body, [cursor.expectName('a parameter name')]);
    cursor.accept(',');
    const items = readItems(cursor);
    expand(unit, template, items.length || 1, (round) => [items[round] ?? ''], { ...IN_REPEAT, span });
  };

const forEachCharacter = forEach((cursor) => [...cursor.rest().replace(/^"(.*)"$/, '$1')]);

function readList(cursor: Cursor): string[] {
  const items: string[] = [];
  for (; !cursor.atEnd; cursor.accept(',')) items.push(readArgument(cursor));
  return items;
}

const stray =
  (opener: string): Directive =>
  (_unit, _cursor, span) => {
    throw new SourceError(`there is no ${opener} before this`, span);
  };

export const MACRO_DIRECTIVES: Directives = {
  '.macro': defineMacro,
  '.endm': stray('.macro'),
  '.exitm': ({ reader, conditions }, _, span) => {
    const open = reader.leaveMacro();
    if (open === undefined) throw new SourceError('.exitm is outside any macro', span);
    conditions.splice(open);
  },
  '.purgem': ({ macros }, cursor) => void macros.delete(cursor.expectName('a macro name').toLowerCase()),
  '.altmacro': (_unit, _cursor, span) => {
    throw new SourceError('.altmacro is not supported', span, {
      hint: 'write parameters as \\name, and \\@ for LOCAL',
    });
  },
  '.rept': repeat,
  '.rep': repeat,
  '.irp': forEach(readList),
  '.irep': forEach(readList),
  '.irpc': forEachCharacter,
  '.irepc': forEachCharacter,
  '.endr': stray('.rept, .irp or .irpc'),
};
