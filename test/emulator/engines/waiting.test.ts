import { describe, expect, test } from 'vitest';
import { DE1 } from '../../../emulator/system/de1.ts';
import { DE1_MEDIA } from '../../../emulator/system/de1-media.ts';
import { Inspector } from '../../../host-console/checks/inspector.ts';
import { boot, build } from '../../support/machine.ts';
import { range, seeded } from '../../support/random.ts';

const TIMER = 'movia r8, 0x10002000';
const startTimer = (period, control) =>
  `${TIMER}; movia r2, ${period}; stwio r2, 8(r8); srli r2, r2, 16; stwio r2, 12(r8); movi r2, ${control}; stwio r2, 4(r8)`;
const HANDLER = `.section .exceptions, "ax"; stwio zero, 0(r8); addi r20, r20, 1; subi ea, ea, 4; eret; .text`;
const INTERRUPTS = 'movi r2, 1; wrctl ienable, r2; wrctl status, r2';

const WAITS = {
  'a branch to itself': `${HANDLER}; _start: ${startTimer(70_001, 7)}; ${INTERRUPTS}; 1: br 1b`,
  'polling a timer': `_start: ${startTimer(50_003, 6)}
    1: ldwio r2, 0(r8); andi r2, r2, 1; beq r2, zero, 1b; stwio zero, 0(r8); addi r20, r20, 1; br 1b`,
  'polling through calls': `_start: movia sp, 0x4000; ${startTimer(90_000, 6)}
    1: call outer; call outer; beq r2, zero, 1b; stwio zero, 0(r8); addi r20, r20, 1; br 1b
    outer: stw ra, -4(sp); stb r8, -5(sp); call inner; ldw ra, -4(sp); ret
    inner: ldwio r2, 0(r8); slli r2, r2, 31; ret`,
  'a flag read with interrupts off': `${HANDLER}; _start: ${startTimer(60_000, 7)}; ${INTERRUPTS}
    1: wrctl status, zero; mov r3, r20; wrctl status, r2; beq r3, r21, 1b; mov r21, r3; br 1b`,
  'polling ipending': `_start: ${startTimer(60_000, 7)}; movi r2, 1; wrctl ienable, r2
    1: rdctl r2, ipending; beq r2, zero, 1b; stwio zero, 0(r8); addi r20, r20, 1; br 1b`,
  'polling the console and the keys': `_start: movia r8, 0x10001000; movia r9, 0x10000050
    1: ldwio r3, 0(r9); add r21, r21, r3; ldwio r2, 0(r8); andi r2, r2, 0x8000; beq r2, zero, 1b; addi r20, r20, 1; br 1b`,
  'copying the keys to the LEDs': `_start: movia r8, 0x10000000
    1: ldwio r2, 0x50(r8); stwio r2, 0(r8); stbio r2, 0x21(r8); br 1b`,
};

/** Runs too short to be skipped. */
function crawl(machine, untilCycle) {
  while (machine.cycle < untilCycle) machine.run({ untilCycle: Math.min(untilCycle, machine.cycle + 400) });
}

describe.each([
  ['SDRAM', 0x400],
  ['SRAM', 0x08000000],
])('from %s', (_, textBase) => {
  test.each(Object.entries(WAITS))('%s is skipped, with exact counts', (_, source) => {
    const program = build(source, { textBase });
    const [fast, slow] = [boot(program).machine, boot(program).machine];
    const random = seeded(textBase);
    for (const slice of range(60)) {
      const untilCycle = fast.cycle + 1 + random.below(random.pick([100, 4000, 200_000]));
      for (const machine of slice % 9 ? [] : [fast, slow]) {
        machine.console.send([65, 65, 65]);
        machine.panel.setKeys(2, machine.cycle + 30_000);
        machine.panel.setKeys(0, machine.cycle + 31_000);
      }
      fast.run({ untilCycle });
      crawl(slow, untilCycle);
      expect([fast.cpu.state, fast.registers]).toEqual([slow.cpu.state, slow.registers]);
    }
    expect(fast.snapshot()).toEqual(slow.snapshot());
    expect(slow.statistics.skipped).toBe(0);
    expect(fast.statistics.skipped).toBeGreaterThan(fast.cpu.state.instructions / 2);
  });
});

