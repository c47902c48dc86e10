// A whole program as source text that assembles back to the same bytes at the same addresses.
import { printable } from '../diagnostics/format.ts';
import { hex } from '../image/hex.ts';
import { type LoadedPart, loadedParts } from '../image/loaded-parts.ts';
import { addressSymbols } from '../image/nearest-symbol.ts';
import { lineAt, type Program, type SectionKind } from '../image/program.ts';
import { instructionText, spellingOf, targetOf } from './instruction.ts';

const FLAGS: Readonly<Record<SectionKind, string>> = {
  code: '"ax"',
  constants: '"a"',
  data: '"aw"',
  zeroed: '"aw", @nobits',
};
const PLAIN_NAME = /^(?!\.$)[A-Za-z_.$][\w.$]*$/;
const COMMENT_COLUMN = 40;
const SHORTEST_ZERO_RUN = 16;
const SHORTEST_STRING = 4;
const LONGEST_STRING = 60;
const BYTES_A_LINE = 8;

const wordAt = (bytes: Uint8Array, at: number): number =>
  (bytes[at] | (bytes[at + 1] << 8) | (bytes[at + 2] << 16) | (bytes[at + 3] << 24)) >>> 0;
const holdsCode = ({ kind, address }: LoadedPart): boolean => kind === 'code' && address % 4 === 0;
const isText = (byte: number): boolean => (byte >= 32 && byte < 127) || byte === 9 || byte === 10 || byte === 13;

/** The names for each address: the program's own, made unique, and new ones for the other targets of jumps. */
function chooseLabels(program: Program, parts: readonly LoadedPart[]): Map<number, string[]> {
  const labels = new Map<number, string[]>([[program.entry, ['_start']]]);
  const used = new Set(['_start', '_gp']);
  for (const { name, value } of addressSymbols(program).toReversed()) {
    if (!PLAIN_NAME.test(name) || name.startsWith('.L') || name === '_start' || name === '_gp') continue;
    let unique = name;
    while (used.has(unique)) unique += `.${used.size}`;
    used.add(unique);
    if (!labels.get(value)?.push(unique)) labels.set(value, [unique]);
  }
  for (const { address, bytes = new Uint8Array() } of parts.filter(holdsCode)) {
    for (let at = 0; at + 4 <= bytes.length; at += 4) {
      const word = wordAt(bytes, at);
      const target = word && spellingOf(word) ? targetOf(word, address + at) : undefined;
      if (target !== undefined && !labels.has(target)) labels.set(target, [`.L${target.toString(16)}`]);
    }
  }
  return labels;
}

function runLength(bytes: Uint8Array, start: number, end: number, belongs: (byte: number) => boolean): number {
  let at = start;
  while (at < end && belongs(bytes[at])) at++;
  return at - start;
}

/** The directive for the data at `at`, and how many bytes it stands for. */
function dataLine(bytes: Uint8Array, at: number, end: number, aligned: boolean): [text: string, size: number] {
  const length = runLength(bytes, at, Math.min(end, at + LONGEST_STRING), isText);
  if (length >= SHORTEST_STRING) {
    const text = JSON.stringify(String.fromCharCode(...bytes.subarray(at, at + length)));
    return at + length < end && !bytes[at + length] ? [`.asciz ${text}`, length + 1] : [`.ascii ${text}`, length];
  }
  if (aligned && at + 4 <= end) return [`.word ${hex(wordAt(bytes, at))}`, 4];
  const size = Math.min(end - at, at % 4 ? 4 - (at % 4) : BYTES_A_LINE);
  return [`.byte ${[...bytes.subarray(at, at + size)].map((byte) => hex(byte, 2)).join(', ')}`, size];
}

export function* disassembleProgram(program: Program): Generator<string> {
  const parts = loadedParts(program);
  const labels = chooseLabels(program, parts);
  const waiting = [...labels.keys()].sort((a, b) => b - a);
  const nameTarget = (target: number): string => labels.get(target)?.[0] ?? hex(target);
  const unplaced: number[] = [];
  let shownSource = '';

  yield '\t.set noat\n\t.set nobreak\n\t.global _start';
  for (const part of parts) {
    const { address, size, bytes } = part;
    yield `\n\t.section ${PLAIN_NAME.test(part.name) ? part.name : '.part'}.at.${hex(address)}, ${FLAGS[part.kind]}`;
    for (let at = 0; at < size; ) {
      while ((waiting.at(-1) ?? 2 ** 32) < address + at) unplaced.push(waiting.pop() as number);
      if (waiting.at(-1) === address + at) yield `${labels.get(waiting.pop() as number)?.join(':\n')}:`;
      const end = Math.min(size, (waiting.at(-1) ?? 2 ** 32) - address);
      const aligned = at % 4 === 0 && address % 4 === 0;
      const zeros = bytes ? runLength(bytes, at, end, (byte) => !byte) : end - at;
      let comment = hex(address + at).slice(2);
      let text: string;
      let taken = 4;
      if (!bytes || zeros >= SHORTEST_ZERO_RUN) {
        taken = at + zeros === end ? zeros : zeros - ((at + zeros) % 4);
        text = `.skip ${taken}`;
      } else if (holdsCode(part) && aligned && at + 4 <= size) {
        const word = wordAt(bytes, at);
        const line = lineAt(program, address + at);
        const source = line ? `${line.file}:${line.line}` : '';
        text = word || line ? instructionText(word, address + at, nameTarget) : '.word 0';
        comment += `: ${hex(word).slice(2)}${source && source !== shownSource ? `  ${printable(source)}` : ''}`;
        shownSource = source;
      } else {
        [text, taken] = dataLine(bytes, at, end, aligned);
      }
      yield `\t${text.padEnd(COMMENT_COLUMN)} # ${comment}`;
      at += taken;
    }
  }
  for (const address of unplaced.concat(waiting.reverse())) {
    for (const name of labels.get(address) ?? []) yield `\t.equ ${name}, ${hex(address)}`;
  }
}
