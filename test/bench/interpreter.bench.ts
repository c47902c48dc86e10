import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { check, PROGRAMS, round, timeDe1, WORK } from './measure.ts';

const expected = JSON.parse(readFileSync(join(PROGRAMS, 'expected.json'), 'utf8'));
const reportFile = join(WORK, 'report.json');
const rows = {};

for (const [memory, base] of Object.entries({ SRAM: '0x08000000', SDRAM: '0' })) {
  for (const name of Object.keys(expected)) {
    const args = [
      'run',
      'start.s',
      `${name}.s`,
      '--text-base',
      base,
      '--engine',
      'interpreter',
      '--report',
      reportFile,
    ];
    const { seconds, megabytes } = timeDe1(args, { cwd: PROGRAMS });
    const { registers, cycles, instructions } = JSON.parse(readFileSync(reportFile, 'utf8'));
    check(registers[2] === expected[name], `${name} gave ${registers[2]} from ${memory}`);
    rows[`${name}, ${memory}`] = {
      seconds: round(seconds),
      'times the board': round(cycles / 50e6 / seconds, 1),
      MIPS: round(instructions / 1e6 / seconds, 0),
      MB: round(megabytes, 0),
    };
  }
}
console.table(rows);
