import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { check, PROGRAMS, round, timeDe1, WORK } from './measure.ts';

const reportFile = join(WORK, 'report.json');
const MODES = {
  '--check': [400e6, '--check'],
  '--profile': [400e6, '--profile'],
  '--trace': [20e6, '--trace', join(WORK, 'trace.txt')],
  '--vcd': [20e6, '--vcd', join(WORK, 'run.vcd')],
};
const rows = {};

for (const [mode, [limit, ...options]] of Object.entries(MODES)) {
  const args = ['run', 'start.s', 'calls.s', '--max-cycles', `${limit}`, '--report', reportFile, ...options];
  const { seconds, megabytes } = timeDe1(args, { cwd: PROGRAMS, stdio: ['pipe', 'pipe', 'ignore', 'pipe'] });
  const { cycles, instructions, findings = [], profile } = JSON.parse(readFileSync(reportFile, 'utf8'));
  check(findings.length === 0, `calls.s tripped ${findings[0]?.check}`);
  check(!profile || profile.cycles === cycles, "the profile's cycles are not the run's");
  rows[mode] = {
    seconds: round(seconds),
    'times the board': round(cycles / 50e6 / seconds, 1),
    MIPS: round(instructions / 1e6 / seconds, 1),
    MB: round(megabytes, 0),
  };
}
console.table(rows);
