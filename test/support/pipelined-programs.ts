// Seeded programs for the systems of the /s and /f traces. They keep to what the measurements cover.
import { assemble } from '../../assembler/assemble.ts';
import { range } from './random.ts';
import { hex8 } from './traces.ts';

const number = (hex) => Number.parseInt(hex, 16);
const CALCULATIONS = ['add', 'sub', 'and', 'or', 'xor', 'nor', 'cmplt', 'cmpgeu', 'sll', 'srl', 'sra', 'rol', 'ror'];
const IMMEDIATES = ['addi', 'andi', 'ori', 'xorhi', 'cmpltui', 'slli', 'srai'];
const BRANCHES = ['beq', 'bne', 'blt', 'bge', 'bltu', 'bgeu'];
const ACCESSES = ['ldw', 'stw', 'ldw', 'stw', 'ldb', 'ldbu', 'stb', 'ldh', 'ldhu', 'sth'];
/** The handler goes on after an R-type instruction whose unused field holds 31, and repeats any other. */
const TRAPS = ['trap 31', '.word 0x10872ffa # div'];

// Random results go to r1 to r7. r16 to r18 point at data, r19 at the timer, r20 at the LEDs, and r21 to r23 are counters.
function forms(random, { core, system }) {
  const { below, pick, chance } = random;
  const register = () => `r${below(8)}`;
  const some = (most, form) => range(below(most + 1)).flatMap(() => form());
  const calculate = () => {
    if (core.multiplier !== 'none' && chance(0.1)) return `mul ${register()}, ${register()}, ${register()}`;
    if (chance(0.5)) return `${pick(CALCULATIONS)} ${register()}, ${register()}, ${register()}`;
    return `${pick(IMMEDIATES)} ${register()}, ${register()}, ${below(32)}`;
  };
  // Few enough places to meet again, in lines that share an index and in several rows.
  const place = (size) => `${2048 * below(3) + 32 * below(2) + (pick([28, below(32)]) & -size)}(r${16 + below(3)})`;
  const access = () => {
    const name = pick(ACCESSES);
    return `${name}${chance(0.2) ? 'io' : ''} ${register()}, ${place({ b: 1, h: 2, w: 4 }[name[2]])}`;
  };
  const plain = () => (chance(0.4) ? access() : calculate());
  const branch = () => [`${pick(BRANCHES)} ${register()}, ${register()}, 1f`, ...some(pick([0, 3, 20]), plain), '1:'];
  const devices = [
    () => `ldwio ${register()}, ${4 * below(6)}(r19)`,
    () => `stwio zero, ${pick([0, 12, 16])}(r19)`,
    () => [`movi r8, ${pick([7, 7, 7, 5, 6, 11])}`, ...some(1, plain), 'stwio r8, 4(r19)'],
    () => [
      ...[`movi r8, ${300 + below(400)}`, 'movi r9, 7', 'stwio r8, 8(r19)'],
      ...some(2, () => pick(devices.slice(0, 2))()),
      'stwio r9, 4(r19)',
    ],
    () => [`stwio ${register()}, 0(r20)`, ...some(1, calculate), `ldwio ${register()}, 0(r20)`],
  ];
  // Code that changes itself, with or without the flushes that make that work.
  const changeCode = () => [
    ...['movia r8, 1f', 'ldwio r9, 0(r8)', 'xori r9, r9, 0x40', `${pick(['stw', 'stwio'])} r9, 0(r8)`],
    ...['flushd 0(r8)', 'flushi r8', 'flushp'].filter(() => chance(0.7)),
    ...[...some(12, calculate), '1: addi r1, r1, 2'],
  ];
  // Which of two ports wins a race that falls within their waits is not modelled. No real memory has such ports.
  const hasPortsWithWaits = system.regions.some(({ fetchWait, writeWait }) => fetchWait || writeWait);
  const all = [
    ...[() => some(6, plain), () => some(6, plain), () => some(4, access), branch, branch, branch],
    () => ['br 1f', ...some(20, plain), '1:'],
    () => `call routine${below(4)}`,
    () => [`movia r8, routine${below(4)}`, ...some(1, branch), 'callr r8'],
    () => ['movia r8, 2f', ...some(1, () => ['stw r8, -4(r16)', 'ldw r8, -4(r16)']), 'jmp r8', ...some(9, plain), '2:'],
    () => [`jmpi 1f`, ...some(9, plain), '1:'],
    () => pick([...TRAPS, 'sync', 'flushp', `nextpc ${register()}`]),
    () => `rdctl ${register()}, ctl${pick([0, 1, 3, 4, 4, 4])}`,
    () => [
      `wrctl ${pick(['status', 'ienable'])}, zero`,
      ...some(4, plain),
      'movi r8, -1',
      ...pick([ENABLE, ENABLE.toReversed()]),
    ],
    () => ['nextpc r8', `addi r8, r8, ${4 * below(24) - 16}`, ...some(1, plain), `${pick(['flushi', 'initi'])} r8`],
    () => `${pick(['flushd', 'flushda', 'initd', 'initda'])} ${place(4)}`,
    ...(hasPortsWithWaits ? [] : [changeCode]),
    ...(system.name === 'bare-core' ? [] : devices),
  ];
  const chosen = all.filter((_, index) => index === 0 || chance(0.6));
  return { any: () => pick(chosen)(), leaf: () => pick([plain, plain, branch])(), some };
}

