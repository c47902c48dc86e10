import { deepStrictEqual } from 'node:assert';
import { describe, expect, test } from 'vitest';
import { renderScreen } from '../../../../emulator/board/screen.ts';
import { DE1_SOC } from '../../../../emulator/system/de1-soc.ts';
import { readSystem } from '../../../../emulator/system/read-system.ts';
import { formatProfile } from '../../../../host-console/checks/describe.ts';
import { Inspector } from '../../../../host-console/checks/inspector.ts';
import { boot } from '../../../support/machine.ts';
import { CORES, FAST, SMALL } from '../../../support/pipelined-cores.ts';
import { PIPELINED_TRACES, startTrace } from '../../../support/pipelined-traces.ts';
import { range } from '../../../support/random.ts';
import { CACHED_SYSTEMS, compareEngines } from '../../../support/random-machines.ts';
import { CPU, PARTS, systemH } from '../../../support/system-files.ts';

function after(source, system, options = {}) {
  const board = boot(`_start: ${source}\n break`, { system, ...options });
  expect(board.run().reason).toBe('break');
  return board.machine;
}

/** A run that skips at least a share of its instructions ends just as one that skips none. */
function expectSkipped(source, system, share) {
  const [skipping, memoising, plain] = [{}, { translateAtOnce: true }, { engine: 'interpreter' }].map((options) => {
    const { machine, run } = boot(source, { system, ...options });
    machine.observe({ needsEveryRound: options.engine !== undefined });
    expect(run().reason).toBe('break');
    return machine;
  });
  deepStrictEqual(skipping.snapshot(), plain.snapshot());
  deepStrictEqual(memoising.snapshot(), plain.snapshot());
  expect(skipping.statistics.skipped).toBeGreaterThan(share * plain.cpu.state.instructions);
}

/** A checked run ends just as one in which every instruction is run and told. Returns the findings. */
function expectInspectedAlike(source, system, skippedShare = 0) {
  const [quick, told] = [{}, { onStep() {}, needsEveryRound: true }].map((observer) => {
    const { machine, program, run } = boot(source, { system });
    const inspector = new Inspector(machine, program, { profile: true });
    machine.observe(observer);
    expect(run().reason).toBe('break');
    return { machine, inspector, states: [machine.snapshot(), inspector.snapshot()] };
  });
  deepStrictEqual(quick.states, told.states);
  expect(quick.machine.statistics.skipped).toBeGreaterThanOrEqual(skippedShare * told.machine.cpu.state.instructions);
  return quick.inspector.findings;
}

describe('the data cache', () => {
  const STORE = 'movia r8, 0x4000; movi r9, 5; stw r9, 0(r8)';

  test.each([
    ['', 5, 0],
    ['flushda 0(r8)', 5, 5],
    ['flushda 2048(r8)', 5, 0],
    ['flushd 2048(r8)', 5, 5],
    ['ldw r9, 2048(r8)', 5, 5],
    ['initd 0(r8)', 0, 0],
    ['movi r9, 6; stbio r9, 1(r8)', 0x605, 0x600],
  ])('after a store and `%s`, the program sees %i and the memory has %i', (then, cached, inMemory) => {
    const machine = after(`${STORE}; ${then}\n ldwio r3, 0(r8); orhi r10, r8, 0x8000; ldw r4, 0(r10)`, FAST);
    expect([machine.peekWord(0x4000), ...machine.registers.slice(3, 5)]).toEqual([cached, inMemory, inMemory]);
  });

  test("a debugger's write reaches both, and a snapshot keeps them apart", () => {
    const { machine, run } = boot(`_start: ${STORE}; break; ldwio r3, 0(r8); ldwio r4, 4(r8); break`, { system: FAST });
    run();
    machine.pokeWord(0x4004, 9);
    machine.pc += 4;
    const saved = machine.snapshot();
    machine.pokeWord(0x4000, 1);
    machine.restore(saved);
    run();
    expect([machine.peekWord(0x4000), ...machine.registers.slice(3, 5)]).toEqual([5, 0, 9]);
  });

  test.each([
    ['', 0],
    ['flushda 0(r8); flushda 0(r11)', 1],
  ])('the LEDs and the screen show a plain store only once it is flushed: `%s`', (flush, isShown) => {
    const stores =
      'movia r8, 0x10000000; movi r9, 5; stw r9, 0(r8); movia r11, 0x08000020; movi r9, -1; sth r9, 0(r11)';
    const machine = after(`${stores}; ${flush}`, FAST);
    expect([machine.panel.view().redLeds.value, renderScreen(machine).rgba[4 * 32]]).toEqual([
      5 * isShown,
      255 * isShown,
    ]);
  });
});

