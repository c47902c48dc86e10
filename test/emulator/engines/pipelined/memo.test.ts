import { deepStrictEqual } from 'node:assert';
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { boot } from '../../../support/machine.ts';
import { compareOnTraceSystem, compareWandering } from '../../../support/memo-runs.ts';
import { CORES } from '../../../support/pipelined-cores.ts';
import { range } from '../../../support/random.ts';

const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;
const benchmark = (name) => readFileSync(new URL(`../../../bench/programs/${name}.s`, import.meta.url), 'utf8');

/** Does the same with the memo and without, and expects the same. Returns the machine with the memo. */
function expectAlike(source, options, act) {
  const [memoised, plain] = [{}, { engine: 'interpreter' }].map((engine) => {
    const board = boot(source, { ...options, ...engine });
    return { machine: board.machine, results: [act(board), board.warnings, board.machine.snapshot()] };
  });
  deepStrictEqual(memoised.results, plain.results);
  expect(plain.machine.statistics.memoised).toBe(0);
  return memoised.machine;
}

const shareOf = ({ statistics, cpu }) => statistics.memoised / cpu.state.instructions;

test('seeded programs whose paths and addresses wander run as they do on the stage loop', () => {
  expect(mean(range(26).map(compareWandering))).toBeGreaterThan(0.8);
});

test('so do seeded programs with interrupts, flushes and changed code', () => {
  expect(mean(range(21).map(compareOnTraceSystem))).toBeGreaterThan(0.3);
});

describe.each(CORES)('on the %s', (_, system) => {
  const eager = { system, translateAtOnce: true };

  test.each(['hash', 'sieve'])('by default, most of a long run of %s is remembered', (name) => {
    const source = `.global _start; _start: movia sp, 0x08080000; call bench; break\n${benchmark(name)}`;
    expect(shareOf(expectAlike(source, { system }, ({ run }) => run(6_000_000)))).toBeGreaterThan(0.5);
  });

  test('a loop beside a variable that it changes is remembered', () => {
    const source =
      '_start: movia r8, count; .align 5; 1: ldw r2, 0(r8); addi r2, r2, 1; stw r2, 0(r8); br 1b; count: .word 0';
    expect(shareOf(expectAlike(source, eager, ({ run }) => run(100_000)))).toBeGreaterThan(0.9);
  });

  const LOOP = '_start: addi r2, r2, 1; add r3, r3, r2; middle: addi r4, r4, 3; xor r5, r5, r3; br _start';

  test('a new breakpoint in remembered code stops it', () => {
    expectAlike(LOOP, eager, ({ machine, address, run }) => {
      run(20_000);
      expect(machine.run({ untilCycle: 1e6, breakpoints: new Set([address('middle')]) }).reason).toBe('breakpoint');
      expect(machine.cycle).toBeLessThan(20_010);
    });
  });

  test('code is remembered again some time after its breakpoint has gone', () => {
    const { machine, address, run } = boot(LOOP, eager);
    machine.run({ untilCycle: 1e6, breakpoints: new Set([address('middle')]) });
    machine.cpu.state.cycle += 1e9;
    run(20_000);
    expect(shareOf(machine)).toBeGreaterThan(0.9);
  });

  test("a debugger's change to remembered code takes effect, and so does going back", () => {
    expectAlike(LOOP, eager, ({ machine, address, run }) => {
      run(20_000);
      const saved = machine.snapshot();
      machine.pokeWord(address('middle'), machine.peekWord(address('_start')));
      run(5000);
      const changed = machine.snapshot();
      machine.restore(saved);
      return [changed, run(5000)];
    });
  });

  test("so does an observer's, in the middle of a run", () => {
    const { machine, address, run } = boot(LOOP, eager);
    let steps = 0;
    machine.setRegister(4, 0);
    machine.observe({
      onStep: () => ++steps === 1000 && machine.pokeWord(address('middle'), machine.peekWord(address('_start'))),
    });
    run(20_000);
    expect(machine.registers[4]).toBeLessThanOrEqual(3 * (1000 / 5 + 1));
  });

  test('a transition may take tens of thousands of cycles', () => {
    const port = { readWaits: 5000, writeWaits: 0, readLatency: 1, isShared: true, arbiterCycles: 0 };
    const memories = system.memories.with(1, { ...system.memories[1], port });
    const source = '_start: movia r8, 0x08000000; 1: ldw r2, 0(r8); ldw r2, 2048(r8); br 1b';
    expectAlike(source, { ...eager, system: { ...system, memories } }, ({ run }) => run(2_000_000));
  });

  test('a division by zero in remembered code gives its warning', () => {
    const source = '_start: movi r3, 900; 1: subi r3, r3, 1; movi r2, 7; div r2, r2, r3; bne r3, zero, 1b; break';
    expectAlike(source, eager, ({ run, warnings }) => {
      run();
      expect(warnings).toHaveLength(1);
    });
  });

  test('a wait that reads the SDRAM is skipped by whole periods of its refresh', () => {
    const source = `.section .exceptions, "ax"; break
      .text; _start: movia r8, 0x10002000; movi r9, 6; stwio r9, 12(r8); movi r9, 5; stwio r9, 4(r8)
      wrctl ienable, r9; wrctl status, r9; 1: ldw r2, 0x4000(zero); ldw r3, 0x6000(zero); beq r2, zero, 1b`;
    expect(expectAlike(source, eager, ({ run }) => run()).statistics.skipped).toBeGreaterThan(0);
  });
});
