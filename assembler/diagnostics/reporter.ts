import { LIMITS } from '../limits.ts';
import { type Origin, readable, type Span } from '../syntax/source.ts';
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
const MOST_REPEATS = 5000;
const LONGEST_MESSAGE = 400;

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
  private repeats = 0;
  private warnings = 0;
  private repeatedWarnings = 0;

  get failed(): boolean {
    return this.errors > 0;
  }

  error(message: string, span: Span | undefined, details: Details = {}): void {
    if (this.add('error', message, span, details)) this.errors++;
    else this.repeats++;
    if (this.errors === LIMITS.errors || this.repeats === MOST_REPEATS) {
      throw new FatalError(`stopped after ${this.errors + this.repeats} errors`, undefined);
    }
  }

  warn(message: string, span: Span | undefined, details: Details = {}): void {
    if (this.warnings >= LIMITS.warnings) return;
    if (this.add('warning', message, span, details)) this.warnings++;
    else if (++this.repeatedWarnings === MOST_REPEATS) this.warnings = LIMITS.warnings;
    if (this.warnings === LIMITS.warnings) this.add('warning', 'further warnings are not shown', undefined, {});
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

  /** Takes back all that was said after the first `kept` diagnostics. */
  retract(kept: number): void {
    this.errors -= this.diagnostics.splice(kept).filter(({ severity }) => severity === 'error').length;
  }

  /** False if it was said before: a repeat block would say the same thing once for each round. */
  private add(severity: Diagnostic['severity'], whole: string, span: Span | undefined, details: Details): boolean {
    const message = whole.length > LONGEST_MESSAGE ? `${whole.slice(0, LONGEST_MESSAGE)}...` : whole;
    const key = [message, span?.line.file, span?.line.number, span?.start, span?.line.origin?.span.line.number].join();
    if (this.seen.has(key)) return false;
    this.seen.add(key);
    const chain: Origin[] = [];
    for (let origin = span?.line.origin; origin; origin = origin.span.line.origin) chain.push(origin);
    // The outermost step is the user's own line, so it is always kept.
    const skipped = chain.splice(SHOWN_ORIGINS - 1, Math.max(0, chain.length - SHOWN_ORIGINS)).length;
    const notes: Note[] = chain.map((origin) => ({ message: origin.description, location: locate(origin.span) }));
    if (skipped) notes.splice(-1, 0, { message: `${skipped} more levels are not shown` });
    if (details.related) notes.unshift({ message: details.related.message, location: locate(details.related.span) });
    const hint = details.hint && readable(details.hint);
    this.diagnostics.push({ severity, message: readable(message), location: span && locate(span), hint, notes });
    return true;
  }
}
