// Seeded random programs, run on the plain interpreter and on the translator side by side.
import { deepStrictEqual } from 'node:assert';
import { bitsOf, INSTRUCTIONS } from '../../assembler/isa/instructions.ts';
import { Machine } from '../../emulator/machine.ts';
import { DE1 } from '../../emulator/system/de1.ts';
import { range, seeded } from './random.ts';

const [SDRAM, SRAM, ONCHIP, TIMER] = [0, 0x08000000, 0x09000000, 0x10002000];
const EDGES = [0, 1, 2, 31, 32, 0x7f, 0x80, 0xff, 0x7fff, 0x8000, 0xffff, 0x7fffffff, 0x80000000, 0xffffffff];
// Random results go to r0 to r15. The others keep their parts.
const POINTERS = [16, 17, 18, 19, 27];
const [CODE, TIMER_BASE, PATCH, COUNTER, ET, JUMP, EA, RA] = [20, 21, 22, 23, 24, 25, 29, 31];

const iType = (name, b, a, immediate) => bitsOf(name) | (a << 27) | (b << 22) | ((immediate & 0xffff) << 6);
const rType = (name, c, a = 0, b = 0, n = 0) => bitsOf(name) | (a << 27) | (b << 22) | (c << 17) | (n << 6);
const operationOf = (name) => INSTRUCTIONS.get(name).operation;
const named = (first, last) =>
  [...INSTRUCTIONS]
    .filter(([, { operation }]) => operation >= operationOf(first) && operation <= operationOf(last))
    .map(([name]) => name);
const ARITHMETIC = named('add', 'roli');
const PRODUCTS = named('mul', 'divu');
const ACCESSES = named('ldb', 'stw');
const BRANCHES = named('br', 'bgeu');
const RARE = [...named('nextpc', 'trap'), ...named('rdctl', 'sync')];

/** Clears the timer, and goes on after the instruction that was interrupted or trapped. */
const HANDLER = [iType('stwio', 0, TIMER_BASE, 0), iType('addi', ET, ET, 1), bitsOf('eret')];

