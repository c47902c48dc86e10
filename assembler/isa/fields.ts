// The fields of an instruction word.
//   I-type  A:5 B:5 IMM16:16        OP:6
//   R-type  A:5 B:5 C:5 OPX:6 N:5   OP:6 (0x3a)
//   J-type  IMM26:26                OP:6

export const R_TYPE = 0x3a;
/** The bit of OP that makes a load or a store an `io` one. */
export const IO_FORM = 0x20;
export const A_SHIFT = 27;
export const B_SHIFT = 22;
export const C_SHIFT = 17;
export const OPX_SHIFT = 11;
export const IMMEDIATE_SHIFT = 6;

export const fieldA = (word: number): number => word >>> 27;
export const fieldB = (word: number): number => (word >>> 22) & 31;
export const fieldC = (word: number): number => (word >>> 17) & 31;
export const signed16 = (word: number): number => (word << 10) >> 16;
export const unsigned16 = (word: number): number => (word >>> 6) & 0xffff;
export const unsigned5 = (word: number): number => (word >>> 6) & 31;

export const branchTarget = (word: number, pc: number): number => (pc + 4 + signed16(word)) >>> 0;
export const jumpTarget = (word: number, pc: number): number => ((pc & 0xf0000000) | ((word >>> 6) << 2)) >>> 0;

/** One number for each encoding: OP, or 64 + OPX for R-type words. */
export const encodingOf = (word: number): number => ((word & 63) === R_TYPE ? 64 + ((word >>> 11) & 63) : word & 63);
export const ENCODING_COUNT = 128;
