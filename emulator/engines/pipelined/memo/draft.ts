// A transition while it is being recorded.
import { NO_LINE } from '../instruction-cache.ts';
import { Field, None } from './records.ts';

export class Draft {
  /** Laid out as its record. */
  readonly fields: Int32Array = new Int32Array(Field.Size);
  flags = 0;
  phase: number = None.Phase;
  /** The address of the fill that has taken over its line, if one has. */
  fill: number = NO_LINE;
  readonly calculations: number[] = [];
  readonly lines: number[] = [];

  clear(): void {
    this.flags = this.calculations.length = this.lines.length = 0;
    this.phase = None.Phase;
    this.fill = NO_LINE;
  }
}
