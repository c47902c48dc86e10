// Seeded random programs, run on the plain interpreter and on the translator side by side.
import { deepStrictEqual } from 'node:assert';
import { Machine } from '../../emulator/machine.ts';
import { DE1, DE1_SOPC } from '../../emulator/system/de1.ts';
import { DE1_CHIP, sdramCounts } from '../../emulator/timing/sdram-counts.ts';
import { deviceWaits, fixedWaits, PORTS, sdramTiming } from '../../emulator/timing/waits.ts';
import { Inspector } from '../../host-console/checks/inspector.ts';
import { range, seeded } from './random.ts';
import { describeProgram, randomSetup } from './random-programs.ts';

function start(setup, options, inspection) {
  const { system, base, registers, code, handler, pokes, status, ienable, bytes, keys } = setup;
  const machine = new Machine(system, options);
  const { serial, console, panel, cpu } = machine;
  // What can be seen from outside, in order and with its cycle.
  const events = [];
  cpu.onWarning = (warning) => events.push(warning);
  console.attach((...printed) => events.push(printed));
  serial.onTransmit = (...sent) => events.push(sent);
  machine.writeMemory(base, new Uint8Array(Int32Array.from(code).buffer));
  machine.writeMemory(system.cpu.exceptionAddress, new Uint8Array(Int32Array.from(handler).buffer));
  cpu.registers.set(registers);
  machine.pc = base;
  for (const [address, value] of pokes) machine.pokeWord(address, value);
  for (const [byte, cycle] of bytes) serial.receive(byte, cycle, serial.format);
  for (const [value, cycle] of keys) panel.setKeys(value, cycle);
  console.send(bytes.map(([byte]) => byte));
  Object.assign(cpu.state, { status, ienable });
  if (!inspection) return { machine, events };
  const inspector = new Inspector(machine, inspection.program, inspection);
  // With a second observer of steps, the pipelined engine leaves the inspector's tables alone and tells each one.
  if (options.engine === 'interpreter') machine.observe({ onStep() {} });
  for (const register of inspection.setRegisters) machine.setRegister(register, registers[register]);
  for (const pointer of inspection.setMemory) machine.writeMemory(pointer, machine.readMemory(pointer, 0x1000));
  if (inspection.stops) inspector.log.onFinding = () => cpu.events.requestStop();
  return { machine, events, inspector };
}

/** Runs in slices too short for any wait to be skipped. */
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
});
const EXCEPTIONS = { trapsIllegal: true, trapsDivision: true, trapsMisaligned: true, hasExceptionInfo: true };
const ARITHMETIC_UNITS = { multiplier: 'embedded', hasMulx: true, hasDivide: true, hasFloatingPoint: true };

/** The DE1's memory map, with another SDRAM and other waits. */
function variantOf(system, { chip, clockHz = 50e6, arbiterCycles = 0, crossesClocks, readOnly }) {
  const { interconnect } = system;
  const port = (timing) => ({ ...timing, arbiterCycles });
  const timings = [
    sdramTiming(sdramCounts({ ...DE1_CHIP, ...chip }, clockHz), { arbiterCycles, crossesClocks }, interconnect),
    fixedWaits(port(PORTS.sram), interconnect),
    fixedWaits(port(PORTS.pipelined), interconnect),
  ];
  const memoryFor = (memory, i) => ({
    ...memory,
    timing: timings[i],
    readOnly: readOnly === memory.name,
    unmeasured: memory.name,
  });
  return {
    ...system,
    memories: system.memories.map(memoryFor),
    devices: system.devices.map((device) => ({
      ...device,
      ...deviceWaits(port(device.port), { interconnect }),
    })),
  };
}

const WIDE = { dataBits: 32, columnBits: 10 };
const VARIANTS = [
  variantOf(DE1, { arbiterCycles: 1 }),
  variantOf(DE1, { chip: WIDE }),
  variantOf(DE1, { chip: WIDE, arbiterCycles: 1, clockHz: 100e6 }),
  variantOf(DE1, { arbiterCycles: 1, crossesClocks: true }),
  variantOf(DE1, { chip: WIDE, crossesClocks: true, clockHz: 150e6 }),
  variantOf(DE1, { chip: { dataBits: 8, casLatency: 2 }, clockHz: 10e6, readOnly: 'sram' }),
  variantOf(DE1_SOPC, { chip: WIDE, clockHz: 100e6 }),
];
const SYSTEMS = [
  DE1,
  DE1,
  DE1,
  DE1_SOPC,
  DE1_SOPC,
  ...VARIANTS,
  pipelined({ core: 's' }),
  pipelined({ core: 'f', ...ARITHMETIC_UNITS }),
  pipelined({ core: 'f', gen2: true, ...ARITHMETIC_UNITS, ...EXCEPTIONS }),
];

/** The translator's tables of costs do not serve all of their code. */
export const ODD_SYSTEMS = {
  'two SDRAMs': { ...DE1, memories: DE1.memories.with(1, { ...DE1.memories[1], timing: DE1.memories[0].timing }) },
  'a rare refresh': variantOf(DE1, { chip: { refreshPeriod: 400 } }),
  'several refreshes in a block': variantOf(DE1, { chip: { refreshPeriod: 2 } }),
};

