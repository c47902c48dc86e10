import { SourceError } from '../diagnostics/reporter.ts';
import type { Span } from './source.ts';
import type { Statement } from './statements.ts';

const NAME = /[A-Za-z_.$\x80-\xff][\w.$\x80-\xff]*/y;

const isBlank = (code: number): boolean => code === 32 || code === 9 || code === 13 || code === 12;

/** Reads one statement from left to right. Blanks between tokens are skipped. */
export class Cursor {
  readonly text: string;
  position = 0;

  constructor(readonly statement: Statement) {
    this.text = statement.text;
  }

  /** Moves to the next token and returns its position. */
  mark(): number {
    while (isBlank(this.text.charCodeAt(this.position))) this.position++;
    return this.position;
  }

  /** The next character, or '' at the end. */
  peek(): string {
    return this.text.charAt(this.mark());
  }

  get atEnd(): boolean {
    return this.mark() >= this.text.length;
  }

  accept(token: string): boolean {
    if (!this.text.startsWith(token, this.mark())) return false;
    this.position += token.length;
    return true;
  }

  expect(token: string, hint?: string): void {
    if (!this.accept(token)) throw this.unexpected(`'${token}'`, hint);
  }

  /** Takes what a sticky pattern matches next. */
  match(pattern: RegExp): string | undefined {
    const start = this.mark();
    pattern.lastIndex = start;
    if (!pattern.test(this.text)) return undefined;
    this.position = pattern.lastIndex;
    return this.text.slice(start, this.position);
  }

  name(): string | undefined {
    return this.match(NAME);
  }

  expectName(what: string): string {
    const name = this.name();
    if (name === undefined) throw this.unexpected(what);
    return name;
  }

  /** Takes all that is left, without the blanks around it. */
  rest(): string {
    const rest = this.text.slice(this.mark()).trimEnd();
    this.position = this.text.length;
    return rest;
  }

  expectEnd(hint?: string): void {
    if (!this.atEnd) throw this.unexpected('the end of the line', hint);
  }

  /** From `start` to the last token taken. */
  span(start: number): Span {
    let end = this.position;
    while (end > start && isBlank(this.text.charCodeAt(end - 1))) end--;
    const { line, column } = this.statement;
    return { line, start: column + start, end: column + end };
  }

  error(message: string, start: number, hint?: string): SourceError {
    return new SourceError(message, this.span(start), { hint });
  }

  unexpected(wanted: string, hint?: string): SourceError {
    const start = this.mark();
    const found = this.match(/[\w.$\x80-\xff]+|./sy);
    const problem = found === undefined ? 'but the line ends here' : `but found '${found}'`;
    return this.error(`expected ${wanted}, ${problem}`, start, hint);
  }
}