function randomCode(random, base, pointers) {
  const length = 20 + random.below(random.pick([20, 100, 300]));
  const register = () => random.below(16);
  const anywhere = () => random.below(length);
  const compute = (name) =>
    (bitsOf(name) & 63) === 0x3a
      ? rType(name, register(), register(), register(), random.below(32))
      : iType(name, register(), register(), random.chance(0.5) ? random.pick(EDGES) : random.word());
  const branch = (name, from, to, a = register(), b = register()) => iType(name, b, a, 4 * (to - from - 1));
  const access = () => {
    const name = random.pick(ACCESSES);
    const size = random.chance(0.02) ? 1 : { b: 1, h: 2, w: 4 }[name[2]];
    const pointer = name[0] === 'l' && random.chance(0.2) ? CODE : random.pick(POINTERS);
    return iType(name, register(), pointer, size * random.below(random.pick([16, 1024]) / size));
  };
  const plain = () => (random.chance(0.3) ? access() : compute(random.pick(ARITHMETIC)));
  const jump = (name, to) => bitsOf(name) | (((base + 4 * to) >>> 2) << 6);
  const point = (target, value) => [iType('orhi', target, 0, value >>> 16), iType('ori', target, target, value)];

  const common = [
    () => range(1 + random.below(6)).map(plain),
    () => range(1 + random.below(random.pick([3, 3, 50]))).map(plain),
    (at) => [branch(random.pick(BRANCHES), at, at + 1 + random.below(8))],
    () => {
      const body = range(1 + random.below(8)).map(plain);
      const head = [iType('addi', COUNTER, 0, 1 + random.below(20)), ...body, iType('addi', COUNTER, COUNTER, -1)];
      return [...head, branch('blt', head.length, 1, 0, COUNTER)];
    },
  ];
  const uncommon = [
    (at) => [branch(random.pick(BRANCHES.slice(1)), at, anywhere())],
    (at) => [jump('call', at + 2), branch('br', 0, 3), plain(), rType('jmp', 0, RA)],
    (at) => [jump(random.pick(['call', 'jmpi']), at + 1 + random.below(5))],
    (at) => [
      iType('andi', JUMP, register(), random.pick([12, 12, 28, 15])),
      rType('add', JUMP, JUMP, CODE),
      iType('addi', JUMP, JUMP, 4 * (at + random.pick([4, 4, 4, 3]))),
      rType(random.pick(['jmp', 'callr']), 0, JUMP),
    ],
    () => {
      const [a, b] = [random.pick(POINTERS), random.pick(POINTERS)];
      return [rType('add', JUMP, a), rType('add', a, b), rType('add', b, JUMP)];
    },
    () => point(random.pick(POINTERS), pointers()),
    () => [compute(random.pick(PRODUCTS))],
    () => [rType(random.pick(RARE.filter((name) => (bitsOf(name) & 63) === 0x3a)), 0, register(), 0, random.below(6))],
    () => [rType('nextpc', register()), rType('rdctl', register(), 0, 0, random.below(6))],
    () => [iType(random.pick(RARE.filter((name) => (bitsOf(name) & 63) !== 0x3a)), 0, register(), 4)],
    // Self-modifying code: a new instruction, and then one whose operand keeps changing.
    () => [...point(PATCH, plain()), iType('stw', PATCH, CODE, 4 * anywhere())],
    (at) => [iType('stb', register(), CODE, 4 * (at + 1) + 1), iType('addi', register(), register(), 0)],
    () => [iType('stwio', 0, TIMER_BASE, 16), iType('ldwio', register(), TIMER_BASE, 16)],
    // A wait for the timer or its interrupt.
    () => [iType('ldwio', JUMP, TIMER_BASE, 0), iType('andi', JUMP, JUMP, 1), branch('beq', 2, 0, JUMP, 0)],
    () => [random.chance(0.5) ? random.word() : random.pick([bitsOf('break'), bitsOf('bret'), 0x002af0b0])],
  ];
  const forms = uncommon.filter(() => random.chance(0.5));
  const words = [];
  while (words.length < length) {
    words.push(...random.pick(forms.length && random.chance(0.25) ? forms : common)(words.length));
  }
  return [...words, ...range(8).map(plain), jump('jmpi', 0)];
}

function randomSetup(random, systems) {
  const memory = () => random.pick([SDRAM, SDRAM, SRAM, ONCHIP]);
  const base = memory() + 0x100 + 4 * random.below(256);
  const homes = [memory(), memory()];
  const pointers = () =>
    random.chance(0.05)
      ? random.pick([0x80001000, 0x20001400, 0x0c001000, 0x10000000, 0x0b000000, 0x7ffe00, base])
      : random.pick(homes) + 0x1000 + 4 * random.below(512);
  const registers = range(32).map((n) => (n ? (random.chance(0.4) ? random.pick(EDGES) : random.word()) : 0));
  for (const pointer of POINTERS) registers[pointer] = pointers();
  Object.assign(registers, { [CODE]: base, [TIMER_BASE]: TIMER, [EA]: base, [RA]: base });
  const system = random.pick(systems);
  const vector = memory() + 0x20;
  return {
    system: { ...system, cpu: { ...system.cpu, exceptionAddress: vector, breakAddress: vector } },
    base,
    registers,
    code: randomCode(random, base, pointers),
    period: 200 + random.below(random.pick([2000, 40_000])),
    interrupts: +random.chance(0.6),
  };
}

