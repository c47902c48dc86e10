// Builds a large program with de1 asm, and with GNU as and ld if they are on the PATH.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { LAYOUT, mustRun } from '../assembler/gnu.ts';
import { randomSource } from '../assembler/random-source.ts';
import { findTool } from '../support/tools.ts';
import { check, median, round, timeDe1, WORK } from './measure.ts';

const RUNS = 5;
const [source, object, elf] = ['large.s', 'large.o', 'large.elf'].map((name) => join(WORK, name));

function timeGnu() {
  const start = performance.now();
  mustRun('as', [source, '-o', object]);
  mustRun('ld', ['-T', LAYOUT, object, '-o', elf]);
  return (performance.now() - start) / 1000;
}

const rows = [20_000, 200_000].map((lines) => {
  // With r1 in use, both would spend their time on warnings.
  writeFileSync(source, randomSource(1, lines).replace(/\b(r1|at)\b(?![=(])/g, 'r2'));
  const runs = Array.from({ length: RUNS }, () => {
    const ours = timeDe1(['asm', source, '-o', elf]);
    check(ours.status === 0, 'the build failed');
    return { ...ours, gnu: findTool('nios2-elf-as') ? timeGnu() : Number.NaN };
  });
  const [seconds, gnu, megabytes] = ['seconds', 'gnu', 'megabytes'].map((key) => median(runs.map((run) => run[key])));
  return {
    lines,
    'de1 asm, s': round(seconds, 3),
    'as + ld, s': round(gnu, 3),
    ratio: round(seconds / gnu),
    MB: round(megabytes, 0),
  };
});
console.table(rows);
console.log(`Ten times the input costs ${round(rows[1]['de1 asm, s'] / rows[0]['de1 asm, s'])} times the time`);
