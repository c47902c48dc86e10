import { once } from 'node:events';
import { createServer } from 'node:net';
import { setTimeout } from 'node:timers/promises';
import { cpuSeconds, median, round, startDe1 } from './measure.ts';

/** Node goes on compiling during the first of these. */
const SPANS = { 'first 10 s': 10, 'next 30 s': 30 };

async function untilPrompt(args) {
  const start = performance.now();
  const child = startDe1(['play', '--realtime', ...args]);
  await new Promise((resolve) => child.stdout.on('data', (data) => String(data).endsWith('> ') && resolve()));
  return { child, seconds: (performance.now() - start) / 1000 };
}

async function waiting(args) {
  const { child } = await untilPrompt(args);
  const shares = {};
  for (const [name, seconds] of Object.entries(SPANS)) {
    const before = cpuSeconds(child.pid);
    await setTimeout(1000 * seconds);
    shares[`${name}, % of a core`] = round((100 * (cpuSeconds(child.pid) - before)) / seconds, 1);
  }
  child.kill();
  return shares;
}

async function freeAddress() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return `127.0.0.1:${port}`;
}

const rows = {};
for (const [mode, args] of Object.entries({ default: [], solo: ['--solo'], hotseat: ['--hotseat'] })) {
  const times = [];
  for (let i = 0; i < 5; i++) {
    const { child, seconds } = await untilPrompt(args);
    times.push(seconds);
    child.kill();
  }
  rows[mode] = { 'first prompt, s': round(median(times)), ...(await waiting(args)) };
}
const address = await freeAddress();
const listener = await untilPrompt(['--listen', address]);
rows.connect = await waiting(['--connect', address]);
listener.child.kill();
console.table(rows);
