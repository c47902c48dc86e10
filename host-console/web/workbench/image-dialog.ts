import type { ImageFormat } from '../../../assembler/formats/formats.ts';
import { showDialog } from '../ui/dialogs.ts';
import { download, h } from '../ui/dom.ts';

const FORMATS: Readonly<Record<ImageFormat, readonly [title: string, ending: string, use: string]>> = {
  elf: ['ELF', 'elf', 'With symbols and lines, for nios2-download, Eclipse and GDB.'],
  srec: ['S-record', 'srec', 'For the Monitor Program and flash programmers.'],
  hex: ['Intel HEX', 'hex', 'Addressed by bytes.'],
  'quartus-hex': ['Quartus HEX', 'hex', 'Addressed by words, for an on-chip memory.'],
  mif: ['MIF', 'mif', 'For an on-chip memory.'],
  bin: ['Binary', 'bin', 'The bare bytes, from the lowest address.'],
};

/** Offers a program for download in each format. */
export function offerImage(name: string, write: (format: ImageFormat) => Promise<Uint8Array>): void {
  const choices = (Object.keys(FORMATS) as ImageFormat[]).map((format) => {
    const [title, ending, use] = FORMATS[format];
    const click = async (): Promise<void> => {
      dialog.close();
      download(`${name}.${ending}`, await write(format));
    };
    return h('button', { type: 'button', class: 'choice', on: { click } }, h('strong', {}, title), h('span', {}, use));
  });
  const dialog = showDialog(`Download ${name}`, h('div', { class: 'choices' }, ...choices));
}
