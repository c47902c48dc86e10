import { SourceError } from '../diagnostics/reporter.ts';
import type { Span } from './source.ts';
import type { Statement } from './statements.ts';

const NAME_CHARACTERS = Uint8Array.from({ length: 256 }, (_, code) =>
  Number(/[\w.$\x80-\xff]/.test(String.fromCharCode(code))),
);

export const isDigit = (code: number): boolean => code >= 48 && code <= 57;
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
    const { text } = this;
    let at = this.position;
    while (at < text.length && isBlank(text.charCodeAt(at))) at++;
    this.position = at;
    return at;
  }

  /** The next character, or '' at the end. */
  peek(): string {
    return this.mark() < this.text.length ? this.text[this.position] : '';
  }

  /** The code of the next character, or 0 at the end. */
  peekCode(): number {
    return this.mark() < this.text.length ? this.text.charCodeAt(this.position) : 0;
  }

  get atEnd(): boolean {
    return this.mark() >= this.text.length;
  }

  accept(char: string): boolean {
    if (this.peekCode() !== char.charCodeAt(0)) return false;
    this.position++;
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

  /** Takes a name or a number. */
  word(): string | undefined {
    const { text } = this;
    const start = this.mark();
    let end = start;
    while (end < text.length && NAME_CHARACTERS[text.charCodeAt(end)]) end++;
    this.position = end;
    return end > start ? text.slice(start, end) : undefined;
  }

  /** Takes a word of up to nine decimal digits with no leading zero, after a `prefix` letter if one is given. */
  decimal(prefix?: number): number | undefined {
    const { text } = this;
    if (prefix !== undefined && this.peekCode() !== prefix) return undefined;
    const start = this.mark() + Number(prefix !== undefined);
    let end = start;
    let value = 0;
    for (; end < text.length && NAME_CHARACTERS[text.charCodeAt(end)]; end++) {
      const code = text.charCodeAt(end);
      if (!isDigit(code) || end - start === 9 || (end > start && !value)) return undefined;
      value = 10 * value + code - 48;
    }
    if (end === start) return undefined;
    this.position = end;
    return value;
  }

  name(): string | undefined {
    return isDigit(this.peekCode()) ? undefined : this.word();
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