const ENABLE = ['wrctl ienable, r8', 'wrctl status, r8'];

function source(random, trace, rounds) {
  const { any, leaf, some } = forms(random, trace);
  const { regions, exceptionAddress } = trace.system;
  const baseOf = (kind) => number(regions.find((region) => region.kind === kind)?.base ?? '0');
  const hasTimer = regions.length > 1;
  const data = number(exceptionAddress) + 0x5000 - (number(exceptionAddress) & 31);
  const loop = (counter, body, times = 1) => [
    `movi r${counter}, ${times * (1 + random.below(6))}`,
    `${counter}:`,
    ...body,
    `subi r${counter}, r${counter}, 1`,
    `bgt r${counter}, zero, ${counter}b`,
  ];
  const inner = () => (random.chance(0.2) ? loop(22, some(5, any)) : any());
  return [
    ...['_start: br main', '.skip 28', ...(hasTimer ? ['stwio zero, 0(r19)'] : []), ...some(2, leaf)],
    ...['ldwio et, -4(ea)', 'andi et, et, 0x7ff', 'cmpnei et, et, 0x7fa', 'slli et, et, 2', 'sub ea, ea, et', 'eret'],
    ...range(4).flatMap((n) => [`routine${n}:`, ...some(8, leaf), 'ret', `.skip ${4 * random.below(100)}`]),
    ...['main:', `movia r16, ${data}`, `movia r17, ${data + 512}`, `movia r18, ${data + 2 ** 31}`],
    ...[`movia r19, ${baseOf('timer')}`, `movia r20, ${baseOf('outputPort')}`],
    ...(hasTimer
      ? [
          `movi r8, ${300 + random.below(600)}`,
          'stwio r8, 8(r19)',
          'stwio zero, 12(r19)',
          'movi r8, 7',
          'stwio r8, 4(r19)',
        ]
      : []),
    ...['movi r8, -1', ...ENABLE, ...loop(21, range(10 + random.below(70)).flatMap(inner), rounds)],
    // The model would count an interrupt that displaces the last instruction as taken.
    'wrctl status, zero',
    'end: br end',
  ].join('\n');
}

/** A trace with no result, on the core and the system of another. A bare core gets waits of its own. `rounds` makes it longer. */
export function randomTrace(random, { core, system: measured }, rounds = 1) {
  const { below, pick } = random;
  const isBare = measured.name === 'bare-core';
  const waits = () => ({
    fetchWait: pick([0, 0, 1, 2]),
    fetchLatency: 1 + below(6),
    readWait: below(4),
    readLatency: core.kind === 's' ? 0 : 1 + below(5),
    writeWait: pick([0, 0, 1, 5]),
    size: 1 << 17,
  });
  const start = number(measured.resetAddress) % (1 << 17);
  const vectors = { resetAddress: hex8(start), exceptionAddress: hex8(start + 32) };
  const system = {
    ...measured,
    ...vectors,
    regions: isBare ? [{ ...measured.regions[0], ...waits() }] : measured.regions,
  };
  const content = source(random, { core, system }, rounds);
  const { program, diagnostics } = assemble([{ path: 'random.s', content }], { textBase: start });
  if (!program) throw new Error(diagnostics[0].message);
  const words = [...new Uint32Array(program.segments[0].bytes.slice().buffer)].map(hex8);
  let cycle = 0;
  const inputs = range(isBare ? 200 : 0).map((index) => {
    cycle += 1 + below(index & 1 ? pick([3, 30]) : 200);
    return { cycle, signal: 'irq', value: index & 1 ? '00000000' : '00000002' };
  });
  const endAddress = hex8(program.symbols.find(({ name }) => name === 'end').value);
  return { core, system, inputs, program: { loadAddress: hex8(start), endAddress, words } };
}
