/** A place in a source file. Lines and columns count from 1. */
export interface Location {
  readonly file: string;
  readonly line: number;
  readonly column: number;
  readonly length: number;
  /** The whole source line. */
  readonly text: string;
}

export interface Note {
  readonly message: string;
  readonly location?: Location;
}

export interface Diagnostic extends Note {
  readonly severity: 'error' | 'warning';
  /** What to do about it. */
  readonly hint?: string;
  /** Related places: an earlier definition, then the macros and includes that led here. */
  readonly notes: readonly Note[];
}
