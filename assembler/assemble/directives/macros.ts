import { SourceError } from '../../diagnostics/reporter.ts';
import type { Cursor } from '../../syntax/cursor.ts';
import type { Origin, Span } from '../../syntax/source.ts';
import type { Statement } from '../../syntax/statements.ts';
import { type Parameter, readArgument, substitute } from '../macro.ts';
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
  macros.set(name.toLowerCase(), { name, parameters, body, span });
}

interface Rounds {
  readonly count: number;
  values(round: number): ReadonlyMap<string, string>;
}

const repeat =
  (readRounds: (unit: Unit, cursor: Cursor) => Rounds): Directive =>
  (unit, cursor, span) => {
    const body = unit.reader.block(['.rept', '.irp', '.irpc'], '.endr', span);
    const { count, values } = readRounds(unit, cursor);
    const origin: Origin = { kind: 'repeat', description: 'in this repeated block', span };
    function* rounds(): Generator<Statement> {
      for (let round = 0; round < count; round++) yield* substitute(unit, body, values(round), origin);
    }
    if (body.length) unit.reader.open(rounds(), unit.conditions.length, origin);
  };

const forEach = (readItems: (cursor: Cursor) => string[]): Directive =>
  repeat((_, cursor) => {
    const name = cursor.expectName('a parameter name');
    cursor.accept(',');
    const items = readItems(cursor);
    return { count: items.length || 1, values: (round) => new Map([[name, items[round] ?? '']]) };
  });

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
  '.rept': repeat((unit, cursor) => ({ count: unit.number(cursor), values: () => new Map() })),
  '.irp': forEach(readList),
  '.irpc': forEach((cursor) => [...cursor.rest().replace(/^"(.*)"$/, '$1')]),
  '.endr': stray('.rept, .irp or .irpc'),
};