describe.each(CORES)('on the %s', (_, system) => {
  test.each([
    ['', 1],
    ['flushd 0(r8); flushi r8; flushp', 3],
  ])('code that was changed runs only after a flush: `%s`', (flush, result) => {
    const change = 'call f; movia r8, f; ldw r9, 0(r8); ori r9, r9, 2 << 6; stw r9, 0(r8)';
    expect(after(`${change}; ${flush}\n call f; break; f: movi r2, 1; ret`, system).registers[2]).toBe(result);
  });

  test('a debugger may change the instruction that is next, or a register that it branches on', () => {
    const source =
      '_start: movi r2, 0; movi r3, 1; here: beq r2, zero, 1f; there: movi r3, 2; 1: break; other: movi r3, 3';
    const { machine, address, run } = boot(source, { system });
    machine.run({ untilCycle: 1e6, breakpoints: new Set([address('here')]) });
    machine.setRegister(2, 1);
    machine.step();
    expect(machine.pc).toBe(address('there'));
    machine.pokeWord(machine.pc, machine.peekWord(address('other')));
    expect([run().reason, machine.registers[3]]).toEqual(['break', 3]);
  });

  test('the reset button starts the program afresh, from an empty cache', () => {
    const machine = after('nop; nop', system);
    const { cycle } = machine;
    machine.reset();
    machine.run({ untilCycle: 1e6 });
    expect(machine.cycle).toBe(2 * cycle);
  });

  test.each([
    ['a device', 'ldwio r2, 0(r8); andi r2, r2, 1; beq r2, zero, 1b'],
    ['a word of the SDRAM', 'ldwio r2, 0x400(zero); ldwio r2, 0(r8); andi r2, r2, 1; beq r2, zero, 1b'],
    ['a device, in code that misses the cache', 'call far; beq r2, zero, 1b'],
  ])('a wait for %s is skipped exactly', (_, loop) => {
    const source = `_start: movia r8, 0x10002000; movi r9, 6; stwio r9, 12(r8); movi r9, 4; stwio r9, 4(r8); br 1f
      .align 9; 1: ${loop}; break
      .align 9; far: ldwio r2, 0(r8); andi r2, r2, 1; ret`;
    expectSkipped(source, system, 0.8);
  });

  test('so is the short wait for each sample of sound, under a timer', () => {
    const source = `.section .exceptions, "ax"; stwio zero, 0(r8); subi ea, ea, 4; eret
      .text; _start: movia r8, 0x10002000; movi r9, 7001; stwio r9, 8(r8); stwio zero, 12(r8); movi r9, 7; stwio r9, 4(r8)
      wrctl ienable, r9; wrctl status, r9; movi r3, 500
      1: ldwio r2, 0x1044(r8); srli r2, r2, 24; beq r2, zero, 1b
      stwio r3, 0x1048(r8); stwio r3, 0x104c(r8); subi r3, r3, 1; bne r3, zero, 1b; break`;
    expectSkipped(source, system, 0.6);
  });

  test('a profile counts every round of such a wait', () => {
    const source = `_start: movia r8, 0x10003040; movi r3, 150
      1: ldwio r2, 4(r8); srli r2, r2, 24; beq r2, zero, 1b
      stwio r3, 8(r8); stwio r3, 12(r8); subi r3, r3, 1; bne r3, zero, 1b; break`;
    const [skipping, plain] = [false, true].map((needsEveryRound) => {
      const { machine, program, run } = boot(source, { system });
      const inspector = new Inspector(machine, program, { checks: [], profile: true });
      machine.observe({ needsEveryRound });
      run();
      return inspector.profile();
    });
    expect(skipping).toEqual(plain);
  });

  test.each([
    [9000, -1, 'bne r2, zero'],
    [9000, -1, 'blt zero, r2'],
    [-4000, 1, 'bne r3, r2'],
    [-9000, 1, 'bgeu r2, r3'],
    [0x7fffe000, 1, 'bge r2, r3'],
    [0x80002000, -1, 'blt r2, r3'],
  ])('a delay from %i by %i while `%s` is skipped exactly, under a timer', (from, step, branch) => {
    const source = `.section .exceptions, "ax"; stwio zero, 0(r8); add r4, r4, r2; subi ea, ea, 4; eret
      .text; _start: movia r8, 0x10002000; movi r9, 5003; stwio r9, 8(r8); stwio zero, 12(r8); movi r9, 7; stwio r9, 4(r8)
      wrctl ienable, r9; wrctl status, r9; movia r2, ${from}; movi r3, 5000; stw r3, 0x4000(zero); flushd 0x4000(zero)
      1: addi r2, r2, ${step}; ${branch}, 1b; break`;
    expectSkipped(source, system, 0.8);
    expectInspectedAlike(source, system, 0.8);
  });

  test('a delay under checks is skipped past the times at which they look at the receivers', () => {
    expectInspectedAlike('_start: movia r2, 300000; 1: subi r2, r2, 1; bne r2, zero, 1b; break', system, 0.99);
  });

  test('calls and frames leave the checks and the profile as if each instruction had been told', () => {
    const source = `_start: movia sp, 0x8000; movi r16, 40
      1: mov r4, r16; movia r8, sum; callr r8; cmpeqi r4, r16, 5; call faulty; subi r16, r16, 1; bne r16, zero, 1b; break
      sum: subi sp, sp, 12; stw ra, 0(sp); stw r17, 4(sp); sth r4, 10(sp); movi r2, 0; beq r4, zero, 2f
        subi r4, r4, 1; call sum; ldhu r17, 10(sp); add r2, r2, r17
      2: ldw r17, 4(sp); ldw ra, 0(sp); addi sp, sp, 12; ret
      faulty: subi sp, sp, 4; stb r4, 0(sp); beq r4, zero, 3f; ldb r2, 1(sp); addi r18, r2, 1
      3: addi sp, sp, 4; ret`;
    const checks = expectInspectedAlike(source, system).map(({ check }) => check);
    expect(checks).toEqual(['unset-memory', 'callee-saved']);
  });
});

