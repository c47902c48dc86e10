import { hex } from '../image/hex.ts';
import { symbolicAddress } from '../image/nearest-symbol.ts';
import type { Program } from '../image/program.ts';
import { branchTarget, fieldA, fieldB, fieldC, jumpTarget, signed16, unsigned5, unsigned16 } from '../isa/fields.ts';
import { decode, INSTRUCTIONS, type Instruction, isJumpToRa, type Operand } from '../isa/instructions.ts';
import { CONTROL_REGISTER_NAMES, REGISTER_NAMES } from '../isa/registers.ts';

/** Spells the target of a branch or a call. */
export type NameTarget = (target: number) => string;

/** The bits of a word that each operand fills. */
const OPERAND_BITS: Readonly<Record<Operand, number>> = {
  rA: 0xf8000000,
  rB: 0x07c00000,
  rC: 0x003e0000,
  xA: 0xf8010000,
  xB: 0x07c08000,
  xC: 0x003e4000,
  ctlN: 0x000007c0,
  simm16: 0x003fffc0,
  uimm16: 0x003fffc0,
  imm5: 0x000007c0,
  code: 0x000007c0,
  selector: 0x00003fc0,
  'offset(rA)': 0xf83fffc0,
  label: 0x003fff00,
  target: 0xffffffc0,
  address: 0,
};

/** Pseudo-instructions that read better than what they stand for. */
const SHORT_FORMS = ['nop', 'mov', 'movi', 'movui', 'movhi'].map((name) => INSTRUCTIONS.get(name) as Instruction);

const spells = (instruction: Instruction, word: number): boolean =>
  instruction.operands.reduce((rest, operand) => rest & ~OPERAND_BITS[operand], word) >>> 0 === instruction.bits;

/** The instruction that assembles to exactly this word. A word with stray bits in an unused field has none. */
export function spellingOf(word: number): Instruction | undefined {
  const real = decode(word);
  if (!real || !spells(real, word) || isJumpToRa(word)) return undefined;
  return SHORT_FORMS.find((short) => short.standsFor === real.mnemonic && spells(short, word)) ?? real;
}

/** Where a branch, `call` or `jmpi` goes. */
export function targetOf(word: number, address: number): number | undefined {
  const last = decode(word)?.operands.at(-1);
  if (last === 'label') return branchTarget(word, address);
  return last === 'target' ? jumpTarget(word, address) : undefined;
}

const customRegister = (number: number, isCore: number): string => (isCore ? REGISTER_NAMES[number] : `c${number}`);

function operandText(operand: Operand, word: number, address: number, nameTarget: NameTarget): string {
  switch (operand) {
    case 'rA':
      return REGISTER_NAMES[fieldA(word)];
    case 'rB':
      return REGISTER_NAMES[fieldB(word)];
    case 'rC':
      return REGISTER_NAMES[fieldC(word)];
    case 'xA':
      return customRegister(fieldA(word), word & (1 << 16));
    case 'xB':
      return customRegister(fieldB(word), word & (1 << 15));
    case 'xC':
      return customRegister(fieldC(word), word & (1 << 14));
    case 'ctlN':
      return CONTROL_REGISTER_NAMES[unsigned5(word)];
    case 'simm16':
      return String(signed16(word));
    case 'imm5':
      return String(unsigned5(word));
    case 'code':
      return unsigned5(word) ? String(unsigned5(word)) : '';
    case 'selector':
      return String(unsigned16(word) & 0xff);
    case 'offset(rA)':
      return `${signed16(word)}(${REGISTER_NAMES[fieldA(word)]})`;
    case 'label':
      return nameTarget(branchTarget(word, address));
    case 'target':
      return nameTarget(jumpTarget(word, address));
    default:
      return unsigned16(word) < 10 ? String(unsigned16(word)) : hex(unsigned16(word), 1);
  }
}

export function instructionText(word: number, address: number, nameTarget: NameTarget): string {
  const instruction = spellingOf(word);
  if (!instruction) return `.word ${hex(word)}`;
  const operands = instruction.operands.map((operand) => operandText(operand, word, address, nameTarget));
  return `${instruction.mnemonic} ${operands.join(', ')}`.trimEnd();
}

/** One word as text, such as `beq r2, zero, loop+0x8`. A word that is no instruction gives `.word 0x...`. */
export function disassemble(word: number, address: number, program?: Program): string {
  return instructionText(word, address, (target) => (program && symbolicAddress(program, target)) ?? hex(target));
}
