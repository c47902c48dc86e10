import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readImage, writeImage } from '../../assembler/formats/formats.ts';
import { InputError } from '../../assembler/image/input-error.ts';
import { range, seeded } from '../support/random.ts';
import { RUNAWAY_SOURCES } from './runaway-sources.ts';
import { build, said } from './support.ts';

test.each(Object.keys(RUNAWAY_SOURCES))('%s is refused', (name) => {
  const [content, message] = RUNAWAY_SOURCES[name];
  expect(said(content, { findFile: (path) => ({ path, content }) }).join()).toMatch(message);
});

function mutated(original, { below, pick }) {
  const bytes = [...original];
  for (const _ of range(1 + below(4))) {
    const [at, from] = [below(bytes.length), below(bytes.length)];
    pick([
      () => bytes.splice(at, 1, pick([below(256), 0, 255, bytes[from]])),
      () => bytes.splice(at, below(8)),
      () => bytes.splice(at, 0, ...bytes.slice(from, from + below(30))),
    ])();
  }
  return Uint8Array.from(bytes);
}

const ROUNDS = Number(process.env.MUTATION_ROUNDS ?? 1);

test('a mutated source gives a program or an error', () => {
  const folder = new URL('../fixtures/assembler/', import.meta.url);
  const random = seeded(1);
  for (const name of readdirSync(folder).filter((file) => file.endsWith('.s'))) {
    const original = readFileSync(new URL(name, folder)).subarray(0, 1500);
    for (const _ of range(12 * ROUNDS)) {
      const { program, diagnostics } = build([mutated(original, random)], { listing: () => '' });
      expect(!program).toBe(diagnostics.some(({ severity }) => severity === 'error'));
    }
  }
});

test.each(['elf', 'srec', 'hex', 'quartus-hex', 'mif'])('a damaged %s image is read or refused', (format) => {
  const { program } = build('_start: movia r2, x\ncall _start\nx: ret');
  const image = writeImage(program, format);
  const random = seeded(2);
  // The padding before an ELF file's first section would draw most mutations.
  const interesting = [...image.keys()].filter((at) => at < 100 || at > image.length - 600);
  for (const _ of range(400 * ROUNDS)) {
    const damaged = format === 'elf' ? image.with(random.pick(interesting), random.word()) : mutated(image, random);
    try {
      readImage(damaged);
    } catch (error) {
      expect(error).toBeInstanceOf(InputError);
    }
  }
  expect(() => readImage(image.subarray(0, image.length - 8))).toThrow(/damaged|cut short/);
});
