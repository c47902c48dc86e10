// The translator on the benchmark's programs, and on other large ones.
import { deepStrictEqual } from 'node:assert';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Machine } from '../../../emulator/machine.ts';
import { Inspector } from '../../../host-console/checks/inspector.ts';
import { build, toolchain } from '../../support/machine.ts';
import { range } from '../../support/random.ts';

const benchSource = (name) => readFileSync(new URL(`../../bench/programs/${name}.s`, import.meta.url), 'utf8');
const FAST_TIMER = benchSource('start-timer').replace('49999', '2999');
const COMPILED = ['sieve', 'crc', 'sort', 'calls', 'dispatch', 'life'];

const BASES = [0x08000000, 0x400];

function built(start, name, textBase) {
  const sources = [
    { path: 'start.s', content: start },
    { path: 'bench.s', content: benchSource(name) },
  ];
  return toolchain.build(sources, { textBase }).program;
}

function loaded(start, name, textBase, options = {}) {
  const machine = new Machine(undefined, options);
  machine.load(built(start, name, textBase));
  return machine;
}

test.each(COMPILED.flatMap((name) => BASES.map((base) => [name, base])))(
  'compiled code under a fast timer stays translated, and ends as it does interpreted: %s at %i',
  (name, textBase) => {
    const [plain, fast] = [{ engine: 'interpreter' }, {}].map((options) => loaded(FAST_TIMER, name, textBase, options));
    for (const machine of [plain, fast]) machine.run({ untilCycle: 100_000_000 });
    deepStrictEqual(fast.snapshot(), plain.snapshot());
    expect(fast.statistics.translated / fast.cpu.state.instructions).toBeGreaterThan(0.9);
  },
);

test.each([
  ['calls', BASES[0]],
  ['life', BASES[1]],
])('checked and profiled code stays translated, and counts as it does interpreted: %s at %i', (name, textBase) => {
  const program = built(`.equ FULL_HANDLER, 1\n${benchSource('start-timer')}`, name, textBase);
  const [plain, fast] = [{ engine: 'interpreter' }, {}].map((options) => {
    const machine = new Machine(undefined, options);
    machine.load(program);
    const inspector = new Inspector(machine, program, { profile: true });
    machine.run({ untilCycle: 40_000_000 });
    return { machine, seen: [inspector.findings, inspector.profile(), inspector.openCalls()] };
  });
  deepStrictEqual(fast.seen, plain.seen);
  expect(fast.machine.statistics.translated / fast.machine.cpu.state.instructions).toBeGreaterThan(0.8);
});

test.each(BASES)('long straight code is soon translated again after each interrupt, at %i', (textBase) => {
  const start = benchSource('start-timer');
  const [plain, fast] = [{ engine: 'interpreter' }, {}].map((options) => loaded(start, 'hash', textBase, options));
  const interpreted = () => fast.cpu.state.instructions - fast.statistics.translated;
  // With one jump in a thousand instructions, it is slow to become hot.
  fast.run({ untilCycle: 100_000_000 });
  const before = interpreted();
  for (const machine of [plain, fast]) machine.run({ untilCycle: 200_000_000 });
  deepStrictEqual(fast.snapshot(), plain.snapshot());
  const ticks = 100_000_000 / 50_000;
  expect((interpreted() - before) / ticks).toBeLessThan(40);
});

test.each([
  ['no timer', benchSource('start')],
  ['a fast timer', FAST_TIMER],
])('a program with no hot spot is translated about once, in few modules: %s', (_, start) => {
  const machine = loaded(start, 'wide', 0x08000000);
  machine.run({ untilCycle: 2_000_000_000 });
  const { cached, translated } = machine.statistics;
  const copies = cached.addresses.flatMap((region) => [...region]);
  expect(translated / machine.cpu.state.instructions).toBeGreaterThan(0.9);
  expect(copies.length / new Set(copies).size).toBeLessThan(1.5);
  expect(cached.modules).toBeLessThan(20);
});

test('a program with more ways to run than the tables of costs hold is still timed right', () => {
  const pointers = range(11).map((bit) => `r${10 + bit}`);
  const aim = pointers.map((pointer, bit) => `srli r3, r2, ${bit}; andi r3, r3, 2; add ${pointer}, r8, r3`).join('\n');
  const stores = pointers.map((pointer) => `stb r2, 0(${pointer})`).join('\n');
  const shapes = range(12).map((shape) => `slli r3, r2, ${shape}\n${stores}\nnop\nbr 1f\n1:`);
  const source = `_start: movia r8, 0x10000; movi r2, 1
    loop: slli r3, r2, 13; xor r2, r2, r3; srli r3, r2, 17; xor r2, r2, r3; slli r3, r2, 5; xor r2, r2, r3
    ${aim}\n${shapes.join('\n')}\nbr loop`;
  const [plain, fast] = [{ engine: 'interpreter' }, {}].map((options) => {
    const machine = new Machine(undefined, options);
    machine.load(build(source, { textBase: 0x400 }));
    machine.run({ untilCycle: 100_000_000 });
    return machine;
  });
  deepStrictEqual(fast.snapshot(), plain.snapshot());
  expect(fast.statistics.translated / fast.cpu.state.instructions).toBeGreaterThan(0.9);
});

test('a program that keeps making new code soon stops being compiled', () => {
  const machine = new Machine();
  machine.load(build(benchSource('rewrite'), { textBase: 0x08000000 }));
  machine.run({ untilCycle: 300_000_000 });
  const { modules } = machine.statistics.cached;
  machine.run({ untilCycle: 600_000_000 });
  expect(modules).toBeGreaterThan(0);
  expect(machine.statistics.cached.modules).toBe(modules);
});

test('thousands of rewritten routines that warm up together are not compiled together', () => {
  const machine = new Machine();
  machine.load(build(benchSource('rewrite').replace('20000', '2000'), { textBase: 0x08000000 }));
  machine.run({ untilCycle: 1_000_000_000 });
  expect(machine.statistics.cached.blocks).toBeLessThan(2000);
});
