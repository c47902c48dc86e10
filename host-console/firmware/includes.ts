// The include files that are made from the host's own definitions, so that nothing is defined twice.
import { hex } from '../../assembler/image/hex.ts';
import type { SystemDescription } from '../../emulator/system/system.ts';
import * as protocol from '../link/protocol.ts';

const equates = (constants: readonly (readonly [string, string | number])[]): string =>
  constants.map(([name, value]) => `.equ ${`${name},`.padEnd(24)} ${value}\n`).join('');

const symbolFor = (name: string): string => name.toUpperCase().replace(/\W/g, '_');

export function systemInclude({ clockHz, memories, devices }: SystemDescription): string {
  // A stack in SDRAM would close the row that the code runs from at every access.
  const stack = memories.find(({ name }) => name === 'sram') ?? memories.toSorted((a, b) => b.size - a.size)[0];
  const constants: [string, string | number][] = [
    ['CLOCK_HZ', clockHz],
    ['STACK_TOP', hex(stack.base + stack.size)],
  ];
  for (const { name, base, size } of memories) {
    constants.push([`${symbolFor(name)}_BASE`, hex(base)], [`${symbolFor(name)}_END`, hex(base + size)]);
  }
  for (const { name, base, irq } of devices) {
    constants.push([`${symbolFor(name)}_BASE`, hex(base)]);
    if (irq !== undefined) constants.push([`${symbolFor(name)}_IRQ`, irq]);
  }
  return equates(constants);
}

export const protocolInclude = (): string => equates(Object.entries(protocol));