const withCache = (cpu) => ({ ...DE1, cpu: { ...DE1.cpu, firstFetchWaits: 0, instructionCacheBytes: 512, ...cpu } });
const FAST_CORE = { core: 'f', branchCounters: '0123'.repeat(64), ...ARITHMETIC_UNITS };
/** The pipelined engine runs both sides of these. One has its waits skipped, and the other is cut into short slices. */
export const CACHED_SYSTEMS = [
  withCache({ core: 's' }),
  withCache({ core: 's', ...ARITHMETIC_UNITS, ...EXCEPTIONS }),
  withCache({ ...FAST_CORE, dataCache: { bytes: 512, lineBytes: 32, bit31Bypasses: true } }),
  withCache({ ...FAST_CORE, dataCache: { bytes: 64, lineBytes: 4, bit31Bypasses: false }, ...EXCEPTIONS }),
  withCache({ core: 'f' }),
];

const SHARED_PORT = { ...PORTS.pipelined, isShared: true, arbiterCycles: 1 };
/** The same cores on other SDRAMs, and with an arbiter at each memory or at none. */
export const CACHED_VARIANTS = [...VARIANTS, ODD_SYSTEMS['several refreshes in a block']]
  .filter(({ memories }) => !memories.some(({ readOnly }) => readOnly))
  .flatMap((system) => CACHED_SYSTEMS.map(({ cpu }) => ({ ...system, cpu })))
  .flatMap((system) => [
    system,
    { ...system, memories: system.memories.map((memory) => ({ ...memory, port: SHARED_PORT })) },
  ]);

/** How a program is checked. Most of its registers and its data count as set, or it would never be left alone. */
function randomInspection(random, setup) {
  const isDense = random.chance(0.5);
  return {
    program: describeProgram(random, setup),
    profile: random.chance(0.7),
    stops: random.chance(0.2),
    setRegisters: range(32).filter(() => random.chance(isDense ? 0.9 : 0.5)),
    setMemory: setup.system.memories.map(({ base }) => base + 0x1000).filter(() => random.chance(isDense ? 1 : 0.7)),
  };
}

/**
 * Throws unless both engines agree at every stop, with an inspector or without. Returns how many instructions ran,
 * and how many as WebAssembly.
 */
export function compareEngines(seed, systems = SYSTEMS, inspects = false) {
  const random = seeded(seed);
  const steady = seed % 4 === 3;
  const setup = randomSetup(random, systems, steady);
  const inspection = inspects && randomInspection(random, setup);
  const plain = start(setup, { engine: 'interpreter' }, inspection);
  const fast = start(setup, { translateAtOnce: true }, inspection);
  const save = () => [plain.machine.snapshot(), plain.inspector?.snapshot()];
  const machines = [plain.machine, fast.machine];
  const inCode = () => setup.base + 4 * random.below(setup.code.length);
  let saved = save();
  let instructions = 0;
  for (const slice of range(8)) {
    const before = plain.machine.cpu.state.instructions;
    const limits = {
      untilCycle:
        plain.machine.cycle +
        1 +
        random.below(steady ? (inspects ? 200_000 : 600_000) : random.pick([100, 3000, 30_000, 60_000])),
      breakpoints: random.chance(0.15) ? new Set([inCode(), inCode()]) : undefined,
      passStops: random.chance(0.5),
    };
    const stops = [crawl(plain.machine, limits), fast.machine.run(limits)];
    const [expected, actual] = machines.map((machine, i) => [stops[i], machine.cpu.state, machine.registers]);
    deepStrictEqual(actual, expected, `seed ${seed}, slice ${slice}: ${JSON.stringify({ actual, expected })}`);
    instructions += plain.machine.cpu.state.instructions - before;

    const [address, other, choice] = [inCode(), inCode(), random.below(12)];
    const isLost = !['cycle-limit', 'breakpoint'].includes(stops[0].reason) || (plain.machine.pc - setup.base) >>> 12;
    if (choice === 0) saved = save();
    for (const { machine, inspector } of [plain, fast]) {
      if (choice === 1) machine.restore(saved[0]);
      if (choice === 1) inspector?.restore(saved[1]);
      if (choice === 2) machine.pokeWord(address, machine.peekWord(other));
      if (isLost) machine.pc = address;
    }
  }
  deepStrictEqual(fast.events, plain.events, `seed ${seed}: the warnings or the output differ`);
  deepStrictEqual(fast.machine.timingReasons, plain.machine.timingReasons, `seed ${seed}: the reasons differ`);
  deepStrictEqual(fast.machine.snapshot(), plain.machine.snapshot(), `seed ${seed}: the snapshots differ`);
  if (inspects) {
    const [expected, actual] = [plain, fast].map(({ inspector }) => [
      inspector.findings,
      inspector.profile(),
      // The load that gave a register its value may have been in a round that was skipped.
      { ...inspector.snapshot(), unset: inspector.snapshot().unset.pages },
    ]);
    for (const [i, what] of ['findings', 'profiles', "inspectors' states"].entries())
      deepStrictEqual(actual[i], expected[i], `seed ${seed}: the ${what} differ`);
  }
  const { skipped, translated, memoised } = fast.machine.statistics;
  return { instructions: instructions - skipped, translated, memoised };
}

/** The share of the instructions that ran as WebAssembly. */
export function compareEnginesOn(seeds, inspects = false) {
  const results = seeds.map((seed) => compareEngines(seed, SYSTEMS, inspects));
  const total = (field) => results.reduce((sum, result) => sum + result[field], 0);
  return total('translated') / total('instructions');
}
