import { InputError } from '../image/input-error.ts';
import type { Program, ProgramSymbol, Section, SectionKind, Segment } from '../image/program.ts';
import { byteString } from '../syntax/source.ts';
import {
  EM_ALTERA_NIOS2,
  ET_EXEC,
  HEADER_SIZE,
  PROGRAM_HEADER_SIZE,
  PT_LOAD,
  SECTION_HEADER_SIZE,
  SectionFlag,
  SectionType,
  SHN_ABS,
  SYMBOL_SIZE,
  SymbolType,
} from './elf-constants.ts';

interface SectionHeader {
  readonly name: number;
  readonly type: SectionType;
  readonly flags: number;
  readonly address: number;
  readonly offset: number;
  readonly size: number;
  readonly link: number;
}

function slice(file: Uint8Array, offset: number, size: number): Uint8Array {
  if (offset + size > file.length) throw new InputError('the ELF file is cut short or damaged. Build or copy it again');
  return file.subarray(offset, offset + size);
}

/** Each entry of a table, as 32-bit words. */
function table(file: Uint8Array, offset: number, count: number, entrySize: number): number[][] {
  const bytes = slice(file, offset, count * entrySize);
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  return Array.from({ length: count }, (_, entry) =>
    Array.from({ length: entrySize / 4 }, (_, word) => view.getUint32(entry * entrySize + 4 * word, true)),
  );
}

function stringTable(file: Uint8Array, header: SectionHeader | undefined): (offset: number) => string {
  const text = header ? byteString(slice(file, header.offset, header.size)) : '';
  return (offset) => text.slice(offset, Math.max(offset, text.indexOf('\0', offset)));
}

function sectionKind({ type, flags }: SectionHeader): SectionKind {
  if (type === SectionType.Nobits) return 'zeroed';
  if (flags & SectionFlag.Execute) return 'code';
  return flags & SectionFlag.Write ? 'data' : 'constants';
}

function readSymbols(file: Uint8Array, headers: readonly SectionHeader[]): ProgramSymbol[] {
  const header = headers.find(({ type }) => type === SectionType.Symtab);
  if (!header) return [];
  const nameAt = stringTable(file, headers[header.link]);
  const symbols: ProgramSymbol[] = [];
  for (const [name, value, size, info] of table(
    file,
    header.offset,
    Math.floor(header.size / SYMBOL_SIZE),
    SYMBOL_SIZE,
  )) {
    const type: SymbolType = info & 15;
    const section = info >>> 16;
    if (!name || !section || type > SymbolType.Function) continue;
    const kind = section === SHN_ABS ? 'constant' : (['label', 'object', 'function'] as const)[type];
    symbols.push({ name: nameAt(name), value, size, kind, global: (info & 0xf0) !== 0 });
  }
  return symbols;
}

export function readElf(file: Uint8Array): Program {
  const [[, , , , kind, , entry, programsAt, sectionsAt, , , programCount, counts]] = table(file, 0, 1, HEADER_SIZE);
  if (kind >>> 16 !== EM_ALTERA_NIOS2) throw new InputError('this ELF file is for another processor, not the Nios II');
  if ((kind & 0xffff) !== ET_EXEC) throw new InputError('this ELF file is not a linked program. Link it first');

  const segments: Segment[] = table(file, programsAt, programCount & 0xffff, PROGRAM_HEADER_SIZE)
    .filter(([type, , , , size]) => type === PT_LOAD && size > 0)
    // The physical address: start-up code copies data from there to where it is used.
    .map(([, offset, , address, size]) => ({ address, bytes: slice(file, offset, size) }))
    .sort((a, b) => a.address - b.address);

  const headers: SectionHeader[] = table(file, sectionsAt, counts & 0xffff, SECTION_HEADER_SIZE).map(
    ([name, type, flags, address, offset, size, link]) => ({ name, type, flags, address, offset, size, link }),
  );
  const nameAt = stringTable(file, headers[counts >>> 16]);
  const sections: Section[] = headers
    .filter(({ flags, size }) => flags & SectionFlag.Alloc && size > 0)
    .map((header) => ({
      name: nameAt(header.name),
      address: header.address,
      size: header.size,
      kind: sectionKind(header),
    }));

  return { entry, segments, sections, symbols: readSymbols(file, headers), lines: [], sources: new Map() };
}
