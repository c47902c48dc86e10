import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { de1, scratch, startDe1 } from '../support/cli.ts';

const PROGRAM = `_start: movia sp, 0x08080000
  call lights
  movia r8, 0x10001000
  movi r9, 'k'
  stwio r9, 0(r8)
  stwio r9, 16(r8)
  ldw r9, 0(sp)
  break
lights: movia r16, 0x10000000
  movi r9, 5
  stwio r9, 0(r16)
  ret
`;

/** The changes of each signal, as pairs of a time and a value. */
function readVcd(text) {
  const names = Object.fromEntries(
    [...text.matchAll(/\$var wire \d+ (\S+) (\w+)/g)].map(([, code, name]) => [code, name]),
  );
  const changes = {};
  let time = -1;
  for (const line of text.split('$enddefinitions $end\n')[1].split('\n')) {
    const [, bits, code] = /^b(\d+) (\S+)$/.exec(line) ?? /^([01])(\S+)$/.exec(line) ?? [];
    if (code) changes[names[code]] = [...(changes[names[code]] ?? []), [time, Number.parseInt(bits, 2)]];
    if (!line.startsWith('#')) continue;
    expect(Number(line.slice(1))).toBeGreaterThan(time);
    time = Number(line.slice(1));
  }
  return changes;
}

test('checks, a profile, a trace and a waveform come from one run, and standard output stays clean', () => {
  const cwd = scratch({ 'a.s': PROGRAM });
  const read = (name) => readFileSync(join(cwd, name), 'utf8');
  const options = ['--trace', 't.txt', '--vcd', 'w.vcd', '--report', 'r.json', '--text-base', '0x09000000'];
  const { status, stdout, stderr } = de1(['run', '--check', '--profile', 'a.s', ...options], { cwd });
  expect([status, stdout]).toEqual([0, 'k']);
  expect(stderr).toMatch(/a\.s:12:3: warning: lights returns with r16 changed .*\[callee-saved\]/);
  expect(stderr.match(/no memory or device/g)).toHaveLength(1);
  const report = JSON.parse(read('r.json'));
  expect(report.findings.map(({ check }) => check)).toEqual(['callee-saved', 'unmapped-access']);
  expect(report.profile.cycles).toBe(report.cycles);
  expect(stderr).toContain(`Profile: ${report.cycles} cycles, ${report.instructions} instructions`);

  const rows = read('t.txt')
    .split('\n')
    .filter((line) => /^ *\d/.test(line))
    .map((line) => line.trim().split(/\s+/));
  expect(rows).toHaveLength(report.instructions);
  let cycle = 0;
  for (const [start, cost] of rows) {
    expect(Number(start)).toBe(cycle);
    cycle += Number(cost);
  }
  expect(cycle).toBe(report.cycles);
  expect(read('t.txt')).toMatch(/lights\+0xc +stwio r9, 0\(r16\) +\[10000000\]=00000005\n/);

  const signals = readVcd(read('w.vcd'));
  expect(signals.pc.slice(0, -1)).toEqual(rows.map(([start, , pc]) => [20 * start, Number.parseInt(pc, 16)]));
  expect(
    Object.entries(signals)
      .find(([name]) => /red/i.test(name))[1]
      .map(([, value]) => value),
  ).toEqual([0, 5]);
  const bitAt = (n) => signals.txd.findLast(([time]) => time <= signals.txd[1][0] + ((n + 1.5) * 1e9) / 115200)[1];
  expect(String.fromCharCode([0, 1, 2, 3, 4, 5, 6, 7].reduce((byte, n) => byte | (bitAt(n) << n), 0))).toBe('k');
  expect(readdirSync(cwd).sort()).toEqual(['a.s', 'r.json', 't.txt', 'w.vcd']);
});

test('a check can be skipped, and a mistake in the options is named', () => {
  const cwd = scratch({ 'a.s': PROGRAM });
  const run = (...args) => de1(['run', 'a.s', ...args], { cwd });
  expect(run('--skip-checks', 'callee-saved, Unmapped-Access')).toMatchObject({ status: 0, stderr: '' });
  expect(run('--only-checks', 'stack')).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/no check 'stack'.*stack-balance/),
  });
  expect(run('--trace', 'a.s')).toMatchObject({ status: 1, stderr: expect.stringMatching(/would be lost/) });
  expect(run('--trace', 't', '--vcd', 'no/w')).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/cannot write no\/w/),
  });
  expect(readdirSync(cwd)).toEqual(['a.s']);
});

test('an interrupted run keeps its profile and its waveform', async () => {
  const cwd = scratch({
    'a.s': `_start: movia r8, 0x10001000\n movi r9, 'k'\n stwio r9, 0(r8)\n1: addi r2, r2, 1\n br 1b`,
  });
  const { child, readUntil, status, seen } = startDe1(['run', 'a.s', '--profile', '--vcd', 'w.vcd'], { cwd });
  await readUntil(/k/);
  child.kill('SIGINT');
  expect(await status).toBe(130);
  expect(seen.stderr).toMatch(/Profile: \d+ cycles/);
  expect(readdirSync(cwd).sort()).toEqual(['a.s', 'w.vcd']);
});
