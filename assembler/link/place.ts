// The default layout: .reset, .exceptions, .text, .rodata, .data, .sdata, .sbss, .bss.
import { alignUp, type InputSection } from '../assemble/section.ts';
import type { Reporter } from '../diagnostics/reporter.ts';
import { hex } from '../image/hex.ts';
import type { Section, SectionKind } from '../image/program.ts';

export interface LayoutOptions {
  /** Default: the reset address if both vector sections are empty, otherwise 0x200 above it or after .exceptions. */
  readonly textBase?: number;
  /** Default: just after the read-only data. */
  readonly dataBase?: number;
  readonly resetAddress?: number;
  readonly exceptionAddress?: number;
}

export interface OutputSection extends Section {
  readonly inputs: readonly InputSection[];
}

export interface Placement {
  readonly sections: readonly OutputSection[];
  readonly textAddress: number;
  readonly globalPointer: number;
  /** The range that start-up code must clear. */
  readonly zeroed: { readonly start: number; readonly end: number };
}

const TEXT_AFTER_VECTORS = 0x200;
const GP_BIAS = 0x7ff0;

export function place(all: readonly InputSection[], options: LayoutOptions, reporter: Reporter): Placement {
  const waiting = new Set(all.filter(({ kind }) => kind !== 'unloaded'));
  const sections: OutputSection[] = [];
  let next = 0;

  const take = (wanted: (section: InputSection) => boolean): InputSection[] => {
    const taken = [...waiting].filter(wanted);
    for (const section of taken) waiting.delete(section);
    return taken;
  };
  const family = (name: string, ...others: string[]): InputSection[] => [
    ...take((section) => section.name === name),
    ...take((section) => section.name.startsWith(`${name}.`)),
    ...take((section) => others.includes(section.name)),
  ];
  const put = (name: string, kind: SectionKind, inputs: InputSection[], fixed?: number, endBoundary = 1): void => {
    const address =
      fixed ??
      alignUp(
        next,
        inputs.reduce((most, input) => Math.max(most, input.alignment), 1),
      );
    let end = address;
    for (const input of inputs) {
      input.address = alignUp(end, input.alignment);
      end = input.address + input.size;
    }
    end = alignUp(end, endBoundary);
    if (inputs.some(({ size }) => size)) sections.push({ name, kind, address, size: end - address, inputs });
    next = end;
  };
  /** Sections with names of their own follow the standard one of their kind. */
  const putOthers = (kind: SectionKind): void => {
    for (const { name } of [...waiting].filter((section) => section.kind === kind)) {
      const inputs = take((section) => section.name === name);
      if (inputs.length) put(name, kind, inputs);
    }
  };

  const [text, rodata, data, sdata] = ['.text', '.rodata', '.data', '.sdata'].map((name) => family(name));
  const [sbss, bss] = [family('.sbss', '.scommon'), family('.bss', 'COMMON')];
  const { resetAddress = 0, exceptionAddress = resetAddress + 0x20 } = options;

  put('.reset', 'code', family('.reset'), resetAddress);
  put('.exceptions', 'code', family('.exceptions'), exceptionAddress);
  const textAddress =
    options.textBase ?? (sections.length ? Math.max(resetAddress + TEXT_AFTER_VECTORS, next) : resetAddress);
  put('.text', 'code', text, textAddress);
  putOthers('code');
  next = alignUp(next, 4);
  put('.rodata', 'constants', rodata);
  putOthers('constants');
  put('.data', 'data', data, options.dataBase, 4);
  const globalPointer = alignUp(next, 16) + GP_BIAS;
  put('.sdata', 'data', sdata);
  putOthers('data');
  const zeroedStart = next;
  put('.sbss', 'zeroed', sbss);
  put('.bss', 'zeroed', bss);
  putOthers('zeroed');

  sections.sort((a, b) => a.address - b.address);
  for (const [index, section] of sections.entries()) {
    const following: OutputSection | undefined = sections[index + 1];
    const end = section.address + section.size;
    if (end <= (following?.address ?? 2 ** 32)) continue;
    const obstacle = following ? `${following.name} at ${hex(following.address)}` : 'the end of the address space';
    reporter.error(
      `${section.name} (${section.size} bytes at ${hex(section.address)}) runs into ${obstacle}`,
      section.inputs.find((input) => input.span)?.span,
      { hint: section.name === '.reset' ? 'keep .reset to a jump into .text' : 'move .text with --text-base' },
    );
  }
  return { sections, textAddress, globalPointer, zeroed: { start: zeroedStart, end: next } };
}
