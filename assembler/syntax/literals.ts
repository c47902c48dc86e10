import type { Reporter } from '../diagnostics/reporter.ts';
import type { Cursor } from './cursor.ts';
import { skipQuoted } from './statements.ts';

const ESCAPES: Readonly<Record<string, number>> = { b: 8, t: 9, n: 10, f: 12, r: 13, '\\': 92, '"': 34, "'": 39 };
const VERTICAL_TAB = 11;

const LONGEST_NUMBER = 200;

/** The value of digits in GNU's notation, where a leading 0 means octal and C's suffixes are allowed. */
export function wideIntegerValue(text: string): bigint | undefined {
  if (text.length > LONGEST_NUMBER) return undefined;
  const digits = text.replace(/u?l{0,2}$/i, '');
  if (/^(?:[1-9]\d*|0|0[xX][\da-fA-F]+|0[bB][01]+)$/.test(digits)) return BigInt(digits);
  return /^0[0-7]+$/.test(digits) ? BigInt(`0o${digits}`) : undefined;
}

/** The same in 64 bits. */
export function integerValue(text: string): bigint | undefined {
  if (text.length <= 12 && /^(?:[1-9]\d*|0|0x[\da-fA-F]+)$/.test(text)) return BigInt(Number(text));
  const value = wideIntegerValue(text);
  return value && BigInt.asIntN(64, value);
}

/** Reads `'A'`, whose closing quote is optional. */
export function readCharacter(cursor: Cursor, reporter: Reporter): number {
  const start = cursor.mark();
  cursor.position = skipQuoted(cursor.text, start);
  const escaped = cursor.text[start + 1] === '\\';
  const char = cursor.text.charAt(start + (escaped ? 2 : 1));
  if (!char) throw cursor.error('this quote has no character after it', start, "write a character as 'A'");
  if (!escaped) return char.charCodeAt(0);
  if (char in ESCAPES) return ESCAPES[char];
  reporter.warn(`'\\${char}' is the character '${char}' here, as in GNU as`, cursor.span(start), {
    hint: 'write the number that you mean, such as 0',
  });
  return char.charCodeAt(0);
}

/** Reads a string in double quotes, and returns one character for each byte. */
export function readString(cursor: Cursor, reporter: Reporter): string {
  const start = cursor.mark();
  const body = readRawString(cursor);
  return body.replace(/\\(?:(\d{1,3})|[xX]([\da-fA-F]*)|(.))/gs, (_, octal?: string, hex?: string, char = '') => {
    if (octal) return String.fromCharCode([...octal].reduce((value, digit) => value * 8 + Number(digit), 0) & 0xff);
    if (hex !== undefined) return String.fromCharCode(Number.parseInt(`0${hex.slice(-2)}`, 16));
    if (char === 'v') return String.fromCharCode(VERTICAL_TAB);
    if (char in ESCAPES) return String.fromCharCode(ESCAPES[char]);
    reporter.warn(`"\\${char}" is the character '${char}' here, as in GNU as`, cursor.span(start), {
      hint: 'write other bytes in octal, such as \\033 for escape',
    });
    return char;
  });
}

/** Reads a string in double quotes, leaving its backslashes as they are. */
export function readRawString(cursor: Cursor): string {
  const start = cursor.mark();
  if (cursor.peek() !== '"') throw cursor.unexpected('a string in double quotes');
  let end = start + 1;
  while (end < cursor.text.length && cursor.text[end] !== '"') end += cursor.text[end] === '\\' ? 2 : 1;
  cursor.position = Math.min(end + 1, cursor.text.length);
  if (end >= cursor.text.length) throw cursor.error('this string is not closed', start, 'add " at its end');
  return cursor.text.slice(start + 1, end);
}
