// The first minute of board time of each program, without the translator.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { check, PROGRAMS, round, runProgram, SRAM } from './measure.ts';

const CYCLES = 60 * 50_000_000;
const rows = {};

for (const [memory, base] of Object.entries({ SRAM, SDRAM: '0' })) {
  for (const name of Object.keys(JSON.parse(readFileSync(join(PROGRAMS, 'expected.json'), 'utf8')))) {
    const args = ['start.s', `${name}.s`, '--text-base', base, '--max-cycles', String(CYCLES)];
    const { seconds, megabytes, report } = runProgram([...args, '--engine', 'interpreter']);
    const translated = runProgram([...args, '--engine', 'jit']).report;
    check(JSON.stringify(report) === JSON.stringify(translated), `the engines differ on ${name} from ${memory}`);
    rows[`${name}, ${memory}`] = {
      seconds: round(seconds),
      'times the board': round(report.cycles / 50e6 / seconds, 1),
      MIPS: round(report.instructions / 1e6 / seconds, 0),
      MB: round(megabytes, 0),
    };
  }
}
console.table(rows);
