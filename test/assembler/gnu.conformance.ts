import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { disassembleProgram } from '../../assembler/disassemble/program.ts';
import { readImage, writeImage } from '../../assembler/formats/formats.ts';
import { lineAt } from '../../assembler/image/program.ts';
import { scratch } from '../support/cli.ts';
import { range } from '../support/random.ts';
import { needs } from '../support/tools.ts';
import { BINUTILS, difference, gnu, gnuBuild, gnuSources, LAYOUT, mustRun, ourBuild } from './gnu.ts';
import { SAMPLES } from './language-samples.ts';
import { randomSource } from './random-source.ts';

function written(...sources) {
  const work = scratch(Object.fromEntries(sources.map((source, index) => [`${index}.s`, `${source}\n`])));
  return { work, paths: sources.map((_, index) => join(work, `${index}.s`)) };
}

test("GNU's own tests give the same bytes, or fail in both", (context) => {
  needs(context, ...BINUTILS);
  const suite = gnuSources('binutils-2.40/gas/testsuite/gas/nios2');
  const work = scratch();
  const counts = { same: 0, refused: 0 };
  for (const name of readdirSync(suite).filter((file) => file.endsWith('.s'))) {
    const paths = [join(suite, name)];
    let theirs = gnuBuild(paths, work);
    // Many name symbols that they do not define, so a second file does.
    const missing = new Set([...(theirs.error ?? '').matchAll(/undefined reference to `(\w+)'/g)].map((m) => m[1]));
    if (missing.size) {
      paths.push(join(work, 'missing.s'));
      writeFileSync(paths[1], [...missing].map((symbol) => `.global ${symbol}\n${symbol}: nop\n`).join(''));
      theirs = gnuBuild(paths, work);
    }
    const ours = ourBuild(paths);
    if (theirs.bytes) expect.soft(difference(ours, theirs), name).toBeUndefined();
    else expect.soft(ours.program && theirs.error, name).toBeUndefined();
    counts[theirs.bytes ? 'same' : 'refused']++;
  }
  console.log("GNU's tests:", counts);
  expect(counts.same).toBeGreaterThan(35);
});

test.for([
  ...range(10).map((seed) => [seed, 1000]),
  [10, 15_000], // Long enough for far branches.
])('seed %i gives the same bytes for %i random lines', ([seed, lines], context) => {
  needs(context, ...BINUTILS);
  const { work, paths } = written(randomSource(seed, lines));
  expect(difference(ourBuild(paths), gnuBuild(paths, work))).toBeUndefined();
});

test("the samples' recorded bytes are GNU's", async (context) => {
  needs(context, ...BINUTILS);
  const entries = Object.entries(SAMPLES).map(([name, sources]) => {
    const { work, paths } = written(...sources);
    const { bytes, error } = gnuBuild(paths, work);
    return [name, error ?? bytes.toString('hex')];
  });
  const text = `${JSON.stringify(Object.fromEntries(entries), null, 2)}\n`;
  await expect(text).toMatchFileSnapshot('../fixtures/assembler/samples.json');
});

function ourFiles() {
  const { work, paths } = written(randomSource(1, 500), '.section .reset, "ax"\nnop\n\nnop\n.bss\nroom: .skip 8');
  const ours = ourBuild(paths);
  const save = (format) => {
    writeFileSync(join(work, format), writeImage(ours.program, format));
    return join(work, format);
  };
  return { ...ours, work, paths, save };
}

test('readelf, nm and objdump read our ELF file', (context) => {
  needs(context, ...BINUTILS);
  const { program, work, paths, save } = ourFiles();
  const elf = save('elf');
  expect(gnu('readelf', ['--all', '--debug-dump', '--enable-checks', elf])).toMatchObject({ status: 0, stderr: '' });
  const theirs = gnuBuild(paths, work).elf;
  const symbols = (file) => mustRun('nm', [file]).replace(/ \w /g, ' ');
  expect(symbols(elf)).toBe(symbols(theirs));
  const code = (file) => mustRun('objdump', ['-d', file]).match(/^ +[\da-f]+:\t.*/gm);
  expect(code(elf)).toEqual(code(theirs));

  const { stdout, stderr } = gnu('objdump', ['-d', '-l', elf]);
  expect(stderr).toBe('');
  const marked = [...stdout.matchAll(/^(\/.*):(\d+)\n +([\da-f]+):\t/gm)];
  expect(marked.length).toBeGreaterThan(400);
  for (const [, file, line, address] of marked) {
    expect(lineAt(program, Number.parseInt(address, 16))).toMatchObject({ file, line: Number(line) });
  }
});

test.for([
  ['srec', ['-motorola']],
  ['hex', ['-intel']],
  ['mif', ['-memory_initialization_file']],
])('srec_cat and we read one another in %s', ([format, flags], context) => {
  needs(context, 'srec_cat');
  const { bytes, save } = ourFiles();
  const read = spawnSync('srec_cat', [save(format), ...flags, '-o', '-', '-binary']);
  expect(String(read.stderr)).toBe('');
  expect(read.stdout.equals(bytes)).toBe(true);
  const theirs = spawnSync('srec_cat', [save('bin'), '-binary', '-o', '-', ...flags]).stdout;
  expect(bytes.equals(readImage(theirs).segments[0].bytes)).toBe(true);
});

test('GNU as takes our disassembly back to the same bytes', (context) => {
  needs(context, ...BINUTILS);
  const { program, bytes } = ourBuild(
    written(
      randomSource(2, 2000)
        .replace(/\.(p2)?align [34]/g, '.align 2')
        .replace(/\.(quad)/g, '.8byte'),
    ).paths,
  );
  const { work, paths } = written([...disassembleProgram(program)].join('\n'));
  expect(difference({ bytes }, gnuBuild(paths, work))).toBeUndefined();
});

test.for([2, 3, 4, 5])("the lines of GCC's DWARF %i are read from its ELF file and its source", (version, context) => {
  needs(context, ...BINUTILS, 'nios2-elf-gcc', 'nios2-elf-addr2line');
  const cwd = scratch({
    'inc/twice.h': 'static int twice(int x) {\n  return x + x;\n}\n',
    'a.c': '#include "inc/twice.h"\nint n;\nint _start(void) {\n  while (n < 9)\n    n += twice(n);\n  return n;\n}\n',
  });
  // The reference is always version 4, because addr2line 2.40 names the wrong file for some of version 5.
  for (const [name, dwarf] of Object.entries({ reference: 4, a: version })) {
    mustRun('gcc', [`-gdwarf-${dwarf}`, '-S', 'a.c'], { cwd });
    mustRun('as', [`--gdwarf-${dwarf}`, 'a.s', '-o', 'a.o'], { cwd });
    mustRun('ld', ['-T', LAYOUT, 'a.o', '-o', `${name}.elf`], { cwd });
  }
  const read = readImage(readFileSync(join(cwd, 'a.elf')));
  const addresses = range(read.sections[0].size / 4).map((index) => 0x200 + 4 * index);
  const expected = mustRun('addr2line', ['-e', 'reference.elf', ...addresses.map((at) => at.toString(16))], { cwd });
  for (const program of [read, ourBuild([join(cwd, 'a.s')]).program]) {
    const places = addresses.map((at) => `${lineAt(program, at).file}:${lineAt(program, at).line}`);
    expect(places).toEqual(expected.match(/(inc\/twice\.h|a\.c):\d+/g));
  }
});