function start({ system, base, registers, code, period, interrupts }, options) {
  const machine = new Machine(system, options);
  const warnings = [];
  machine.cpu.onWarning = (warning) => warnings.push(warning);
  machine.writeMemory(base, new Uint8Array(Int32Array.from(code).buffer));
  machine.writeMemory(system.cpu.exceptionAddress, new Uint8Array(Int32Array.from(HANDLER).buffer));
  machine.cpu.registers.set(registers);
  machine.pc = base;
  for (const [offset, value] of [
    [8, period],
    [12, 0],
    [4, 7],
  ]) {
    machine.pokeWord(TIMER + offset, value);
  }
  Object.assign(machine.cpu.state, { status: interrupts, ienable: 1 });
  return { machine, warnings };
}

/** Runs in stints too short for any wait to be skipped. */
function crawl(machine, limits) {
  for (;;) {
    const stop = machine.run({ ...limits, untilCycle: Math.min(limits.untilCycle, machine.cycle + 499) });
    if (stop.reason !== 'cycle-limit' || machine.cycle >= limits.untilCycle) return stop;
  }
}

const FIXED_WAITS = DE1.memories.map((memory, i) => ({ ...memory, timing: { fetch: i, read: 2 * i, write: 1 } }));
const pipelined = (cpu) => ({
  ...DE1,
  cpu: { ...DE1.cpu, ...cpu },
  memories: FIXED_WAITS,
  devices: DE1.devices.map((device) => ({ ...device, readWaits: 4, writeWaits: 4 })),
});
const ARITHMETIC_UNITS = { multiplier: 'embedded', hasMulx: true, hasDivide: true, hasFloatingPoint: true };
const SYSTEMS = [DE1, DE1, DE1, DE1, pipelined({ core: 's' }), pipelined({ core: 'f', ...ARITHMETIC_UNITS })];

/** Throws unless both engines agree at every stop. Returns how many instructions ran, and how many as WebAssembly. */
export function compareEngines(seed) {
  const random = seeded(seed);
  const setup = randomSetup(random, SYSTEMS);
  const plain = start(setup, { engine: 'interpreter' });
  const fast = start(setup, { translateAtOnce: true });
  const machines = [plain.machine, fast.machine];
  const inCode = () => setup.base + 4 * random.below(setup.code.length);
  let saved = plain.machine.snapshot();
  let instructions = 0;
  for (const stint of range(8)) {
    const before = plain.machine.cpu.state.instructions;
    const limits = {
      untilCycle: plain.machine.cycle + 1 + random.below(random.pick([100, 3000, 30_000, 30_000])),
      breakpoints: random.chance(0.15) ? new Set([inCode(), inCode()]) : undefined,
      passStops: random.chance(0.5),
    };
    const stops = [crawl(plain.machine, limits), fast.machine.run(limits)];
    const [expected, actual] = machines.map((machine, i) => [stops[i], machine.cpu.state, machine.registers]);
    deepStrictEqual(actual, expected, `seed ${seed}, stint ${stint}: ${JSON.stringify({ actual, expected })}`);
    instructions += plain.machine.cpu.state.instructions - before;

    const [address, other, choice] = [inCode(), inCode(), random.below(12)];
    const isLost = !['cycle-limit', 'breakpoint'].includes(stops[0].reason) || (plain.machine.pc - setup.base) >>> 12;
    if (choice === 0) saved = plain.machine.snapshot();
    for (const machine of machines) {
      if (choice === 1) machine.restore(saved);
      if (choice === 2) machine.pokeWord(address, machine.peekWord(other));
      if (isLost) machine.pc = address;
    }
  }
  deepStrictEqual(fast.warnings, plain.warnings, `seed ${seed}: the warnings differ`);
  deepStrictEqual(fast.machine.snapshot(), plain.machine.snapshot(), `seed ${seed}: the snapshots differ`);
  return { instructions, translated: fast.machine.translator.translated };
}

/** The share of the instructions that ran as WebAssembly. */
export function compareEnginesOn(seeds) {
  const results = seeds.map(compareEngines);
  const total = (field) => results.reduce((sum, result) => sum + result[field], 0);
  return total('translated') / total('instructions');
}
