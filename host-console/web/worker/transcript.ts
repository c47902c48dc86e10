/** How much output is kept for drawing the console again after a step back. */
const KEPT_BYTES = 1 << 17;
/** A program that is this far ahead of the page waits for it. */
const BACKLOG_BYTES = 1 << 15;

export interface ConsoleUpdate {
  /** The console is to be cleared first. */
  readonly afresh: boolean;
  readonly bytes: Uint8Array;
}

/** What a program has printed, which shrinks when time goes back. */
export class Transcript {
  private tail: number[] = [];
  /** Counts of bytes since the start: all that were printed, and those that the page has. */
  private end = 0;
  private shown = 0;
  private afresh = true;

  get isBacklogged(): boolean {
    return this.end - this.shown > BACKLOG_BYTES;
  }

  /** `end` is the count of bytes printed, these included. */
  append(bytes: Uint8Array, end: number): void {
    this.rewindTo(end - bytes.length);
    for (const byte of bytes) this.tail.push(byte);
    this.end = end;
  }

  rewindTo(end: number): void {
    if (end >= this.end) return;
    this.tail.length = Math.max(0, this.tail.length - (this.end - end));
    this.end = end;
    this.afresh ||= this.shown > end;
  }

  take(): ConsoleUpdate {
    const { afresh, tail } = this;
    const bytes = Uint8Array.from(afresh ? tail : tail.slice(Math.max(0, tail.length - (this.end - this.shown))));
    if (tail.length > 2 * KEPT_BYTES) this.tail = tail.slice(-KEPT_BYTES);
    this.shown = this.end;
    this.afresh = false;
    return { afresh, bytes };
  }
}
