// A DWARF 2 line table, with the one compilation unit through which other tools find it.
import type { LineEntry } from '../image/program.ts';
import { ByteWriter, encodeUtf8 } from './bytes.ts';
import { ExtendedOpcode, Form, LineOpcode } from './dwarf-constants.ts';

const VERSION = 2;
const LINE_BASE = -5;
const LINE_RANGE = 14;
const OPERAND_COUNTS = [0, 1, 1, 1, 1, 0, 0, 0, 1];
const OPCODE_BASE = OPERAND_COUNTS.length + 1;
const COMPILE_UNIT = 0x11;
const ASSEMBLY_LANGUAGE = 0x8001;

const enum Attribute {
  Name = 0x03,
  StatementList = 0x10,
  LowPc = 0x11,
  HighPc = 0x12,
  Language = 0x13,
}

const ABBREVIATIONS = [
  ...[1, COMPILE_UNIT, 0],
  ...[Attribute.StatementList, Form.Data4, Attribute.LowPc, Form.Address, Attribute.HighPc, Form.Address],
  ...[Attribute.Name, Form.String, Attribute.Language, Form.Data2],
  ...[0, 0, 0],
];

const withLength = ({ length, bytes }: ByteWriter): Uint8Array => new ByteWriter().word(length).append(bytes).bytes;

function lineProgram(lines: readonly LineEntry[], files: Map<string, number>): Uint8Array {
  const out = new ByteWriter();
  let line = 1;
  let previous: LineEntry | undefined;
  for (let index = 0; index < lines.length; index++) {
    const entry = lines[index];
    if (!previous) out.append([LineOpcode.Extended, 5, ExtendedOpcode.SetAddress]).word(entry.address);
    if (entry.file !== previous?.file) {
      if (!files.has(entry.file)) files.set(entry.file, files.size + 1);
      out.byte(LineOpcode.SetFile).leb128(files.get(entry.file) as number);
    }
    const bytes = previous?.size ?? 0;
    const step = entry.line - line - LINE_BASE;
    const special = OPCODE_BASE + step + LINE_RANGE * bytes;
    if (step >= 0 && step < LINE_RANGE && special < 256) {
      out.byte(special);
    } else {
      out.byte(LineOpcode.AdvancePc).leb128(bytes);
      out.byte(LineOpcode.AdvanceLine).leb128(entry.line - line, true);
      out.byte(LineOpcode.Copy);
    }
    line = entry.line;
    previous = entry;
    if (lines[index + 1]?.address !== entry.address + entry.size) {
      out.byte(LineOpcode.AdvancePc).leb128(entry.size).append([LineOpcode.Extended, 1, ExtendedOpcode.EndSequence]);
      line = 1;
      previous = undefined;
    }
  }
  return out.bytes;
}

/** The debugging sections, by name. */
export function writeDwarf(lines: readonly LineEntry[]): [name: string, bytes: Uint8Array][] {
  const last = lines.at(-1);
  if (!last) return [];
  const files = new Map<string, number>();
  const program = lineProgram(lines, files);
  const header = new ByteWriter().append([1, 1, LINE_BASE, LINE_RANGE, OPCODE_BASE, ...OPERAND_COUNTS, 0]);
  for (const name of files.keys()) header.append(encodeUtf8(name)).append([0, 0, 0, 0]);
  const table = new ByteWriter().half(VERSION).append(withLength(header.byte(0)));

  const unit = new ByteWriter().half(VERSION).word(0).byte(4);
  unit.byte(1).word(0).word(lines[0].address);
  unit.word(last.address + last.size).append(encodeUtf8(`${lines[0].file}\0`));
  return [
    ['.debug_line', withLength(table.append(program))],
    ['.debug_info', withLength(unit.half(ASSEMBLY_LANGUAGE))],
    ['.debug_abbrev', Uint8Array.from(ABBREVIATIONS)],
  ];
}
