import type { Program } from '../image/program.ts';
import { flatten } from './binary.ts';
import { ELF_MAGIC } from './elf-constants.ts';
import { readElf } from './elf-read.ts';
import { writeElf } from './elf-write.ts';
import { readIntelHex, writeIntelHex, writeQuartusHex } from './intel-hex.ts';
import { writeMif } from './mif.ts';
import { readSrec, writeSrec } from './srec.ts';

const WRITERS = {
  elf: writeElf,
  srec: writeSrec,
  hex: writeIntelHex,
  'quartus-hex': writeQuartusHex,
  mif: writeMif,
  bin: (program: Program): Uint8Array => flatten(program).bytes,
} as const;

export type ImageFormat = keyof typeof WRITERS;
export const IMAGE_FORMATS = Object.keys(WRITERS) as readonly ImageFormat[];

export function formatOfName(path: string): ImageFormat | undefined {
  return IMAGE_FORMATS.find((format) => path.toLowerCase().endsWith(`.${format}`));
}

export function writeImage(program: Program, format: ImageFormat): Uint8Array {
  const written = WRITERS[format](program);
  return typeof written === 'string' ? new TextEncoder().encode(written) : written;
}

/** Reads an image that its content identifies. Anything else, such as a source, gives undefined. */
export function readImage(bytes: Uint8Array): Program | undefined {
  if (ELF_MAGIC.every((byte, index) => bytes[index] === byte)) return readElf(bytes);
  const decoder = new TextDecoder();
  const start = decoder.decode(bytes.subarray(0, 1024));
  if (/^\s*S\d[\da-f]{8,}\s*$/im.exec(start)?.index === 0) return readSrec(decoder.decode(bytes));
  return /^\s*:[\da-f]{10}/i.test(start) ? readIntelHex(decoder.decode(bytes)) : undefined;
}
