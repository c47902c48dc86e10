// What S-records and Intel HEX share: lines of hexadecimal bytes.
import { hex } from '../image/hex.ts';
import { InputError } from '../image/input-error.ts';
import type { Segment } from '../image/program.ts';
import { LIMITS } from '../limits.ts';
import { ByteWriter } from './bytes.ts';

const DIGITS = '0123456789ABCDEF';
const DIGIT_VALUES = Int8Array.from({ length: 256 }, (_, code) =>
  code < 128 ? DIGITS.indexOf(String.fromCharCode(code).toUpperCase()) : -1,
);
const LONGEST_RECORD = 260;
const LINE_FEED = 10;
const RETURN = 13;

export function writeRecord(out: ByteWriter, prefix: string, bytes: readonly number[]): void {
  out.text(prefix);
  for (const byte of bytes) out.byte(DIGITS.charCodeAt(byte >> 4)).byte(DIGITS.charCodeAt(byte & 15));
  out.byte(LINE_FEED);
}

export function byteSum(bytes: ArrayLike<number>, count = bytes.length): number {
  let sum = 0;
  for (let at = 0; at < count; at++) sum += bytes[at];
  return sum & 0xff;
}

export const bigEndian = (value: number, size: number): number[] =>
  [value >>> 24, (value >>> 16) & 0xff, (value >>> 8) & 0xff, value & 0xff].slice(4 - size);

/** Steps through the records of a file. Each is a prefix of fixed length, then pairs of digits. */
export class RecordReader {
  /** The current record is the first `length` of these. */
  readonly bytes = new Uint8Array(LONGEST_RECORD);
  length = 0;
  /** The digit after the S of an S-record. */
  type = 0;
  private line = 1;
  private at = 0;

  constructor(
    private readonly text: Uint8Array,
    private readonly mark: 'S' | ':',
  ) {}

  next(): boolean {
    const { text, bytes } = this;
    let { at } = this;
    for (; text[at] <= 32; at++) {
      if (text[at] === LINE_FEED || (text[at] === RETURN && text[at + 1] !== LINE_FEED)) this.line++;
    }
    if (at >= text.length) return false;
    if ((text[at++] | 32) !== (this.mark.charCodeAt(0) | 32)) throw this.damaged('is not a record');
    if (this.mark === 'S') this.type = DIGIT_VALUES[text[at++]];
    let length = 0;
    for (; text[at] > 32; at += 2) {
      const byte = (DIGIT_VALUES[text[at]] << 4) | DIGIT_VALUES[text[at + 1] ?? 0];
      if (byte < 0 || length === LONGEST_RECORD) throw this.damaged('is not a whole record');
      bytes[length++] = byte;
    }
    this.length = length;
    this.at = at;
    return true;
  }

  /** A field of the record, most significant byte first. */
  number(start: number, size: number): number {
    let value = 0;
    for (let at = start; at < start + size; at++) value = value * 256 + this.bytes[at];
    return value;
  }

  damaged(problem: string): InputError {
    return new InputError(`line ${this.line} ${problem}. The file is damaged: build or copy it again`);
  }
}

/** Cuts segments into pieces that cross no multiple of `size`. */
export function* pieces(segments: readonly Segment[], size: number): Generator<[address: number, bytes: number[]]> {
  for (const { address, bytes } of segments) {
    for (let at = 0; at < bytes.length; ) {
      const end = at + size - ((address + at) % size);
      yield [address + at, [...bytes.subarray(at, end)]];
      at = end;
    }
  }
}

/** Sorts the segments read from a file, and refuses a set that no program could have. */
export function checkSegments(segments: Segment[]): Segment[] {
  let end = 0;
  let total = 0;
  for (const { address, bytes } of segments.sort((a, b) => a.address - b.address)) {
    if (address < end) throw new InputError(`two parts of the file fill ${hex(address)}. Build the file again`);
    end = address + bytes.length;
    total += bytes.length;
  }
  if (end > 2 ** 32) throw new InputError('the image runs past the end of the address space. Check its address');
  if (total > LIMITS.imageBytes) throw new InputError(`the image is larger than ${LIMITS.imageBytes >> 20} MiB`);
  return segments;
}

/** Gathers records into segments. */
export class SegmentBuilder {
  private readonly data = new ByteWriter();
  private readonly runs: { readonly address: number; readonly offset: number }[] = [];
  private end = -1;

  add(address: number, bytes: Uint8Array, start: number, stop: number): void {
    if (start >= stop) return;
    if (address !== this.end && this.runs.push({ address, offset: this.data.length }) > LIMITS.imagePieces) {
      throw new InputError(`the image is in more than ${LIMITS.imagePieces} separate pieces. Build the file again`);
    }
    for (let at = start; at < stop; at++) this.data.byte(bytes[at]);
    this.end = address + stop - start;
  }

  finish(): Segment[] {
    const { bytes } = this.data;
    const runs = checkSegments(
      this.runs.map(({ address, offset }, i) => ({ address, bytes: bytes.subarray(offset, this.runs[i + 1]?.offset) })),
    );
    if (runs.every((run, i) => !i || runs[i - 1].address + runs[i - 1].bytes.length < run.address)) return runs;
    // Records that came out of order may still touch.
    const ordered = new SegmentBuilder();
    for (const run of runs) ordered.add(run.address, run.bytes, 0, run.bytes.length);
    return ordered.finish();
  }
}
