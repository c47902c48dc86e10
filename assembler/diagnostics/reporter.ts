import { LIMITS } from '../limits.ts';
import { readable, type Span } from '../syntax/source.ts';
import type { Diagnostic, Location, Note } from './diagnostic.ts';

export interface Details {
  readonly hint?: string;
  readonly related?: { readonly message: string; readonly span: Span };
}

/** Abandons one statement. Assembly goes on with the next. */
export class SourceError extends Error {
  constructor(
    message: string,
    readonly span: Span | undefined,
    readonly details: Details = {},
  ) {
    super(message);
  }
}

/** Abandons the whole build. */
export class FatalError extends SourceError {}

const SHOWN_ORIGINS = 6;

function locate({ line, start, end }: Span): Location {
  return {
    file: line.file,
    line: line.number,
    column: readable(line.text.slice(0, start)).length + 1,
    length: Math.max(1, readable(line.text.slice(start, end)).length),
    text: readable(line.text),
  };
}

/** Collects diagnostics as data. */
export class Reporter {
  readonly diagnostics: Diagnostic[] = [];
  private readonly seen = new Set<string>();
  private errors = 0;

  get failed(): boolean {
    return this.errors > 0;
  }

  error(message: string, span: Span | undefined, details: Details = {}): void {
    this.add('error', message, span, details);
    if (++this.errors === LIMITS.errors) throw new FatalError(`stopped after ${LIMITS.errors} errors`, undefined);
  }

  warn(message: string, span: Span | undefined, details: Details = {}): void {
    this.add('warning', message, span, details);
  }

  /** Records a SourceError that was caught, and passes anything else on. */
  recover(error: unknown): void {
    if (!(error instanceof SourceError) || error instanceof FatalError) throw error;
    this.error(error.message, error.span, error.details);
  }

  /** Records the error that ended the build. */
  giveUp(error: SourceError): void {
    this.add('error', error.message, error.span, error.details);
  }

  private add(severity: Diagnostic['severity'], message: string, span: Span | undefined, details: Details): void {
    const notes: Note[] = [];
    if (details.related) notes.push({ message: details.related.message, location: locate(details.related.span) });
    for (let origin = span?.line.origin; origin && notes.length < SHOWN_ORIGINS; origin = origin.span.line.origin) {
      notes.push({ message: origin.description, location: locate(origin.span) });
    }
    // A repeat block would otherwise say the same thing once for each round.
    const key = [message, span?.line.file, span?.line.number, span?.start, notes[0]?.location?.line].join('\n');
    if (this.seen.has(key)) return;
    this.seen.add(key);
    const location = span && locate(span);
    this.diagnostics.push({ severity, message: readable(message), location, hint: details.hint, notes });
  }
}
