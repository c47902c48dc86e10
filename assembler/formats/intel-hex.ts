import { InputError } from '../image/input-error.ts';
import { bareProgram, type Program } from '../image/program.ts';
import { memoryWords } from './binary.ts';
import {
  bigEndian,
  byteSum,
  damagedLine,
  fromBigEndian,
  hexBytes,
  joinPieces,
  pieces,
  readRecords,
} from './records.ts';

const enum RecordType {
  Data,
  End,
  SegmentBase,
  SegmentStart,
  LinearBase,
  LinearStart,
}

function record(type: RecordType, address: number, data: readonly number[]): string {
  const bytes = [data.length, ...bigEndian(address, 2), type, ...data];
  return `:${hexBytes([...bytes, -byteSum(bytes) & 0xff])}\n`;
}

function dataRecords(data: Iterable<[address: number, bytes: number[]]>): string {
  let text = '';
  let base = 0;
  for (const [address, bytes] of data) {
    if (address >>> 16 !== base) text += record(RecordType.LinearBase, 0, bigEndian(address >>> 16, 2));
    base = address >>> 16;
    text += record(RecordType.Data, address, bytes);
  }
  return text;
}

export function writeIntelHex({ segments, entry }: Program): string {
  const start = record(RecordType.LinearStart, 0, bigEndian(entry, 4));
  return dataRecords(pieces(segments, 16)) + start + record(RecordType.End, 0, []);
}

/** Quartus counts words from the start of the memory, and puts the most significant byte first. */
export function writeQuartusHex(program: Program): string {
  const words = memoryWords(program).map((word, index): [number, number[]] => [index, bigEndian(word, 4)]);
  return dataRecords(words) + record(RecordType.End, 0, []);
}

export function readIntelHex(text: string): Program {
  const found: [number, number[]][] = [];
  let base = 0;
  let entry: number | undefined;
  for (const [line, , bytes] of readRecords(text, /^:/)) {
    if (bytes[0] !== bytes.length - 5 || byteSum(bytes)) throw damagedLine(line, 'fails its checksum');
    const type: RecordType = bytes[3];
    const data = bytes.slice(4, -1);
    if (type === RecordType.Data) found.push([base + fromBigEndian(bytes.slice(1, 3)), data]);
    if (type === RecordType.SegmentBase) base = fromBigEndian(data) * 16;
    if (type === RecordType.LinearBase) base = fromBigEndian(data) * 0x10000;
    if (type === RecordType.SegmentStart) entry = fromBigEndian(data.slice(0, 2)) * 16 + fromBigEndian(data.slice(2));
    if (type === RecordType.LinearStart) entry = fromBigEndian(data);
    if (type === RecordType.End) return bareProgram(joinPieces(found), entry);
  }
  throw new InputError('the closing HEX record is missing. The file was cut short: build or copy it again');
}
