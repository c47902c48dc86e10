// Sections flagged "M", where a compiler puts string literals, share equal items as they do in GNU ld.
import { writeSection } from '../assemble/layout.ts';
import { alignUp, type InputSection, offsetInSection, type Position } from '../assemble/section.ts';
import type { Reporter } from '../diagnostics/reporter.ts';
import { byteString } from '../syntax/source.ts';

interface Item {
  /** One character to a byte, with a string's terminator. */
  readonly text: string;
  readonly alignment: number;
  readonly home: InputSection;
  /** The item that ends with this one, if it has no bytes of its own. */
  host?: Item;
  position?: Position;
}

/** Cuts a section into its items, by offset. Zeros that only pad are left out. */
function split(section: InputSection, size: number, strings: boolean, reporter: Reporter): Map<number, string> {
  const bytes = new Uint8Array(section.size + size);
  writeSection(section, bytes, reporter);
  const text = byteString(bytes);
  const terminator = '\0'.repeat(size);
  const items = new Map<number, string>();
  for (let start = 0, end = 0; start < section.size; start = end) {
    while (strings && !text.startsWith(terminator, end)) end += size;
    end += size;
    const isPadding = strings && end - start === size && start % section.alignment !== 0;
    if (!isPadding) items.set(start, text.slice(start, end));
  }
  return items;
}

/** Lets each string that is the end of another live inside it, where its alignment allows. */
function shareEndings(items: readonly Item[], size: number): void {
  const { alignment } = items[0];
  const modulus = alignment > size && items.every((item) => item.alignment === alignment) ? alignment : 1;
  const sorted = items
    .map((item) => ({ item, rank: (item.text.length - size) % modulus, key: [...item.text].reverse().join('') }))
    .sort((a, b) => b.rank - a.rank || (a.key < b.key ? 1 : -1));
  let host = sorted[0].item;
  for (const { item } of sorted.slice(1)) {
    const aligned = host.alignment >= item.alignment && (host.text.length - item.text.length) % item.alignment === 0;
    if (aligned && host.text.endsWith(item.text)) item.host = host;
    else host = item;
  }
}

function mergeGroup(group: readonly InputSection[], size: number, strings: boolean, reporter: Reporter): void {
  const items = new Map<string, Item>();
  const { alignment: boundary } = group[0];
  const wasPadded = group.every((section) => section.size % boundary === 0);
  const moves = group.flatMap((home) => {
    const found = split(home, size, strings, reporter);
    for (const [offset, text] of found) {
      const alignment = strings ? Math.min(boundary, offset & -offset || boundary) : 1;
      if ((items.get(text)?.alignment ?? 0) >= alignment) continue;
      items.delete(text);
      items.set(text, { text, alignment, home });
    }
    return (home.merging?.labels ?? []).map((label) => {
      const offset = offsetInSection(label.position);
      let start = offset;
      while (!found.has(start)) start--;
      return { label, text: found.get(start) as string, within: offset - start };
    });
  });
  if (strings) shareEndings([...items.values()], size);

  for (const section of group) Object.assign(section, { size: 0, alignment: 1 }).subsections.length = 0;
  let last = group[0];
  for (const item of items.values()) {
    last = item.home;
    if (item.host) continue;
    const subsection = last.subsection(0);
    subsection.grow(alignUp(subsection.length, item.alignment) - subsection.length);
    item.position = subsection.position;
    const offset = subsection.grow(item.text.length);
    for (let at = 0; at < item.text.length; at++) subsection.bytes[offset + at] = item.text.charCodeAt(at);
    Object.assign(last, { size: subsection.length, alignment: boundary });
  }
  if (wasPadded) last.size = alignUp(last.size, boundary);
  for (const { label, text, within } of moves) {
    const item = items.get(text) as Item;
    const host = item.host ?? item;
    const position = host.position as Position;
    label.position = { ...position, offset: position.offset + host.text.length - text.length + within };
  }
}

/** `patched` are the sections that hold addresses, which cannot be compared before they are filled in. */
export function mergeConstants(
  sections: readonly InputSection[],
  patched: ReadonlySet<InputSection>,
  reporter: Reporter,
): void {
  const groups = new Map<string, InputSection[]>();
  for (const section of sections) {
    const { merging, size, alignment, kind, name } = section;
    if (!merging || kind !== 'constants' || !size || size % merging.size || patched.has(section)) continue;
    if (!merging.strings && merging.size % alignment) continue;
    const key = [name.split('.', 2), merging.size, merging.strings, alignment].join();
    if (!groups.get(key)?.push(section)) groups.set(key, [section]);
  }
  for (const group of groups.values()) {
    const { merging } = group[0];
    if (merging) mergeGroup(group, merging.size, merging.strings, reporter);
  }
}
