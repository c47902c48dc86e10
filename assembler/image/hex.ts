/** An unsigned 32-bit number in the form 0x0000abcd. */
export const hex = (value: number, digits = 8): string => `0x${(value >>> 0).toString(16).padStart(digits, '0')}`;
