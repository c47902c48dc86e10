// A listing: each source line beside its address, its bytes and its cycles.
import type { ObjectFile } from '../assemble/assemble-file.ts';
import type { ListedStatement } from '../assemble/output.ts';
import { addressOf } from '../assemble/section.ts';
import { printable } from '../diagnostics/format.ts';
import { disassemble } from '../disassemble/instruction.ts';
import { hex } from '../image/hex.ts';
import type { Program } from '../image/program.ts';
import { type Line, readable } from '../syntax/source.ts';

/** What an instruction costs at an address, such as `6` or `7+D`. */
export type DescribeCycles = (word: number, address: number) => string;

const HEADING = 'address   bytes        cycles   line  source';
const DATA_ROWS = 4;

const row = (address: string, bytes: string, cycles: string, line: string, source: string): string =>
  `${address.padEnd(8)}  ${bytes.padEnd(11)}  ${cycles.padEnd(6)} ${line.padStart(6)}  ${printable(source)}`.trimEnd();

/** The address, bytes and cycles of each row that a statement takes, and the instruction there. */
function cells({ start, end, isCode }: ListedStatement, program: Program, cycles: DescribeCycles): string[][] {
  const from = addressOf(start);
  const size = addressOf(end) - from;
  const segment = program.segments.find(({ address, bytes }) => from >= address && from < address + bytes.length);
  const digits = (address: number): string => hex(address).slice(2);
  if (!segment || !size) return [[digits(from), size ? `(${size})` : '', '', '']];
  const rows: string[][] = [];
  for (let at = 0; at < size; at += 4) {
    if (!isCode && rows.length === DATA_ROWS) return [...rows, [digits(from + at), `(${size - at})`, '', '']];
    const offset = from + at - segment.address;
    const bytes = [...segment.bytes.subarray(offset, offset + Math.min(4, size - at))];
    const word = bytes.reduceRight((value, byte) => value * 256 + byte, 0);
    const shown = bytes.map((byte) => hex(byte, 2).slice(2)).join(' ');
    const meaning = isCode && at ? `\t# ${disassemble(word, from + at, program)}` : '';
    rows.push([digits(from + at), shown, isCode ? cycles(word, from + at) : '', meaning]);
  }
  return rows;
}

function listObject({ path, sources, listed }: ObjectFile, program: Program, cycles: DescribeCycles): string[] {
  const rows = [printable(path), HEADING];
  const text = (sources.get(path) ?? '').replace(/\n$/, '').split('\n');
  let shown = 0;
  const showUpTo = (number: number): void => {
    while (shown < number) rows.push(row('', '', '', String(shown + 1), text[shown++] ?? ''));
  };
  let previous: Line | undefined;
  for (const statement of listed) {
    const { line, start } = statement;
    if (start.subsection.section.kind === 'unloaded' || start.subsection.section.merging) continue;
    let outermost = line;
    while (outermost.origin) outermost = outermost.origin.span.line;
    showUpTo(line.origin ? outermost.number : line.number - 1);
    shown = Math.max(shown, outermost.number);
    const number = `${line.origin ? '+' : ''}${line.number}`;
    for (const [address, bytes, cost, meaning] of cells(statement, program, cycles)) {
      const isFirst = line !== previous;
      rows.push(row(address, bytes, cost, isFirst ? number : '', isFirst ? readable(line.text) : meaning));
      previous = line;
    }
  }
  showUpTo(text.length);
  return rows;
}

export function writeListing(objects: readonly ObjectFile[], program: Program, cycles: DescribeCycles): string {
  return objects.map((object) => `${listObject(object, program, cycles).join('\n')}\n`).join('\n');
}
