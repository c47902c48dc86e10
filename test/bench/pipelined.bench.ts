// The pipelined engine beside the interpreter of the /e, in processor time for each instruction, and fast timing.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { assemble } from '../../dist/assembler/assemble.js';
import { Machine } from '../../dist/emulator/machine.js';
import { DE1 } from '../../dist/emulator/system/de1.js';
import { DE1_MEDIA } from '../../dist/emulator/system/de1-media.js';
import { PROGRAMS, round, SETS } from './measure.ts';

const INSTRUCTIONS = 2_300_000;
const TRIES = 20;
const dataCache = { bytes: 2048, lineBytes: 32, bit31Bypasses: true };
const fastCore = { core: 'f', instructionCacheBytes: 4096, dataCache, branchCounters: '2'.repeat(256) };
const ENGINES = {
  '/e': [DE1, { engine: 'interpreter' }],
  '/s': [DE1_MEDIA, {}],
  '/f': [{ ...DE1_MEDIA, cpu: { ...DE1_MEDIA.cpu, ...fastCore } }, {}],
  fast: [DE1_MEDIA, { timing: 'fast' }],
};

function start(name, [system, options]) {
  const sources = ['start.s', `${name}.s`].map((path) => ({ path, content: readFileSync(join(PROGRAMS, path)) }));
  const machine = new Machine(system, options);
  machine.load(assemble(sources, { textBase: 0 }).program);
  return machine;
}

/** Nanoseconds for each instruction, and times the board's pace, over the next stretch. */
function measure(machine) {
  const { cycle, instructions } = machine.cpu.state;
  const before = process.cpuUsage();
  const count = () => machine.cpu.state.instructions - instructions;
  while (count() < INSTRUCTIONS && machine.run({ untilCycle: machine.cycle + 2e6 }).reason === 'cycle-limit');
  const { user, system } = process.cpuUsage(before);
  return { ns: (1000 * (user + system)) / count(), pace: (machine.cycle - cycle) / 50 / (user + system) };
}

const rows = {};
// The last two miss the instruction cache at every line, but for hash on the /f.
for (const name of [...Object.keys(SETS[0]), 'hash', 'wide']) {
  // The engines take turns, so that a busy host slows them alike.
  const machines = Object.values(ENGINES).map((engine) => start(name, engine));
  const tries = Array.from({ length: TRIES }, () => machines.map(measure));
  const [economy, small, fast, translated] = machines.map((_, index) =>
    tries.map((results) => results[index]).reduce((best, result) => (result.ns < best.ns ? result : best)),
  );
  // This includes the time in which the engine has yet to remember the program.
  const total = (index) => tries.reduce((sum, results) => sum + results[index].ns, 0);
  rows[name] = {
    '/e, ns': round(economy.ns, 1),
    '/s over /e': round(small.ns / economy.ns, 1),
    '/s, whole run': round(total(1) / total(0), 1),
    '/s, times the board': round(small.pace, 1),
    '/f over /e': round(fast.ns / economy.ns, 1),
    '/f, whole run': round(total(2) / total(0), 1),
    '/f, times the board': round(fast.pace, 1),
    'fast timing, ns': round(translated.ns, 2),
  };
}
console.table(rows);
