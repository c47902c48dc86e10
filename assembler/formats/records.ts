// What S-records and Intel HEX share: lines of hexadecimal bytes.
import { InputError } from '../image/input-error.ts';
import type { Segment } from '../image/program.ts';

export const hexBytes = (bytes: readonly number[]): string =>
  bytes.map((byte) => byte.toString(16).toUpperCase().padStart(2, '0')).join('');

export const byteSum = (bytes: readonly number[]): number => bytes.reduce((sum, byte) => sum + byte, 0) & 0xff;

export const bigEndian = (value: number, size: number): number[] =>
  Array.from({ length: size }, (_, index) => (value >>> (8 * (size - 1 - index))) & 0xff);

export const fromBigEndian = (bytes: readonly number[]): number => bytes.reduce((value, byte) => value * 256 + byte, 0);

export const damagedLine = (line: number, problem: string): InputError =>
  new InputError(`line ${line} ${problem}. The file is damaged: build or copy it again`);

/** Each line that is not blank, as its prefix and its bytes. */
export function* readRecords(text: string, prefix: RegExp): Generator<[line: number, prefix: string, bytes: number[]]> {
  for (const [index, raw] of text.split(/\r\n?|\n/).entries()) {
    const line = raw.trim();
    if (!line) continue;
    const start = prefix.exec(line)?.[0];
    const digits = line.slice(start?.length);
    if (!start || digits.length % 2 || /[^\da-f]/i.test(digits)) throw damagedLine(index + 1, 'is not a record');
    yield [index + 1, start, (digits.match(/../g) ?? []).map((pair) => Number.parseInt(pair, 16))];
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

/** Joins pieces that follow one another into segments. */
export function joinPieces(found: [address: number, bytes: number[]][]): Segment[] {
  const runs: [address: number, bytes: number[]][] = [];
  for (const [address, bytes] of found.sort((a, b) => a[0] - b[0])) {
    const last = runs.at(-1);
    const end = last ? last[0] + last[1].length : -1;
    if (address < end) throw new InputError('two records fill the same address. Build the file again');
    if (last && address === end) last[1].push(...bytes);
    else if (bytes.length) runs.push([address, bytes]);
  }
  return runs.map(([address, bytes]) => ({ address, bytes: Uint8Array.from(bytes) }));
}