test.each([
  ['SDRAM', DE1, 0x400],
  ['SRAM', DE1, 0x08000000],
  ['a cache', DE1_MEDIA, 0x400],
])('a profile counts the rounds that are skipped, from %s', (_, system, textBase) => {
  const program = build(WAITS['polling through calls'].replace('90000', '900000'), { system, textBase });
  const [skipping, plain] = [false, true].map((needsEveryRound) => {
    const { machine, run } = boot(program, { system });
    const inspector = new Inspector(machine, program, { profile: true });
    machine.observe({ needsEveryRound });
    run(2_000_000);
    return { profile: inspector.profile(), skipped: machine.statistics.skipped };
  });
  expect(skipping.profile).toEqual(plain.profile);
  expect(skipping.skipped).toBeGreaterThan(plain.profile.instructions / 4);
});

test.each([DE1, DE1_MEDIA])(
  'a loop that keeps writing the LEDs is skipped, and puts back what a debugger changes: $name',
  (system) => {
    const [fast, slow] = range(2).map(
      () => boot('_start: movia r8, 0x10000000; movi r2, 5; 1: stwio r2, 0(r8); br 1b', { system }).machine,
    );
    for (const untilCycle of [100_000, 200_000]) {
      for (const machine of [fast, slow]) machine.pokeWord(0x10000000, 9);
      fast.run({ untilCycle });
      crawl(slow, untilCycle);
      expect(fast.snapshot()).toEqual(slow.snapshot());
    }
    expect([fast.peekWord(0x10000000), fast.idleUntil]).toEqual([5, Number.POSITIVE_INFINITY]);
  },
);

test.each([
  ['flickers the LEDs', 'stwio r8, 0(r8); stwio r2, 0(r8)'],
  ['keeps printing', 'stwio r2, 0x1000(r8)'],
])('a loop that %s is not waiting', (_, body) => {
  const { machine, run } = boot(`_start: movia r8, 0x10000000; movi r2, 65; 1: ${body}; br 1b`);
  run(300_000);
  expect(machine.statistics.skipped).toBe(0);
});

test('a loop that reads and drops equal bytes is not waiting', () => {
  const { machine, run } = boot('_start: movia r8, 0x10001000; 1: ldwio zero, 0(r8); br 1b');
  machine.console.send(new Uint8Array(900).fill(65));
  run(1_000_000);
  expect(machine.console.unread).toBe(0);
});

test('a wait ends when the registers, the memory or the breakpoints are changed from outside', () => {
  const source = '_start: movia r4, flag; mov r3, zero; wait: ldw r2, 0(r4); beq r2, r3, wait; break; flag: .word 0';
  const waiting = () => {
    const board = boot(source);
    board.run(1e12);
    expect(board.machine.idleUntil).toBe(Number.POSITIVE_INFINITY);
    return board;
  };
  const [a, b, c] = range(3).map(waiting);
  a.machine.cpu.registers[3] = 1;
  b.machine.pokeWord(b.address('flag'), 1);
  for (const { machine, run } of [a, b]) {
    expect(machine.idleUntil).toBe(machine.cycle);
    expect(run().reason).toBe('break');
  }
  c.machine.run({ untilCycle: 2e12, breakpoints: new Set([c.address('wait')]) });
  expect(c.machine.cycle).toBeLessThan(1e12 + 200);
});

test.each([
  ['mostly waits is interpreted', 1000, false],
  ['mostly works is translated', 30_000, true],
])('a program that %s, and its waits are skipped', (_, work, isTranslated) => {
  const source = `_start: ${startTimer(999_999, 6)}
    1: ldwio r2, 0(r8); andi r2, r2, 1; beq r2, zero, 1b; stwio zero, 0(r8)
    movui r4, ${work}; 2: subi r4, r4, 1; bne r4, zero, 2b; br 1b`;
  const { machine, run } = boot(source, { textBase: 0x08000000 });
  run(500_000_000);
  const { instructions } = machine.cpu.state;
  expect(machine.statistics.translated > 0).toBe(isTranslated);
  expect(machine.statistics.skipped).toBeGreaterThan(isTranslated ? 0 : 0.9 * instructions);
});
