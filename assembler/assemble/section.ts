import type { SectionKind } from '../image/program.ts';
import type { Span } from '../syntax/source.ts';
import type { Expr } from './symbols.ts';

/**
 * A place in a section whose address is not known yet. It lies after `offset`
 * bytes of known size and after the first `gaps` gaps of its subsection.
 */
export interface Position {
  readonly subsection: Subsection;
  readonly offset: number;
  readonly gaps: number;
}

export const samePlace = (a: Position, b: Position): boolean =>
  a.subsection === b.subsection && a.offset === b.offset && a.gaps === b.gaps;

/** A byte, or bytes that repeat. */
export type Fill = number | readonly number[] | 'nop';

/** What a gap is for. */
export type GapRule =
  | { readonly kind: 'align'; readonly boundary: number; readonly fill: Fill; readonly limit: number }
  | { readonly kind: 'org' | 'skip'; readonly amount: Expr; readonly fill: Fill }
  | { readonly kind: 'leb128'; readonly amount: Expr; readonly signed: boolean }
  /** The room that the branch just before it needs if its target is far. */
  | { readonly kind: 'branch'; readonly target: Expr; readonly word: number };

/** Room whose size is settled only once the whole file has been read. */
export interface Gap {
  readonly rule: GapRule;
  readonly position: Position;
  readonly span: Span;
  size: number;
  /** The size of this gap and of all before it in the subsection. */
  total: number;
}

/** A run of bytes, with gaps between them. */
export class Subsection {
  bytes = new Uint8Array(0);
  length = 0;
  readonly gaps: Gap[] = [];
  /** Where it starts in its section, once laid out. */
  start = 0;
  /** However the gaps turn out, byte `alignedAt` lies on a multiple of `alignedTo`. */
  alignedTo: number;
  alignedAt = 0;

  constructor(
    readonly section: InputSection,
    readonly number: number,
  ) {
    this.alignedTo = number === 0 ? 2 ** 31 : 1;
  }

  get position(): Position {
    return { subsection: this, offset: this.length, gaps: this.gaps.length };
  }

  /** Appends `count` zero bytes and returns the offset of the first. A zeroed section only counts them. */
  grow(count: number): number {
    const offset = this.length;
    this.length += count;
    if (this.length > this.bytes.length && this.section.kind !== 'zeroed') {
      const larger = new Uint8Array(Math.max(256, this.length, this.bytes.length * 2));
      larger.set(this.bytes);
      this.bytes = larger;
    }
    return offset;
  }

  addGap(rule: GapRule, span: Span): void {
    this.gaps.push({ rule, position: this.position, span, size: 0, total: 0 });
    if (rule.kind === 'branch') {
      this.alignedTo = Math.min(this.alignedTo, 4);
    } else {
      this.alignedTo = rule.kind === 'align' && rule.limit >= rule.boundary ? rule.boundary : 1;
      this.alignedAt = this.length;
    }
  }
}

/** One file's share of a section. A section of kind `unloaded` stays out of the image. */
export class InputSection {
  readonly subsections: Subsection[] = [];
  alignment = 1;
  size = 0;
  /** Set by the linker. */
  address = 0;
  /** Made by .struct: its address is known from the start, and it takes no room. */
  isAbsolute = false;
  writableCode = false;
  /** Set if the linker may share equal items, and must then move these labels. */
  merging?: { readonly size: number; readonly strings: boolean; readonly labels: { position: Position }[] };
  /** The line that the last .loc named. */
  statedLine?: { readonly file: string; readonly number: number };

  constructor(
    readonly name: string,
    readonly kind: SectionKind | 'unloaded',
    readonly span?: Span,
  ) {}

  subsection(number: number): Subsection {
    let found = this.subsections.find((subsection) => subsection.number === number);
    if (!found) {
      found = new Subsection(this, number);
      this.subsections.push(found);
      this.subsections.sort((a, b) => a.number - b.number);
    }
    return found;
  }
}

export const offsetInSection = ({ subsection, offset, gaps }: Position): number =>
  subsection.start + offset + (gaps ? subsection.gaps[gaps - 1].total : 0);

export const addressOf = (position: Position): number =>
  position.subsection.section.address + offsetInSection(position);

export const alignUp = (value: number, boundary: number): number => Math.ceil(value / boundary) * boundary;

/** Writes a little-endian value of up to four bytes. */
export function putValue(bytes: Uint8Array, offset: number, size: number, value: number): void {
  for (let i = 0; i < size; i++) bytes[offset + i] = value >> (8 * i);
}

const FIXED_SUFFIX = /\.at\.(0x[\da-f]{1,8})$/i;

/** A section named like `.text.at.0x8000` is placed at that address, as `.text`. */
export function fixedAddress(name: string): number | undefined {
  const digits = FIXED_SUFFIX.exec(name)?.[1];
  return digits === undefined ? undefined : Number(digits);
}

export const withoutAddress = (name: string): string => name.replace(FIXED_SUFFIX, '');
