// Whether a program seems to be meant for another system, judged by the instructions and addresses in its code.

import { hex } from '../../assembler/image/hex.ts';
import { holds } from '../../assembler/image/holds.ts';
import { loadedParts } from '../../assembler/image/loaded-parts.ts';
import type { OptionNames } from '../../assembler/image/option-names.ts';
import { findSymbol, type Program } from '../../assembler/image/program.ts';
import { codeWordsOf } from '../../assembler/image/words.ts';
import { constantResult } from '../../assembler/isa/constant-result.ts';
import { encodingOf, fieldA, IO_FORM, signed16 } from '../../assembler/isa/fields.ts';
import { operationOf } from '../../assembler/isa/instructions.ts';
import { Operation } from '../../assembler/isa/operation.ts';
import { Register } from '../../assembler/isa/registers.ts';
import { isAccess, isConditional, isDivide, isJump, isMultiply, registerWritten } from '../../assembler/isa/traits.ts';
import { PRESETS } from '../../emulator/system/presets.ts';
import type { SystemDescription } from '../../emulator/system/system.ts';
import { coreModelFor } from '../../emulator/timing/core-timing.ts';

interface Needs {
  /** The io accesses whose address is a constant. */
  readonly accesses: { readonly pc: number; readonly address: number }[];
  /** The encodings of the multiplies and divides. */
  readonly encodings: Set<number>;
}

function needsOf(program: Program): Needs {
  const needs: Needs = { accesses: [], encodings: new Set() };
  let constants: (number | undefined)[] = [0];
  for (const [pc, word] of codeWordsOf(program)) {
    const operation = operationOf(word);
    const base = constants[fieldA(word)];
    if (isMultiply(operation) || isDivide(operation)) needs.encodings.add(encodingOf(word));
    if (isAccess(operation) && word & IO_FORM && base !== undefined) {
      needs.accesses.push({ pc, address: (base + signed16(word)) >>> 0 });
    }
    constants[registerWritten(operation, word)] = constantResult(operation, word, base);
    constants[Register.Zero] = 0;
    if (isJump(operation) && !isConditional(operation)) constants = [0];
  }
  return needs;
}

// The window onto the DE1-SoC's ARM side is so wide that most wild pointers would fall in it.
const partAt = ({ memories, devices }: SystemDescription, address: number): string | undefined =>
  [...memories, ...devices.filter(({ size }) => size < 1 << 20)].find((part) => holds(part, address))?.name;

const runs = ({ cpu }: SystemDescription, encoding: number): boolean =>
  coreModelFor(cpu).operations[encoding] !== Operation.Unimplemented;

export class SystemHints {
  // Each is worked out once, when first needed, since a loop may ask for a hint in every round.
  private known?: Needs;
  private ranked?: SystemDescription[];
  private beside?: { readonly file?: string };

  constructor(
    private readonly program: Program,
    private readonly system: SystemDescription,
    private readonly names: OptionNames,
    /** Finds a description of a system that lies beside the program, if the user named none. */
    private readonly fileBeside?: () => string | undefined,
  ) {}

  private get needs(): Needs {
    this.known ??= needsOf(this.program);
    return this.known;
  }

  /** What to do about an access to an address where the system has nothing. */
  forAddress(address: number, register: string): string {
    const usual = `check how ${register} was set, and the address against the ${this.system.name} memory map`;
    this.beside ??= { file: this.fileBeside?.() };
    const { file } = this.beside;
    if (file) return `if the program is for a system of its own, use ${this.names.system} ${file}; otherwise ${usual}`;
    const [preset] = this.bestPresets().filter((other) => partAt(other, address));
    if (!preset) return usual;
    return `that is ${partAt(preset, address)} on ${preset.name}. If the program is for that board, use ${this.names.system} ${preset.name}; otherwise ${usual}`;
  }

  /** What to do about a multiply or a divide that the core lacks. */
  forInstruction(word: number): string {
    const usual = "use shifts and additions, or the library's math_multiply and math_divide";
    const fits = (preset: SystemDescription): boolean =>
      runs(preset, encodingOf(word)) && this.missing(preset) < this.missing(this.system);
    const preset = this.bestPresets().find(fits);
    return preset ? `${usual}. ${this.names.system} ${preset.name} has this instruction` : usual;
  }

  /** Why a program that loads may still be for another system, where its devices lie inside this one's memory. */
  doubt(): { readonly pc: number; readonly message: string; readonly hint: string } | undefined {
    const found = this.doubtOfStack() ?? this.doubtOfAccesses();
    const file = found && (this.fileBeside?.() ?? 'with its .sopcinfo or system.h');
    return found && { ...found, hint: `if the program is for another system, use ${this.names.system} ${file}` };
  }

  /** The vendor's linker script starts the stack at the end of a memory. */
  private doubtOfStack(): { pc: number; message: string } | undefined {
    const { program, system } = this;
    const top = findSymbol(program, '__alt_stack_pointer')?.value;
    if (top === undefined || system.memories.some(({ base, size }) => base + size === top)) return undefined;
    const message = `the program was built for a memory that ends at ${hex(top)}, and ${system.name} has none, so the system may be wrong`;
    return { pc: program.entry, message };
  }

  private doubtOfAccesses(): { pc: number; message: string } | undefined {
    const { program, system } = this;
    const isOwn = (address: number): boolean =>
      loadedParts(program).some((part) => holds({ base: part.address, size: part.size }, address));
    const memoryAt = (address: number): string | undefined =>
      system.memories.find((memory) => !memory.use && holds(memory, address))?.name;
    const { accesses } = this.needs;
    if (!accesses.every(({ address }) => memoryAt(address))) return undefined;
    const stray = accesses.find(({ address }) => !isOwn(address));
    if (!stray) return undefined;
    const message = `this treats ${hex(stray.address)} as a device, but on ${system.name} that is in ${memoryAt(stray.address)}, so the system may be wrong`;
    return { pc: stray.pc, message };
  }

  /** The other presets, with the one that lacks least first. */
  private bestPresets(): SystemDescription[] {
    const others = [...PRESETS.values()].filter(({ name }) => name !== this.system.name);
    this.ranked ??= others.sort((a, b) => this.missing(a) - this.missing(b));
    return this.ranked;
  }

  /** How many of the addresses and instructions that the program needs a system lacks. */
  private missing(system: SystemDescription): number {
    const { accesses, encodings } = this.needs;
    const addresses = accesses.filter(({ address }) => !partAt(system, address));
    return addresses.length + [...encodings].filter((encoding) => !runs(system, encoding)).length;
  }
}
