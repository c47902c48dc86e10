// Runs of the pipelined engine with its memo, beside runs on the stage loop alone.
import { deepStrictEqual } from 'node:assert';
import { boot } from './machine.ts';
import { randomTrace } from './pipelined-programs.ts';
import { PIPELINED_TRACES, startTrace } from './pipelined-traces.ts';
import { range, seeded } from './random.ts';
import { CACHED_SYSTEMS, CACHED_VARIANTS } from './random-machines.ts';

const OPTIONS = [{ engine: 'interpreter' }, { translateAtOnce: true }];
const STOPS = 12;

/** Returns the share of the instructions that the memo ran. */
function compare(seed, random, start) {
  const runs = OPTIONS.map(start);
  const [plain, memoised] = runs.map(({ machine }) => machine);
  for (const stop of range(STOPS)) {
    const untilCycle = plain.cycle + 1 + random.below(random.pick([50, 5000, 60_000]));
    const [expected, actual] = runs.map(({ machine, limits }) => [
      machine.run({ ...limits, untilCycle }),
      machine.snapshot(),
    ]);
    deepStrictEqual(actual, expected, `seed ${seed}, stop ${stop}`);
  }
  return memoised.statistics.memoised / Math.max(1, memoised.cpu.state.instructions);
}

/** For a program with interrupts, flushes and changed code, on the system of a trace. */
export function compareOnTraceSystem(seed) {
  const random = seeded(seed);
  const trace = randomTrace(random, PIPELINED_TRACES[seed % PIPELINED_TRACES.length], 1000);
  return compare(seed, random, (options) => startTrace(trace, options));
}

/** A loop whose branches, calls and addresses follow a random number in r2, so that no two rounds are alike. */
function wanderingSource(random, system) {
  const { below, pick, chance } = random;
  const register = () => `r${4 + below(4)}`;
  const some = (most, form) => range(below(most + 1)).flatMap(form);
  const stir = () => ['slli r3, r2, 13', 'xor r2, r2, r3', 'srli r3, r2, 17', 'xor r2, r2, r3', 'roli r2, r2, 5'];
  const arithmetic = ['add', 'xor', 'cmpltu', 'sll', ...(system.cpu.multiplier ? ['mul', 'divu'] : [])];
  const calculate = () => `${pick(arithmetic)} ${register()}, ${register()}, ${pick([register(), 'r2'])}`;
  // r16 to r18 point into the three memories, and r19 at the code, which shares rows with its data.
  const access = () => {
    const name = pick(['ldw', 'stw', 'ldw', 'stw', 'ldbu', 'stb', 'ldh', 'sth']);
    const size = { b: 1, h: 2, w: 4 }[name[2]];
    const base = pick([16, 16, 16, 17, 18, ...(name[0] === 'l' ? [19] : [])]);
    const aim = [`andi r8, r2, ${pick([3, 0x23, 0x21f, 0xe3f]) & -size}`, `add r8, r8, r${base}`];
    const next = some(2, () => `${pick(['ldw', name[0] === 'l' && base === 19 ? 'ldw' : 'stw'])} r9, 28(r${base})`);
    return [...aim, `${name} ${register()}, 0(r8)`, ...next];
  };
  const beside = () => ['movia r8, 3f', 'stw r2, 0(r8)', 'br 4f', '3: .word 0', '4:'];
  const plain = () => pick([calculate, calculate, access, access, stir])();
  const branch = () => [
    `andi r3, r2, ${1 << below(16)}`,
    `${pick(['beq', 'bne'])} r3, zero, 1f`,
    ...some(5, plain),
    '1:',
  ];
  const leaf = () => pick([plain, plain, branch])();
  const call = () =>
    chance(0.5)
      ? `call f${below(4)}`
      : ['andi r3, r2, 12', 'movia r8, table', 'add r3, r3, r8', 'ldw r3, 0(r3)', 'callr r3'];
  const forms = [leaf, leaf, leaf, leaf, call, ...(chance(0.2) ? [beside] : [])];
  return [
    '_start: movi r2, 1234; movia r19, _start',
    ...system.memories.map(({ base }, index) => `movia r${16 + index}, ${base + (index === 2 ? 0x1000 : 0x4000)}`),
    ...['again:', ...stir(), ...some(pick([4, 15, 40]), () => pick(forms)()), 'br again'],
    ...range(4).flatMap((n) => [`f${n}:`, ...some(4, leaf), 'ret', `.skip ${4 * below(128)}`]),
    'table: .word f0, f1, f2, f3',
  ].join('\n');
}

export function compareWandering(seed) {
  const random = seeded(seed);
  const system = random.pick(random.chance(0.5) ? CACHED_SYSTEMS : CACHED_VARIANTS);
  const source = wanderingSource(random, system);
  const textBase = system.memories[random.chance(0.8) ? 0 : 1].base;
  return compare(seed, random, (options) => ({ machine: boot(source, { system, textBase, ...options }).machine }));
}
