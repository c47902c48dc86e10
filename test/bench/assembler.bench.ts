// Builds a large program with de1 asm, and with GNU as and ld if they are on the PATH.

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { LAYOUT, mustRun } from '../assembler/gnu.ts';
import { plainSource, randomSource } from '../assembler/random-source.ts';
import { RUNAWAY_SOURCES } from '../assembler/runaway-sources.ts';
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

const SOURCES = {
  plain: plainSource,
  // With r1 in use, both would spend their time on warnings.
  mixed: (lines) => randomSource(1, lines).replace(/\b(r1|at)\b(?![=(])/g, 'r2'),
};

function measure(kind, lines) {
  writeFileSync(source, SOURCES[kind](lines));
  const runs = Array.from({ length: RUNS }, () => {
    const ours = timeDe1(['asm', source, '-o', elf]);
    check(ours.status === 0, 'the build failed');
    return { ...ours, gnu: findTool('nios2-elf-as') ? timeGnu() : Number.NaN };
  });
  const [seconds, gnu, megabytes] = ['seconds', 'gnu', 'megabytes'].map((key) => median(runs.map((run) => run[key])));
  return {
    kind,
    lines,
    'de1 asm, s': round(seconds, 3),
    'as + ld, s': round(gnu, 3),
    ratio: round(seconds / gnu),
    MB: round(megabytes, 0),
  };
}

for (const kind of Object.keys(SOURCES)) {
  const [small, large] = [20_000, 200_000].map((lines) => measure(kind, lines));
  console.table([small, large]);
  console.log(`Ten times the input costs ${round(large['de1 asm, s'] / small['de1 asm, s'])} times the time`);
}

const refusals = Object.entries(RUNAWAY_SOURCES).map(([name, [text]]) => {
  writeFileSync(join(WORK, 'self.s'), text);
  const stdio = ['pipe', 'pipe', 'ignore', 'pipe'];
  const { status, seconds, megabytes } = timeDe1(['asm', 'self.s', '-o', elf], { cwd: WORK, stdio });
  check(status === 1, `${name} was not refused`);
  return { refused: name, seconds: round(seconds), MB: round(megabytes, 0) };
});
console.table(refusals);
