import { expect, test, vi } from 'vitest';
import { QuietDevice } from '../../../emulator/devices/quiet-device.ts';
import { Machine } from '../../../emulator/machine.ts';
import { build, ONCHIP } from '../../support/machine.ts';
import { range } from '../../support/random.ts';
import { compareEngines, compareEnginesOn, ODD_SYSTEMS } from '../../support/random-machines.ts';

test('seeded random programs give the same state and cycle on both engines', () => {
  expect(compareEnginesOn(range(50))).toBeGreaterThan(0.4);
});

test('a loop that changes what the checks know is no wait, and a trapped access is no access', () => {
  expect(compareEnginesOn([596, 1264, 1528, 2233, 3694, 4452, 4877, 7963, 9696], true)).toBeGreaterThan(0);
});

test('seeded random programs give the same findings and profile on both engines', () => {
  expect(compareEnginesOn(range(24), true)).toBeGreaterThan(0.4);
});

test.each(Object.entries(ODD_SYSTEMS))('so do those on a system with %s', (_, system) => {
  const runs = range(8).map((seed) => compareEngines(seed, [system], seed < 4));
  expect(runs.filter(({ translated }) => translated > 0).length).toBeGreaterThan(4);
});

test('a device may overwrite the translated code that accesses it, and set registers', () => {
  const program = build(`_start: movia r8, 0x10003000; movi r4, 100; mov r2, zero
    loop: stwio r4, 0(r8); addi r2, r2, 1; subi r4, r4, 1; bne r4, zero, loop; break`);
  const patched = program.entry + 20;
  const machine = new Machine(undefined, { translateAtOnce: true });
  class Patcher extends QuietDevice {
    write(_cycle, _offset, value) {
      if (value === 50) machine.pokeWord(patched, machine.peekWord(patched) + (9 << 6));
      if (value === 20) machine.cpu.registers[2] += 7000;
    }
  }
  machine.attach({ name: 'patcher', base: 0x10003000, size: 4, readWaits: 1, writeWaits: 1 }, new Patcher());
  machine.load(program);
  machine.run({ untilCycle: 1e6 });
  expect(machine.registers[2]).toBe(50 * 1 + 50 * 10 + 7000);
  expect(machine.statistics.translated).toBeGreaterThan(300);
});

const ROUNDS = 400_000;
const COUNTING = build(`_start: movia r4, ${ROUNDS}; mov r2, zero
  loop: addi r2, r2, 3; subi r4, r4, 1; bne r4, zero, loop; break`);
const LOOP = COUNTING.entry + 12;

function counting(options) {
  const machine = new Machine(undefined, options);
  machine.load(COUNTING);
  return machine;
}

test('cold code is interpreted, and hot code is translated', () => {
  const machine = counting();
  machine.run({ untilCycle: 500_000 });
  expect(machine.statistics.translated).toBe(0);
  expect(machine.run({ untilCycle: 1e9 }).reason).toBe('break');
  expect(machine.registers[2]).toBe(3 * ROUNDS);
  expect(machine.statistics.translated).toBeGreaterThan(2 * ROUNDS);
});

test('translated code notices a breakpoint, a patch and a restore', () => {
  const machine = counting({ translateAtOnce: true });
  const start = machine.snapshot();
  machine.run({ untilCycle: 100_000 });
  const { cycle } = machine;
  expect(machine.run({ untilCycle: 1e9, breakpoints: new Set([LOOP + 4]) }).reason).toBe('breakpoint');
  expect(machine.cycle).toBeLessThan(cycle + 100);

  machine.restore(start);
  machine.pokeWord(LOOP, machine.peekWord(LOOP) + (2 << 6));
  machine.run({ untilCycle: 1e9 });
  expect(machine.registers[2]).toBe(5 * ROUNDS);
  machine.restore(start);
  machine.run({ untilCycle: 1e9 });
  expect(machine.registers[2]).toBe(3 * ROUNDS);
});

test('where WebAssembly may not be compiled, the interpreter serves', () => {
  const forbidden = vi.spyOn(WebAssembly, 'Module').mockImplementation(function refuse() {
    throw new WebAssembly.CompileError('refused by policy');
  });
  const machine = counting({ translateAtOnce: true });
  machine.run({ untilCycle: 1e9 });
  forbidden.mockRestore();
  expect([machine.registers[2], machine.statistics.translated]).toEqual([3 * ROUNDS, 0]);
});

test.each([{ engine: 'interpreter' }, { translateAtOnce: true }])(
  '_exit may end in a loop with a nop, given %j',
  (options) => {
    const machine = new Machine(undefined, options);
    machine.load(build('_start: cmpltui zero, zero, 0xabc1; nop; 1: nop; br 1b'));
    expect(machine.run({ untilCycle: 1e6 })).toEqual({ reason: 'exit', status: 1 });
  },
);

test('every encoding can be run', () => {
  for (const word of range(64).flatMap((code) => [code, 0x3a | (code << 11)])) {
    const machine = new Machine();
    machine.pokeWord(ONCHIP, word);
    machine.pc = ONCHIP;
    machine.step({ passStops: true });
    expect(machine.cpu.state.instructions, word.toString(16)).toBe(1);
  }
});
