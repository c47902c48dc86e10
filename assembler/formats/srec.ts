import { InputError } from '../image/input-error.ts';
import { bareProgram, type Program } from '../image/program.ts';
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

/** By record type. */
const ADDRESS_BYTES = [2, 2, 3, 4, 0, 2, 3, 4, 3, 2];

function record(type: number, address: number, data: readonly number[]): string {
  const body = [...bigEndian(address, ADDRESS_BYTES[type]), ...data];
  const counted = [body.length + 1, ...body];
  return `S${type}${hexBytes([...counted, 0xff - byteSum(counted)])}\n`;
}

export function writeSrec({ segments, entry }: Program): string {
  const data = [...pieces(segments, 16)].map(([address, bytes]) => record(3, address, bytes));
  return record(0, 0, []) + data.join('') + record(7, entry, []);
}

export function readSrec(text: string): Program {
  const found: [number, number[]][] = [];
  for (const [line, prefix, bytes] of readRecords(text, /^S\d/i)) {
    if (bytes[0] !== bytes.length - 1 || byteSum(bytes) !== 0xff) throw damagedLine(line, 'fails its checksum');
    const type = Number(prefix[1]);
    const address = fromBigEndian(bytes.slice(1, 1 + ADDRESS_BYTES[type]));
    if (type >= 1 && type <= 3) found.push([address, bytes.slice(1 + ADDRESS_BYTES[type], -1)]);
    if (type >= 7) return bareProgram(joinPieces(found), address);
  }
  throw new InputError('the closing S-record is missing. The file was cut short: build or copy it again');
}
