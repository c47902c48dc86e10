// Source text is held one character to a byte, as GNU as reads it, so that
// strings reach the image in whatever encoding the file has.

/** Why a line is being read: the include, macro or repeat that brought it in. */
export interface Origin {
  readonly kind: 'include' | 'macro' | 'repeat';
  readonly description: string;
  readonly span: Span;
}

export interface Line {
  readonly file: string;
  readonly number: number;
  readonly text: string;
  readonly origin?: Origin;
}

/** Bytes `start` up to `end` of a line. */
export interface Span {
  readonly line: Line;
  readonly start: number;
  readonly end: number;
}

export interface SourceFile {
  readonly path: string;
  readonly content: Uint8Array | string;
}

export const UTF8_BOM = '\xef\xbb\xbf';
const CHUNK = 8192;

export const contentBytes = ({ content }: SourceFile): Uint8Array =>
  typeof content === 'string' ? new TextEncoder().encode(content) : content;

export function byteString(bytes: Uint8Array): string {
  let text = '';
  for (let at = 0; at < bytes.length; at += CHUNK) {
    text += String.fromCharCode.apply(null, bytes.subarray(at, at + CHUNK) as unknown as number[]);
  }
  return text;
}

/** UTF-16 becomes UTF-8, keeping any byte order mark. Without a mark, it shows by its zero bytes. */
function narrowed(bytes: Uint8Array): Uint8Array {
  const mark = (bytes[0] << 8) | bytes[1];
  const little = mark === 0xfffe || (bytes[0] && bytes[1] === 0 && bytes[2] && bytes[3] === 0);
  const big = mark === 0xfeff || (bytes[0] === 0 && bytes[1] && bytes[2] === 0 && bytes[3]);
  if (!little && !big) return bytes;
  return new TextEncoder().encode(new TextDecoder(little ? 'utf-16le' : 'utf-16be', { ignoreBOM: true }).decode(bytes));
}

export function withoutByteOrderMark(text: Uint8Array): Uint8Array {
  const bytes = narrowed(text);
  return byteString(bytes.subarray(0, UTF8_BOM.length)) === UTF8_BOM ? bytes.subarray(UTF8_BOM.length) : bytes;
}

/** The file's bytes as a string with LF line ends. */
export function sourceText(file: SourceFile): string {
  if (typeof file.content === 'string' && !/[^\0-\x0c\x0e-\x7f]/.test(file.content)) return file.content;
  const bytes = narrowed(contentBytes(file));
  // Decoding is many times faster, and for ASCII it gives the same.
  const decoded = new TextDecoder('utf-8', { ignoreBOM: true }).decode(bytes);
  const text = /[^\0-\x7f]/.test(decoded) ? byteString(bytes) : decoded;
  return text.includes('\n') ? text.replace(/\r\n/g, '\n') : text.replace(/\r/g, '\n');
}

/** A byte string as a person would read it: UTF-8 where that is valid, otherwise Latin-1. */
export function readable(text: string): string {
  if (!/[\x80-\xff]/.test(text) || /[^\x00-\xff]/.test(text)) return text;
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(Uint8Array.from(text, (c) => c.charCodeAt(0)));
  } catch {
    return text;
  }
}
