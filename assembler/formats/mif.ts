import type { Program } from '../image/program.ts';
import { memoryWords } from './binary.ts';

const digits = (value: number, width: number): string => value.toString(16).toUpperCase().padStart(width, '0');

/** A Quartus memory initialisation file of 32-bit words, from the lowest loaded address on. */
export function writeMif(program: Program): string {
  const words = memoryWords(program);
  const header = `WIDTH=32;\nDEPTH=${words.length};\nADDRESS_RADIX=HEX;\nDATA_RADIX=HEX;\n`;
  const content = words.map((word, index) => `  ${digits(index, 4)} : ${digits(word, 8)};\n`);
  return `${header}\nCONTENT BEGIN\n${content.join('')}END;\n`;
}
