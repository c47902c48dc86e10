import { expect, test } from 'vitest';
import { disassemble } from '../../assembler/disassemble/instruction.ts';
import { disassembleProgram } from '../../assembler/disassemble/program.ts';
import { readImage, writeImage } from '../../assembler/formats/formats.ts';
import { symbolicAddress } from '../../assembler/image/nearest-symbol.ts';
import { bareProgram } from '../../assembler/image/program.ts';
import { range, seeded } from '../support/random.ts';
import { randomSource } from './random-source.ts';
import { build } from './support.ts';

const loaded = ({ segments }) => segments.map(({ address, bytes }) => [address, Buffer.from(bytes).toString('hex')]);
const read = (text, base) => loaded(readImage(Buffer.from(text), base));

test('an ELF file keeps symbols and lines', () => {
  const { program } = build([randomSource(3, 300), '.section .reset, "ax"\n\nnop'], { textBase: 0x08000000 });
  const { symbols, lines, sections } = readImage(writeImage(program, 'elf'));
  expect({ lines, sections }).toEqual({ lines: program.lines, sections: program.sections });
  expect(new Set(symbols)).toEqual(new Set(program.symbols));
});

test.each(['mif', 'quartus-hex'])('%s goes to the memory that it is given', (format) => {
  for (const source of ['nop', 'nop; ret; .word 1, 2, 3']) {
    const { program } = build(source, { textBase: 0x09000000 });
    expect(loaded(readImage(writeImage(program, format), 0x09000000))).toEqual(loaded(program));
  }
});

test('Quartus HEX with several words to a record, as elf2hex writes it', () => {
  const text = ':020000020000FC\r\n:080000000102030405060708d4\r\n:04000200090A0B0CD0\r\n:00000001FF\r\n';
  expect(read(text, 0x100)).toEqual([[0x100, '04030201080706050c0b0a09']]);
});

test('MIF with comments, ranges, lists and other radixes', () => {
  const text = `\ufeff-- a memory\n% of six\nhalves %\ndepth = 6; WIDTH = 16;\nADDRESS_RADIX = UNS; DATA_RADIX = DEC;
    CONTENT\nBEGIN\n[0..5] : 1 2;\n3 : -1 258; -- two\nEND;`;
  expect(read(text)).toEqual([[0, '010002000100ffff02010200']]);
  expect(() => read(text.replace('258', '99999'))).toThrow(/line 9 needs a DEC number/);
});

test('a source that sets WIDTH is no MIF', () => {
  expect(readImage(Buffer.from('WIDTH = 32;\nmovi r2, WIDTH'))).toBeUndefined();
});

test('words are shown with short forms and symbols', () => {
  const { program } = build('main: movi r2, -1\nmov r3, r2\nbeq r2, r0, main+4\n.word 0xffffffff');
  const words = new Uint32Array(program.segments[0].bytes.buffer);
  expect([...words].map((word, index) => disassemble(word, 4 * index, program))).toEqual([
    'movi r2, -1',
    'mov r3, r2',
    'beq r2, zero, main+0x4',
    '.word 0xffffffff',
  ]);
  expect([8, 16].map((address) => symbolicAddress(program, address))).toEqual(['main+0x8', undefined]);
});

test.each(range(6))('the disassembly of seed %i assembles back to the same bytes', (seed) => {
  const { word, below } = seeded(seed);
  const noise = (address, length) => ({ address, bytes: Uint8Array.from(range(length), word) });
  const program =
    seed % 2
      ? build([randomSource(seed, 400), 'L1: ret\n.bss\nroom: .skip 9'], { textBase: 0x08000000 }).program
      : bareProgram([noise(0, 4000 + below(4)), noise(0x09000001, 99), noise(0xf0000000, 2001)], 8);
  const again = build([...disassembleProgram(program)].join('\n')).program;
  expect([again.entry, loaded(again)]).toEqual([program.entry, loaded(program)]);
});
