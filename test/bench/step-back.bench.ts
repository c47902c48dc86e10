// One step back after a billion cycles, through the whole command. The time depends on how far
// the last checkpoint lies behind, so the step is taken at several points after that too.
import { spawn } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { check, DE1, median, PROGRAMS, round, WORK } from './measure.ts';

const CYCLES = 1e9;
const TRIALS = 8;
const DRIVER = join(WORK, 'forever.s');
writeFileSync(DRIVER, '.global _start\n_start: movia sp, 0x08080000\n1: call bench\n br 1b\n');

function startDebugger(options) {
  const args = [DE1, 'debug', DRIVER, join(PROGRAMS, 'sort.s'), ...options];
  const child = spawn(process.execPath, args, { stdio: ['pipe', 'inherit', 'pipe'] });
  let said = '';
  let wake = () => {};
  child.stderr.on('data', (data) => {
    said += data;
    wake();
  });
  /** Returns the cycle at which a command stops, and the milliseconds that it took. */
  async function type(command) {
    const start = performance.now();
    child.stdin.write(`${command}\necho over\n`);
    while (!said.endsWith('\nover\n')) {
      await new Promise((resolve) => {
        wake = resolve;
      });
    }
    const cycle = Number(said.match(/(?<=^ {3}cycle )\d+/gm)?.at(-1));
    check(!said.includes('error'), said);
    said = '';
    return { cycle, ms: performance.now() - start };
  }
  return { child, type };
}

const peakMegabytes = (pid) => Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024;

const rows = {};
for (const [mode, options, stride] of [
  ['checks on', [], 300_007],
  ['--no-check', ['--no-check'], 4_700_003],
]) {
  const { child, type } = startDebugger(options);
  let runMs = 0;
  for (let cycle = 0; cycle < CYCLES; ) {
    const stop = await type(`step ${Math.max(1e6, Math.floor((CYCLES - cycle) / 64))}`);
    check(stop.cycle > cycle, 'the program has stopped');
    cycle = stop.cycle;
    runMs += stop.ms;
  }
  const first = [];
  const next = [];
  for (let trial = 0; trial < TRIALS; trial++) {
    const before = await type(`step ${stride}`);
    await type('step');
    const back = await type('reverse-step');
    check(back.cycle === before.cycle, `came back to cycle ${back.cycle}, not ${before.cycle}`);
    first.push(back.ms);
    next.push((await type('reverse-step')).ms);
  }
  rows[mode] = {
    'a billion cycles, s': round(runMs / 1000),
    'step back, median ms': round(median(first), 1),
    'worst ms': round(Math.max(...first), 1),
    'the next one, ms': round(median(next), 1),
    'peak MB': round(peakMegabytes(child.pid), 0),
  };
  child.stdin.end();
}
console.table(rows);
