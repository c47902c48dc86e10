import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readImage } from '../../assembler/formats/formats.ts';
import { de1, scratch } from '../support/cli.ts';

test('includes are found as on Windows, the listing has cycles, and the disassembly builds again', () => {
  const cwd = scratch({
    'my lab/main.s':
      '.include "INC\\Defs.S"\n# go\n_start: shift 3\n\tldb r2, (r3)\n\tmul r2, r2, r2\n.data\n.byte 1, 2\n',
    'my lab/inc/defs.s': '.macro shift n\nslli r2, r2, \\n\n.endm\n',
  });
  const text = (name) => readFileSync(join(cwd, name), 'latin1');
  const built = de1(['asm', 'my lab/main.s', '-o', 'a.srec', '--listing', 'a.lst', '--text-base', '0x09000000'], {
    cwd,
  });
  expect(built).toMatchObject({ status: 0, stderr: '' });
  // On-chip memory adds one wait to the 6 + n cycles of a shift and the 10 of ldb.
  expect(text('a.lst').split('\n').slice(3)).toEqual([
    '                                   2  # go',
    '09000000                           3  _start: shift 3',
    '09000000  fa 90 04 10  10         +2  slli r2, r2, 3',
    '09000004  07 00 80 18  11+D        4  \tldb r2, (r3)',
    '09000008  3a 38 85 10  trap        5  \tmul r2, r2, r2',
    '                                   6  .data',
    '0900000c  01 02                    7  .byte 1, 2',
    '',
  ]);
  const again = scratch({ 'again.s': de1(['disasm', 'a.srec'], { cwd }).stdout });
  expect(de1(['asm', join(again, 'again.s'), '-o', 'b.srec'], { cwd }).status).toBe(0);
  const [first, second] = ['a.srec', 'b.srec'].map((name) => readImage(readFileSync(join(cwd, name))));
  expect(second).toEqual(first);
});

test.each([
  ['.skip 9000', ['--text-base', '0x09000000'], /too big for the board.*onchip/],
  ['.incbin "old.bin"', [], /old.bin is also an input/],
])('a failed build leaves earlier files as they were: %s', (source, options, message) => {
  const cwd = scratch({ 'a.s': source, 'old.bin': 'image', 'old.lst': 'listing' });
  const result = de1(['asm', 'a.s', '-o', 'old.bin', '--listing', 'old.lst', ...options], { cwd });
  expect(result).toMatchObject({ status: 1, stderr: expect.stringMatching(message) });
  expect(['old.bin', 'old.lst'].map((name) => readFileSync(join(cwd, name), 'utf8'))).toEqual(['image', 'listing']);
});