test('seeded programs have the same findings and profile when ordinary instructions are not told', () => {
  for (const seed of range(8)) compareEngines(seed, CACHED_SYSTEMS, true);
});

test('seeded programs with interrupts, traps and changes from outside do not depend on how a run is cut up', () => {
  for (const seed of range(6)) compareEngines(4 * seed + (seed % 3), CACHED_SYSTEMS);
});

test('the profile shows misses and mispredictions by line, and its cycles add up', () => {
  const source = [
    '_start: movi r8, 0x4000',
    'movi r9, 8',
    '1: ldw r2, 0(r8)',
    'addi r8, r8, 16',
    'subi r9, r9, 1',
    'bne r9, zero, 1b',
    'break',
  ];
  const { machine, program, run } = boot(source.join('\n'), { system: FAST });
  const inspector = new Inspector(machine, program, { checks: [], profile: true });
  run();
  const profile = inspector.profile();
  const line = (number) => profile.lines.find(({ line }) => line === number);
  // Each round's history picks a fresh counter, and all of those say "not taken".
  expect([line(1).fetchMisses, line(3).dataMisses, line(6).mispredictions]).toEqual([1, 4, 7]);
  expect(profile.cycles).toBe(machine.cycle);
  expect(formatProfile(profile, program)).toMatch(/fetch misses +data misses +mispredicted +line/);
});

describe('a run is approximate, with the reason,', () => {
  test.each([
    ['mul r2, r2, r2', []],
    ['div r2, r2, r2', [/divider/]],
    ['custom 252, r2, r2, r2', [/floating-point/]],
    ['ldw r2, 1(zero)', [/misaligned/]],
    ['movia r8, 0x08000000; sthio r8, 0(r8)', [/pixel buffer DMA/]],
  ])('once it uses what was not measured: %s', (source, reasons) => {
    expect(after(source, SMALL).timingReasons).toEqual(reasons.map((reason) => expect.stringMatching(reason)));
  });

  test('with fast timing, and on a Gen2', () => {
    expect(after('nop', SMALL, { timing: 'fast' }).timingReasons).toEqual([expect.stringMatching(/fast timing/)]);
    expect(after('nop', DE1_SOC).timingReasons).toEqual([expect.stringMatching(/Gen2/)]);
  });

  test('on a core with options that were not measured', async () => {
    const cpu = { ...CPU, CPU_IMPLEMENTATION: '"fast"', DCACHE_SIZE: 2048, DCACHE_LINE_SIZE: 4 };
    const { system } = await readSystem('system.h', systemH(PARTS, cpu));
    expect(system.timingReasons.join()).toMatch(/lines of 4 bytes.*branch counters/);
  });
});

// docs/pipeline.md states these.
test.each([
  ['s-11-sdram-c-calls', -14],
  ['f-10-sdram-c-matrix', -35],
])('fast timing is off on %s by %i percent', (name, percent) => {
  const trace = PIPELINED_TRACES.find((candidate) => candidate.name === name);
  const { machine, limits } = startTrace(trace, { timing: 'fast' });
  machine.run(limits);
  const measured = trace.result.totalCycles - trace.result.steps[0][1];
  expect(Math.round((100 * (machine.cycle - measured)) / measured)).toBe(percent);
});
