import { InputError } from '../image/input-error.ts';
import { bareProgram, type Program } from '../image/program.ts';
import { ByteWriter } from './bytes.ts';
import { bigEndian, byteSum, pieces, RecordReader, SegmentBuilder, writeRecord } from './records.ts';

/** By record type. */
const ADDRESS_BYTES = [2, 2, 3, 4, 0, 2, 3, 4, 3, 2];

export function writeSrec({ segments, entry }: Program): Uint8Array {
  const out = new ByteWriter();
  const record = (type: number, address: number, data: readonly number[]): void => {
    const counted = [ADDRESS_BYTES[type] + data.length + 1, ...bigEndian(address, ADDRESS_BYTES[type]), ...data];
    writeRecord(out, `S${type}`, [...counted, 0xff - byteSum(counted)]);
  };
  record(0, 0, []);
  for (const [address, bytes] of pieces(segments, 16)) record(3, address, bytes);
  record(7, entry, []);
  return out.bytes;
}

export function readSrec(text: Uint8Array): Program {
  const found = new SegmentBuilder();
  let dataRecords = 0;
  let counted = false;
  for (const record = new RecordReader(text, 'S'); record.next(); ) {
    const { type, bytes, length } = record;
    const size = ADDRESS_BYTES[type];
    if (!size || length < size + 2 || bytes[0] !== length - 1) throw record.damaged('is not a whole record');
    if (byteSum(bytes, length) !== 0xff) throw record.damaged('fails its checksum');
    const address = record.number(1, size);
    if (type >= 7) return bareProgram(found.finish(), address);
    counted = type >= 5;
    if (counted && address !== dataRecords) throw record.damaged(`counts ${address} records, not ${dataRecords}`);
    if (type >= 1 && type <= 3) {
      found.add(address, bytes, 1 + size, length - 1);
      dataRecords++;
    }
  }
  // A file with no entry address may end with its count of records.
  if (counted) return bareProgram(found.finish());
  throw new InputError('the closing S-record is missing. The file was cut short: build or copy it again');
}
