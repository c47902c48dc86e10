import { existsSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { assemble } from '../../assembler/assemble.ts';
import { flatten } from '../../assembler/formats/binary.ts';

const fixture = (name) => new URL(`../fixtures/assembler/${name}`, import.meta.url);
const source = (name) => ({ path: name, content: readFileSync(fixture(name)) });
const { cases } = JSON.parse(readFileSync(fixture('expected.json'), 'utf8'));

const build = (name) =>
  assemble([source(`${name}.s`)], {
    textBase: 0x200,
    findFile: (file) => (existsSync(fixture(file)) ? source(file) : { tried: [file] }),
  });

function imageFromZero(program) {
  const { address, bytes } = flatten(program);
  return Buffer.concat([Buffer.alloc(address), bytes]);
}

const TOLERATED = ['reject_utf8_bom', 'reject_upper_case_register', 'reject_slash_comment'];
const DIFFERENT = [...TOLERATED, 'movia_label_difference', 'sections_missing_flags'];
const same = Object.keys(cases).filter((name) => !DIFFERENT.includes(name));

describe('as GNU as and ld', () => {
  test.each(same.filter((name) => cases[name].ok))('%s gives the same bytes, sections and symbols', (name) => {
    const { program, diagnostics } = build(name);
    expect(diagnostics.filter(({ severity }) => severity === 'error')).toEqual([]);
    expect(imageFromZero(program).toString('hex')).toBe(cases[name].hex);
    expect(Object.fromEntries(program.symbols.map(({ name, value }) => [name, value]))).toEqual(cases[name].symbols);
    const sections = program.sections.map(({ name, address, size, kind }) => [
      name,
      { address, size, loaded: kind !== 'zeroed' },
    ]);
    expect(Object.fromEntries(sections)).toEqual(cases[name].sections);
    const warned = diagnostics.map(({ location }) => location.line);
    expect(warned).toEqual(expect.arrayContaining(cases[name].warnings.map(({ line }) => line)));
  });

  test.each(same.filter((name) => !cases[name].ok))('%s fails on the same line', (name) => {
    const { program, diagnostics } = build(name);
    expect(program).toBeUndefined();
    expect(diagnostics.find(({ severity }) => severity === 'error').location.line).toBe(cases[name].line);
  });
});

test.each([
  'percent_trailing_text',
  'pseudo_operand_rewrite',
  'literal_char',
  'string_escapes',
  'align_word_leaves_label',
  'align_insn_stale_state',
])('%s gets a warning, though the bytes are the same', (name) => {
  expect(build(name).diagnostics[0]).toMatchObject({ severity: 'warning' });
});

describe('unlike GNU', () => {
  test.each(TOLERATED)('%s is accepted with one warning', (name) => {
    const { program, diagnostics } = build(name);
    expect(program).toBeDefined();
    expect(diagnostics).toMatchObject([{ severity: 'warning', location: { line: cases[name].line } }]);
  });

  test('.exceptions is loaded without its flags', () => {
    const { program, diagnostics } = build('sections_missing_flags');
    expect(imageFromZero(program).readUint32LE(0x20)).toBe(0xef80083a);
    expect(diagnostics).toMatchObject([{ severity: 'warning' }]);
  });

  test('movia loads the value as written', () => {
    const { program, diagnostics } = build('movia_label_difference');
    expect(diagnostics.map(({ location }) => location.line)).toEqual([6, 7, 9]);
    const image = imageFromZero(program);
    const lowHalf = (address) => (image.readUint32LE(address) >>> 6) & 0xffff;
    expect([0x204, 0x20c, 0x218].map(lowHalf)).toEqual([12, 8, 42]);
  });
});
