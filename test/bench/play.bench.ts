import { setTimeout } from 'node:timers/promises';
import { cpuSeconds, median, round, startDe1 } from './measure.ts';

/** Until then Node is still compiling. */
const SETTLING_SECONDS = 10;
const WAIT_SECONDS = 10;

async function untilPrompt(args) {
  const start = performance.now();
  const child = startDe1(['play', '--realtime', ...args]);
  await new Promise((resolve) => child.stdout.on('data', (data) => String(data).endsWith('> ') && resolve()));
  return { child, seconds: (performance.now() - start) / 1000 };
}

const rows = {};
for (const [mode, args] of Object.entries({ default: [], solo: ['--solo'], hotseat: ['--hotseat'] })) {
  const times = [];
  for (let i = 0; i < 5; i++) {
    const { child, seconds } = await untilPrompt(args);
    times.push(seconds);
    child.kill();
  }
  const { child } = await untilPrompt(args);
  await setTimeout(SETTLING_SECONDS * 1000);
  const before = cpuSeconds(child.pid);
  await setTimeout(1000 * WAIT_SECONDS);
  const share = (cpuSeconds(child.pid) - before) / WAIT_SECONDS;
  child.kill();
  rows[mode] = { 'first prompt, s': round(median(times)), 'waiting, % of a core': round(100 * share, 1) };
}
console.table(rows);
