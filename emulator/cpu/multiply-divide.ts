/** The upper 32 bits of a product whose factors are each signed or unsigned 32-bit numbers. */
export function highProduct(a: number, b: number): number {
  // Both partial products stay below 2^48, so doubles hold them exactly.
  const low = a * (b & 0xffff);
  const high = a * Math.floor(b / 0x10000);
  return Math.floor((high + Math.floor(low / 0x10000)) / 0x10000) | 0;
}

/** The architecture leaves division by zero undefined. Here it gives 0. */
export const quotient = (a: number, b: number): number => (a / b) | 0;
