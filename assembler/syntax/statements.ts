import type { Line, Origin, Span } from './source.ts';

/** What lies between two separators, with comments blanked so that columns still hold. */
export interface Statement {
  readonly line: Line;
  readonly column: number;
  readonly text: string;
}

export interface SplitEvents {
  slashComment(span: Span): void;
  unclosedComment(span: Span): void;
}

const NEEDS_SCAN = /["'#;/\xa0]/;

/** The index just past the string or character constant that opens at `at`. */
export function skipQuoted(text: string, at: number): number {
  if (text[at] === "'") {
    const end = at + (text[at + 1] === '\\' ? 3 : 2);
    return Math.min(text.length, text[end] === "'" ? end + 1 : end);
  }
  let end = at + 1;
  while (end < text.length && text[end] !== '"') end += text[end] === '\\' ? 2 : 1;
  return Math.min(text.length, end + 1);
}

/** Splits text at line ends and at `;`, dropping comments. */
export function splitStatements(file: string, text: string, events: SplitEvents, origin?: Origin): Statement[] {
  const statements: Statement[] = [];
  let openComment: Span | undefined;

  const add = (line: Line, column: number, body: string): void => {
    if (/[^ \t\r\f]/.test(body)) statements.push({ line, column, text: body });
  };

  const scan = (line: Line): void => {
    const raw = line.text;
    let body = '';
    let column = 0;
    for (let at = 0; at < raw.length; at = column + body.length) {
      const char = raw[at];
      if (openComment) {
        const close = raw.indexOf('*/', at);
        if (close < 0) break;
        body += ' '.repeat(close + 2 - at);
        openComment = undefined;
      } else if (char === '#') {
        break;
      } else if (raw.startsWith('//', at)) {
        events.slashComment({ line, start: at, end: at + 2 });
        break;
      } else if (raw.startsWith('/*', at)) {
        openComment = { line, start: at, end: at + 2 };
        body += '  ';
      } else if (char === ';') {
        add(line, column, body);
        body = '';
        column = at + 1;
      } else if (char === '"' || char === "'") {
        body += raw.slice(at, skipQuoted(raw, at));
      } else if (raw.startsWith('\xc2\xa0', at)) {
        body += '  '; // A no-break space, as pasted from a PDF.
      } else {
        body += char;
      }
    }
    add(line, column, body);
  };

  for (const [index, raw] of text.split('\n').entries()) {
    const line: Line = { file, number: index + 1, text: raw, origin };
    if (openComment || NEEDS_SCAN.test(raw)) scan(line);
    else add(line, 0, raw);
  }
  if (openComment) events.unclosedComment(openComment);
  return statements;
}
