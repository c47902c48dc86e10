// Seeded sources that GNU as accepts, for comparing bytes and for the benchmark.
import { INSTRUCTIONS } from '../../assembler/isa/instructions.ts';
import { CONTROL_REGISTERS, REGISTERS } from '../../assembler/isa/registers.ts';
import { range, seeded } from '../support/random.ts';

const LINES_A_LABEL = 10;

export function randomSource(seed, lineCount) {
  const { below, pick, chance, word } = seeded(seed);
  const instructions = [...INSTRUCTIONS.values()];
  const registers = [...REGISTERS.keys()];
  const labelCount = Math.ceil(lineCount / LINES_A_LABEL);
  let here = 0;

  const digits = (n) => pick([`${n}`, `${n}`, `0x${n.toString(16)}`, `0${n.toString(8)}`, `0b${n.toString(2)}`]);
  const number = (low, high) => {
    const value = chance(0.2) ? pick([low, high]) : low + below(high - low + 1);
    return value < 0 ? `-${digits(-value)}` : digits(value);
  };
  const expression = (depth = 2) => {
    if (!depth || chance(0.3)) return pick([digits(below(1000)), digits(word()), `K${below(4)}`, "'a'"]);
    if (chance(0.2)) return `${pick(['-', '~', '!'])}(${expression(depth - 1)})`;
    if (chance(0.3)) return `(${expression(depth - 1)} ${pick(['<<', '>>', '/', '%'])} ${1 + below(9)})`;
    const operator = pick(['+', '-', '*', '|', '&', '^', '<', '>', '==', '!=', '&&', '||']);
    return `${expression(depth - 1)}${pick(['', ' '])}${operator} ${expression(depth - 1)}`;
  };
  const near = () => `L${Math.max(0, Math.min(labelCount - 1, here + below(41) - 20))}`;
  const address = () => `L${below(labelCount)}${pick(['', '', '+4', '-8'])}`;
  const half = () => `%${pick(['lo', 'hi', 'hiadj'])}(${chance(0.5) ? address() : digits(word())})`;
  const register = () => pick(registers);

  function operand(kind, { rewrite }) {
    const shift = { negate: 1, increment: -1 }[rewrite] ?? 0;
    if (kind[0] === 'r') return register();
    if (kind[0] === 'x') return chance(0.5) ? register() : `c${below(32)}`;
    if (kind === 'ctlN') return pick([...CONTROL_REGISTERS.keys()]);
    if (kind === 'simm16') return !rewrite && chance(0.1) ? half() : number(-32768 + shift, 32767 + shift);
    if (kind === 'uimm16')
      return rewrite || chance(0.8) ? number(0, 65535 + shift) : pick([half(), `(${expression()})&0xffff`]);
    if (kind === 'offset(rA)') return `${chance(0.1) ? pick(['', half()]) : number(-32768, 32767)}(${register()})`;
    if (kind === 'label') return chance(0.1) && lineCount < 20000 ? `L${below(labelCount)}` : near();
    if (kind === 'target' || kind === 'address') return kind === 'address' && chance(0.5) ? digits(word()) : address();
    return number(0, kind === 'selector' ? 255 : 31);
  }

  function instruction() {
    const chosen = pick(instructions);
    if (chosen.mnemonic === 'jmp') return `jmp r${below(31)}`;
    const mnemonic = chance(0.05) ? chosen.mnemonic.toUpperCase() : chosen.mnemonic;
    return `${mnemonic} ${chosen.operands.map((kind) => operand(kind, chosen)).join(pick([', ', ', ', ',']))}`;
  }

  const datum = () =>
    pick([
      () => `.word ${address()}, (${expression()})&0xffffffff`,
      () => `.hword ${number(-32768, 65535)}`,
      () => `.byte ${range(1 + below(4)).map(() => number(-128, 255))}`,
      () => `.asciz "${pick(['text', 'a;b#c', '\\n\\t\\101\\x41', ''])}"`,
      () => `.${pick(['align', 'p2align'])} ${1 + below(4)}`,
      () => `.skip ${1 + below(9)}, ${below(256)}`,
      () => `.fill ${below(4)}, ${pick([1, 2, 4, 8])}, ${digits(below(256))}`,
      () => `.quad ${expression()}`,
      () => `.${pick(['float', 'double'])} ${below(1000)}.${below(1000)}e${below(20) - 10}`,
    ])();

  const lines = ['.set nobreak', '.macro save r, at=0', 'stw \\r, \\at(sp)', '.endm', '.global _start', '_start:'];
  lines.push(...range(4).map((k) => `.equ K${k}, ${below(1000)}`));
  for (let line = 0; line < lineCount; line++) {
    here = Math.floor(line / LINES_A_LABEL);
    let text = instruction();
    if (chance(0.06)) text = `.data; ${datum()}; .text`;
    else if (chance(0.03)) text = `save ${register()}${pick(['', `, ${4 * below(99)}`])}`;
    else if (chance(0.01)) text = `.set K${below(4)}, (${expression()})&0xfff`;
    const label = line % LINES_A_LABEL ? '' : `L${here}:`;
    lines.push(`${label}\t${text}${chance(0.2) ? pick([' # a comment', '\t/* another */']) : ''}`);
  }
  return `${lines.join('\n')}\n`;
}

/** The plainest kind of program, on which GNU as is at its fastest. */
export function plainSource(lineCount) {
  const { below, pick } = seeded(0);
  const r = () => `r${2 + below(22)}`;
  const kinds = [
    () => `${pick(['add', 'sub', 'and', 'or', 'cmplt'])} ${r()}, ${r()}, ${r()}`,
    () => `${pick(['addi', 'andi', 'ori'])} ${r()}, ${r()}, ${below(30000)}`,
    () => `${pick(['ldw', 'stw'])} ${r()}, ${4 * below(64)}(sp)`,
    () => `mov ${r()}, ${r()}   # a comment`,
  ];
  const lines = range(lineCount).map((line) => {
    const label = `L${line - (line % LINES_A_LABEL)}`;
    if (line % LINES_A_LABEL === 0) return `${label}:`;
    const last = line % LINES_A_LABEL === LINES_A_LABEL - 1;
    return `\t${last ? pick([`bne ${r()}, zero, ${label}`, `call ${label}`, `movia ${r()}, ${label}`]) : pick(kinds)()}`;
  });
  return `.global _start\n_start:\n${lines.join('\n')}\n`;
}
