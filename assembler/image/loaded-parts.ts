import type { Program, Section } from './program.ts';

/** A section with its bytes. A zeroed one has none. */
export interface LoadedPart extends Section {
  readonly bytes?: Uint8Array;
}

/** A program's memory in address order, cut up by its sections. Bytes outside any section get one of their own. */
export function loadedParts({ segments, sections }: Program): LoadedPart[] {
  const parts: LoadedPart[] = [];
  const ordered = sections.toSorted((a, b) => a.address - b.address);
  const stored = ordered.filter(({ kind }) => kind !== 'zeroed');
  const unnamed = sections.length
    ? ({ name: '.data', kind: 'data' } as const)
    : ({ name: '.text', kind: 'code' } as const);
  let next = 0;
  for (const { address: start, bytes } of segments) {
    for (let address = start, end = start + bytes.length; address < end; ) {
      while (stored[next] && stored[next].address + stored[next].size <= address) next++;
      const section: Section | undefined = stored[next];
      const inside = section && section.address <= address;
      const stop = Math.min(end, inside ? section.address + section.size : (section?.address ?? end));
      const { name, kind } = inside ? section : unnamed;
      parts.push({ name, kind, address, size: stop - address, bytes: bytes.subarray(address - start, stop - start) });
      address = stop;
    }
  }
  const all = [...parts, ...ordered.filter(({ kind }) => kind === 'zeroed')].sort((a, b) => a.address - b.address);
  // Some linkers store the zeros of .bss, or keep the first values of .data where .bss will be.
  let end = 0;
  return all.filter((part, index) => {
    const fits = part.address >= end && part.address + part.size <= (all[index + 1]?.address ?? 2 ** 32);
    if (part.kind === 'zeroed' && !fits) return false;
    end = part.address + part.size;
    return true;
  });
}
