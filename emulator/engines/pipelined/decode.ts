// What the pipeline needs to know of an instruction, as one number: its operation, its cycles and some flags.
import { encodingOf, OPX_SHIFT } from '../../../assembler/isa/fields.ts';
import { Operation } from '../../../assembler/isa/operation.ts';
import { Trait, traitsOf } from '../../../assembler/isa/traits.ts';
import { CUSTOM_OP } from '../../cpu/floating-point.ts';
import type { CpuDescription } from '../../system/system.ts';
import { type CoreModel, hasLateResult, redirectsEarly, restartsPipeline } from '../../timing/core-timing.ts';

export const enum Info {
  Operation = 0x7f,
  /** Above that are its cycles in the last stage. A load or a store has its traits there instead. */
  DetailShift = 7,
  DetailMask = 0x3f,

  /** `jmp` or `callr`. */
  ThroughRegister = 1 << 14,
  Shift = 1 << 15,
  ShiftByRegister = 1 << 16,
  /** `calculate` gives its result. */
  Simple = 1 << 17,
  Access = 1 << 18,
  /** The executor has something to do for it. */
  Acts = 1 << 19,
  Conditional = 1 << 20,
  /**
   * From D it sends the fetch to its target. For a conditional branch, that is the prediction. It is the bit above
   * `Conditional`, and the one in which a branch's word has its sign, so the /s predicts with a shift and a mask.
   */
  Redirects = 1 << 21,
  /** On the /f, a jump through a register, which sends the fetch on as it leaves E. */
  Indirect = 1 << 22,
  /** From M it discards the stages behind it. */
  Restarts = 1 << 23,
  /** Its result cannot be forwarded to the next two instructions. */
  Late = 1 << 24,
  /** Its B field is waited for as a register, whether or not it has a use for it. So is A, unless it is a direct jump. */
  ReadsB = 1 << 25,

  // What happens to it on its way.
  /** It may lead elsewhere, and M has yet to work out where. */
  Unresolved = 1 << 26,
  Mispredicted = 1 << 27,
  /** It was fetched again, after a miss that filled its line. */
  Refetched = 1 << 28,
  Interrupt = 1 << 29,

  // These three stand in place of an instruction, which always has a flag or a cycle.
  Bubble = 0,
  /** F has an address, which has yet to be looked up. */
  Unfetched = 0x7e,
  /** The word was not in the cache. From D it sends the fetch back to itself. */
  Missed = 0x7f | Redirects,
}

/** Where the table has a word's entry: by its OP and its OPX, side by side. */
export const keyOf = (word: number): number => (word & 63) | ((word >> 5) & 0xfc0);

function flagsOf(encoding: number, operation: Operation, core: CpuDescription['core']): number {
  const traits = traitsOf(operation);
  const isSimple = traits & Trait.Simple && operation !== Operation.DataCache;
  const restarts = restartsPipeline(encoding, operation, core);
  const flags: readonly [Info, unknown][] = [
    [Info.Simple, isSimple || operation === Operation.Cmpltui],
    [Info.ThroughRegister, traits & Trait.Indirect],
    [Info.Shift, traits & Trait.Shift],
    [Info.ShiftByRegister, traits & Trait.ShiftByRegister],
    [Info.Access, traits & (Trait.Load | Trait.Store)],
    [Info.Acts, traits & Trait.Jump ? traits & Trait.Call : !isSimple],
    [Info.Conditional, traits & Trait.Conditional],
    [Info.Redirects, redirectsEarly(operation, core)],
    [Info.Indirect, core === 'f' && (traits & Trait.Indirect || operation === Operation.Eret)],
    [Info.Restarts, restarts],
    // Floating point runs as a missing instruction that does not trap.
    [Info.Late, hasLateResult(operation, core) || (core === 'f' && operation === Operation.Unimplemented && !restarts)],
    [Info.ReadsB, encoding >= 64 || encoding === CUSTOM_OP || traits & (Trait.Store | Trait.Branch)],
    [Info.Unresolved, restarts || traits & Trait.Jump],
  ];
  return flags.reduce((all, [flag, applies]) => (applies ? all | flag : all), 0);
}

/** Gives each word's `Info`, by `keyOf`. */
export function decoderFor({ operations, lastStageCycles }: CoreModel, core: CpuDescription['core']): Int32Array {
  const byEncoding = Array.from(operations, (operation, encoding) => {
    const flags = flagsOf(encoding, operation, core);
    const detail = flags & Info.Access ? traitsOf(operation) & Info.DetailMask : lastStageCycles[encoding];
    return operation | flags | (detail << Info.DetailShift);
  });
  const encodingAt = (key: number): number => encodingOf((key & 63) | ((key >> 6) << OPX_SHIFT));
  return Int32Array.from({ length: 64 * 64 }, (_, key) => byEncoding[encodingAt(key)]);
}
