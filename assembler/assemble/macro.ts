import type { Cursor } from '../syntax/cursor.ts';
import type { Origin, Span } from '../syntax/source.ts';
import { type Statement, type Statements, skipQuoted } from '../syntax/statements.ts';
import { STATEMENT_COST } from './reader.ts';
import type { Unit } from './unit.ts';

export interface Parameter {
  readonly name: string;
  readonly fallback: string;
  readonly qualifier?: 'req' | 'vararg';
}

/** Statements cut up at their parameters. A number stands for the value with that index. */
export type Template = readonly { readonly statement: Statement; readonly parts: readonly (string | number)[] }[];

export interface Macro {
  readonly name: string;
  readonly parameters: readonly Parameter[];
  readonly body: Template;
  /** For the note under an error. */
  readonly description: string;
  readonly span: Span;
}

const WORD_CHARACTER = /[\w.$"'\\\x80-\xff]/;
const REFERENCE = /(\\(?:\(\)|@|[A-Za-z_.$][\w.$]*))/;
/** Most arguments are one word. */
const SIMPLE_ARGUMENT = /[-\w.$]+(?=\s*(?:,|$))/y;
const KEYWORD = /[A-Za-z_.$][\w.$]*\s*=(?!=)/y;

/** Reads one argument. A blank ends it only between two words, so `1 + 2` is one argument and `1 2` is two. */
export function readArgument(cursor: Cursor): string {
  const { text } = cursor;
  const start = cursor.mark();
  if (text[start] === '"') {
    cursor.position = skipQuoted(text, start);
    return text.slice(start + 1, cursor.position - 1);
  }
  const simple = cursor.match(SIMPLE_ARGUMENT);
  if (simple) return simple;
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

export function makeTemplate(body: readonly Statement[], names: readonly string[]): Template {
  const meanings = new Map<string, string | number>(names.map((name, index) => [`\\${name}`, index]));
  meanings.set('\\()', '');
  return body.map((statement) => ({
    statement,
    parts: statement.text.split(REFERENCE).map((part) => meanings.get(part) ?? part),
  }));
}

/** Reads the template once for each round, with that round's values. */
export function expand(
  unit: Unit,
  template: Template,
  rounds: number,
  valuesOf: (round: number) => readonly string[],
  origin: Origin,
): void {
  let round = 0;
  let index = 0;
  const statements: Statements = () => {
    if (index === template.length) [round, index] = [round + 1, 0];
    if (round >= rounds) return undefined;
    const { statement, parts } = template[index++];
    const { line, column } = statement;
    const values = valuesOf(round);
    let text = '';
    for (const part of parts) {
      const piece = typeof part === 'string' ? part : values[part];
      unit.reader.charge(piece.length || 1, origin.span);
      text += piece;
    }
    unit.reader.charge(STATEMENT_COST, origin.span);
    const shown = parts.length === 1 ? line.text : line.text.slice(0, column) + text;
    return { line: { file: line.file, number: line.number, text: shown, origin }, column, text };
  };
  if (!template.length) return;
  unit.reader.foresee(rounds * template.length * STATEMENT_COST, origin.span);
  unit.reader.open(statements, unit.conditions.length, origin);
}

const usage = ({ name, parameters }: Macro): string =>
  `write ${name} ${parameters.map((parameter) => parameter.name).join(', ')}`.trimEnd();

function readArguments(macro: Macro, cursor: Cursor, span: Span): string[] {
  const { name, parameters } = macro;
  const values = parameters.map(() => '');
  const hasKeywords = cursor.text.includes('=');
  for (let place = 0; !cursor.atEnd; place++) {
    const start = cursor.mark();
    const keyword = hasKeywords ? cursor.match(KEYWORD)?.slice(0, -1).trim() : undefined;
    const index = keyword ? parameters.findIndex((candidate) => candidate.name === keyword) : place;
    if (!parameters[index]) {
      cursor.rest();
      const problem = keyword ? `has no parameter '${keyword}'` : `takes at most ${parameters.length} arguments`;
      throw cursor.error(`the macro '${name}' ${problem}`, start, usage(macro));
    }
    values[index] = parameters[index].qualifier === 'vararg' ? cursor.rest() : readArgument(cursor);
    cursor.accept(',');
  }
  return parameters.map((parameter, index) => {
    if (values[index] || parameter.qualifier !== 'req') return values[index] || parameter.fallback;
    const start = span.start - cursor.statement.column;
    throw cursor.error(`the macro '${name}' needs a value for '${parameter.name}'`, start, usage(macro));
  });
}

export function callMacro(unit: Unit, macro: Macro, cursor: Cursor, span: Span): void {
  const values = readArguments(macro, cursor, span);
  values.push(String(unit.macroCalls++));
  unit.reader.charge(values.length, span);
  expand(unit, macro.body, 1, () => values, { kind: 'macro', description: macro.description, span });
}
