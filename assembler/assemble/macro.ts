import type { Cursor } from '../syntax/cursor.ts';
import type { Origin, Span } from '../syntax/source.ts';
import { type Statement, skipQuoted } from '../syntax/statements.ts';
import type { Unit } from './unit.ts';

export interface Parameter {
  readonly name: string;
  readonly fallback: string;
  readonly qualifier?: 'req' | 'vararg';
}

export interface Macro {
  readonly name: string;
  readonly parameters: readonly Parameter[];
  readonly body: readonly Statement[];
  readonly span: Span;
}

const WORD_CHARACTER = /[\w.$"'\\\x80-\xff]/;
const KEYWORD = /[A-Za-z_.$][\w.$]*\s*=(?!=)/y;

/** Reads one argument. A blank ends it only between two words, so `1 + 2` is one argument and `1 2` is two. */
export function readArgument(cursor: Cursor): string {
  const { text } = cursor;
  const start = cursor.mark();
  if (text[start] === '"') {
    cursor.position = skipQuoted(text, start);
    return text.slice(start + 1, cursor.position - 1);
  }
  let argument = '';
  let depth = 0;
  while (cursor.position < text.length) {
    const at = cursor.position;
    const char = text[at];
    if (char === ',' && depth <= 0) break;
    if (char === ' ' || char === '\t') {
      const apart = WORD_CHARACTER.test(text[at - 1]) && WORD_CHARACTER.test(cursor.peek());
      cursor.mark();
      if (apart && depth <= 0) break;
      if (apart) argument += ' ';
      continue;
    }
    if (char === '(') depth++;
    if (char === ')') depth--;
    cursor.position = char === '"' || char === "'" ? skipQuoted(text, at) : at + 1;
    argument += text.slice(at, cursor.position);
  }
  return argument;
}

/** The body with each `\name` replaced. */
export function* substitute(
  unit: Unit,
  body: readonly Statement[],
  values: ReadonlyMap<string, string>,
  origin: Origin,
): Generator<Statement> {
  const replace = (whole: string, name: string): string => {
    const value = name === '()' ? '' : (values.get(name) ?? whole);
    unit.reader.charge(0, value.length, origin.span);
    return value;
  };
  for (const { line, column, text } of body) {
    unit.reader.charge(1, text.length, origin.span);
    const expanded = text.replace(/\\(\(\)|@|[A-Za-z_.$][\w.$]*)/g, replace);
    const shown = expanded === text ? line.text : line.text.slice(0, column) + expanded;
    yield { line: { file: line.file, number: line.number, text: shown, origin }, column, text: expanded };
  }
}

function readArguments({ name, parameters }: Macro, cursor: Cursor, span: Span): Map<string, string> {
  const usage = `write ${name} ${parameters.map((parameter) => parameter.name).join(', ')}`.trimEnd();
  const values = new Map<string, string>();
  for (let index = 0; !cursor.atEnd; index++) {
    const start = cursor.mark();
    const keyword = cursor.match(KEYWORD)?.slice(0, -1).trim();
    const parameter = keyword ? parameters.find((candidate) => candidate.name === keyword) : parameters[index];
    if (!parameter) {
      cursor.rest();
      const problem = keyword ? `has no parameter '${keyword}'` : `takes at most ${parameters.length} arguments`;
      throw cursor.error(`the macro '${name}' ${problem}`, start, usage);
    }
    values.set(parameter.name, parameter.qualifier === 'vararg' ? cursor.rest() : readArgument(cursor));
    cursor.accept(',');
  }
  for (const parameter of parameters) {
    if (values.get(parameter.name)) continue;
    if (parameter.qualifier === 'req') {
      const start = span.start - cursor.statement.column;
      throw cursor.error(`the macro '${name}' needs a value for '${parameter.name}'`, start, usage);
    }
    values.set(parameter.name, parameter.fallback);
  }
  return values;
}

export function callMacro(unit: Unit, macro: Macro, cursor: Cursor, span: Span): void {
  const values = readArguments(macro, cursor, span).set('@', String(unit.macroCalls++));
  const origin: Origin = { kind: 'macro', description: `in the macro '${macro.name}', called here`, span };
  unit.reader.open(substitute(unit, macro.body, values, origin), unit.conditions.length, origin);
}
