// Whole processes beside qemu-nios2, with their results checked. QEMU=sieve,crc picks programs, and TURNS=1 is quicker.
import { spawnSync } from 'node:child_process';
import { chmodSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeImage } from '../../assembler/formats/formats.ts';
import { toolchain } from '../support/machine.ts';
import { range } from '../support/random.ts';
import { check, PROGRAMS, round, runProgram, SRAM, WORK } from './measure.ts';

const TURNS = Number(process.env.TURNS ?? 3);
/** It leaves room for the handler. */
const SDRAM = '0x400';
const resultsIn = (file) => JSON.parse(readFileSync(join(PROGRAMS, file), 'utf8'));
/** The second set is of shapes that are hard to translate well, and has a table of its own. */
const SETS = ['expected.json', 'expected-hard.json'].map(resultsIn);
const expected = Object.assign({}, ...SETS);

/** The data gets pages of its own, or QEMU would take each store for a change to the code. */
function timeQemu(name) {
  const sources = ['start-linux.s', `${name}.s`].map((path) => ({ path, content: readFileSync(join(PROGRAMS, path)) }));
  const { program } = toolchain.build(sources, { textBase: 0x10000, dataBase: 0x80000 });
  const elf = join(WORK, `${name}.elf`);
  writeFileSync(elf, writeImage(program, 'elf'));
  chmodSync(elf, 0o755);
  const start = performance.now();
  const { stdout, error } = spawnSync('qemu-nios2', [elf]);
  const seconds = (performance.now() - start) / 1000;
  check(!error, 'this benchmark needs qemu-nios2, from the package qemu-user');
  check(stdout.readUInt32LE() === expected[name], `${name} gave ${stdout.readUInt32LE()} under QEMU`);
  return { seconds };
}

function timeOurs(name, base, ...start) {
  const { seconds, megabytes, report } = runProgram([...start, `${name}.s`, '--text-base', base]);
  check(report.registers[2] === expected[name], `${name} gave ${report.registers[2]} from ${base}`);
  return { seconds, megabytes, instructions: report.instructions };
}

/** The best of each, from turns in which all are timed, since a busy host slows runs for many seconds together. */
function bestOf(timers) {
  const turns = range(TURNS).map(() => timers.map((time) => time()));
  return timers.map((_, i) => turns.map((turn) => turn[i]).reduce((a, b) => (a.seconds <= b.seconds ? a : b)));
}

function measure(name) {
  const [qemu, ...ours] = bestOf([
    () => timeQemu(name),
    ...[SRAM, SDRAM].flatMap((base) => ['start.s', 'start-timer.s'].map((start) => () => timeOurs(name, base, start))),
    () => timeOurs(name, SDRAM, '--defsym=FULL_HANDLER=1', 'start-timer.s'),
  ]);
  const [sram, sramTicking, sdram, sdramTicking, fullHandler] = ours;
  for (const ticking of [sramTicking, sdramTicking, fullHandler]) {
    check(ticking.instructions > sram.instructions + 100_000, `${name} was not interrupted`);
  }
  return {
    'QEMU, s': qemu.seconds,
    'SRAM, s': sram.seconds,
    'SRAM / QEMU': sram.seconds / qemu.seconds,
    'SDRAM / QEMU': sdram.seconds / qemu.seconds,
    'timer, SRAM': sramTicking.seconds / sram.seconds,
    'timer, SDRAM': sdramTicking.seconds / sdram.seconds,
    'full handler, SDRAM': fullHandler.seconds / sdram.seconds,
    MB: Math.max(...ours.map(({ megabytes }) => megabytes)),
  };
}

const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]));

for (const set of SETS) {
  const names = Object.keys(set).filter((name) => process.env.QEMU?.split(',').includes(name) ?? true);
  if (names.length === 0) continue;
  const rows = Object.fromEntries(names.map((name) => [name, measure(name)]));
  const all = Object.values(rows);
  rows['geometric mean'] = mapValues(
    all[0],
    (_, column) => all.reduce((product, row) => product * row[column], 1) ** (1 / all.length),
  );
  console.table(mapValues(rows, (row) => mapValues(row, (value) => round(value))));
}
