// A grader's work: 1,000 short cases, each on a fresh or a restored board. It runs the built package.
import { check, round } from './measure.ts';

const { assemble, Board } = await import(new URL('../../dist/host-console/library/index.js', import.meta.url).href);

const CASES = 1000;
const SOURCE = `
sum:    movi r2, 0
1:      ldw r3, 0(r4)
        add r2, r2, r3
        addi r4, r4, 4
        subi r5, r5, 1
        bne r5, zero, 1b
        ret
        .data
values: .skip 80`;

function grade(board, index) {
  board.writeWords('values', new Array(20).fill(index));
  check(board.call('sum', ['values', 20]).value === 20 * index, `case ${index} gave the wrong sum`);
}

function restoring(program, options) {
  const board = new Board(program, options);
  const start = board.snapshot();
  return () => {
    board.restore(start);
    return board;
  };
}

const { program } = assemble(SOURCE);
const ways = {
  restored: () => restoring(program),
  'restored, with checks': () => restoring(program, { checks: true }),
  'restored, de1-soc': () => restoring(program, { system: 'de1-soc' }),
  fresh: () => () => new Board(program),
  'fresh, with checks': () => () => new Board(program, { checks: true }),
};

const rows = {};
for (const [name, prepare] of Object.entries(ways)) {
  const [start, usage] = [performance.now(), process.cpuUsage()];
  const nextBoard = prepare();
  for (let index = 0; index < CASES; index++) grade(nextBoard(), index);
  const { user, system } = process.cpuUsage(usage);
  rows[name] = {
    '1,000 cases, s': round((performance.now() - start) / 1000),
    'processor, s': round((user + system) / 1e6),
  };
}
console.table(rows);
