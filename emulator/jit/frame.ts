// What translated code and the translator agree on. Translated code counts time from its horizon,
// so its times are negative and each check is against a constant.
import type { Storage } from '../core/storage.ts';

/** Words of the storage's scratch area. */
export const enum Slot {
  // Written on leaving.
  Time,
  Count,
  Exit,
  Target,
  /** The first SDRAM's open row and next refresh. While there is more to its state, `Due` is no time but a code. */
  Tag,
  Due,
  /** The operands of the current block's steps. */
  Operands,
  /** Remembered costs of blocks that meet a refresh. */
  Memo = 0x100,
}

export const slotAddress = ({ scratch }: Storage, slot: number): number => scratch.byteOffset + 4 * slot;

/** The code for a state that only the `Sdram` knows. The codes above it, up to `SETTLED_FROM`, number the bridge's list. */
export const UNSETTLED = -(2 ** 31);
export const SETTLED_FROM = UNSETTLED + 4096;
export const isSettled = (due: number): boolean => due >= SETTLED_FROM;

/** A general register rN is the local `Registers + N`. */
export const enum Local {
  Time,
  /** Instructions run. */
  Count,
  Exit,
  Target,
  Offset,
  Temporary,
  /** The cycles that the block's operands add. */
  Extra,
  /** Tells apart the ways in which a block can use the SDRAM. */
  Variant,
  Registers,
}

export const LOCAL_COUNT = Local.Registers + 32;

/** An exit is a block's number, shifted by this, plus the index of the instruction that it could not run. */
export const EXIT_SHIFT = 6;
/** In place of the index: the block might not end before the horizon. */
export const OUT_OF_TIME = 62;
/** In place of the index: the block has ended, and there is no translation for `Slot.Target`. */
export const JUMPED = 63;
