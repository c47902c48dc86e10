import { type Bus, UNMAPPED_VALUE } from '../core/bus.ts';
import type { Cpu } from './cpu.ts';

/** The core's loads and stores, with their waits. */
export class DataPort {
  /** The waits of the last access. */
  waits = 0;
  /** Set by an access to a device, which may have moved an interrupt line. The engine clears it. */
  touchedDevice = false;
  private readonly bus: Bus;

  constructor(private readonly cpu: Cpu) {
    this.bus = cpu.bus;
  }

  /** Reads the aligned word around `address`, presenting the request in `cycle`. */
  load(address: number, lanes: number, cycle: number, pc: number, started: number): number {
    const { bus } = this;
    const memory = bus.memoryAt(address);
    if (memory === undefined) return this.loadDevice(address, lanes, cycle, pc, started);
    const offset = bus.offsetIn(memory, address);
    this.waits = memory.sdram === undefined ? memory.readWaits : memory.sdram.readWaits(cycle, offset) | 0;
    return bus.storage.words[(memory.start + offset) >>> 2];
  }

  /** `value` is repeated in every lane, and `size` is in bytes. */
  store(address: number, size: number, value: number, cycle: number, pc: number, started: number): void {
    const { bus } = this;
    const lanes = lanesOf(address, size);
    const memory = bus.memoryAt(address);
    if (memory === undefined) {
      this.storeDevice(address, value, lanes, cycle, pc, started);
      return;
    }
    const offset = bus.offsetIn(memory, address);
    this.waits = memory.sdram === undefined ? memory.writeWaits : memory.sdram.writeWaits(cycle, offset, lanes) | 0;
    const at = memory.start + offset;
    if (size === 4) bus.storage.words[at >>> 2] = value;
    else if (size === 2) bus.storage.halves[at >>> 1] = value;
    else bus.storage.bytes[at] = value;
  }

  private loadDevice(address: number, lanes: number, cycle: number, pc: number, started: number): number {
    const mapped = this.bus.deviceAt(address);
    if (mapped === undefined) {
      this.unmapped(address, pc, started);
      return UNMAPPED_VALUE;
    }
    this.waits = mapped.readWaits;
    this.touchedDevice = true;
    return mapped.device.read(cycle, this.bus.offsetIn(mapped, address) & ~3, lanes) | 0;
  }

  private storeDevice(address: number, value: number, lanes: number, cycle: number, pc: number, started: number): void {
    const mapped = this.bus.deviceAt(address);
    if (mapped === undefined) {
      this.unmapped(address, pc, started);
      return;
    }
    this.waits = mapped.writeWaits;
    this.touchedDevice = true;
    mapped.device.write(cycle, this.bus.offsetIn(mapped, address) & ~3, value, lanes);
  }

  private unmapped(address: number, pc: number, started: number): void {
    this.waits = this.bus.unmappedWaits;
    this.cpu.warn('unmapped', pc, started, address);
  }
}

/** The byte lanes of an access. The core ignores the address bits below the size. */
export const lanesOf = (address: number, size: number): number => ((1 << size) - 1) << (address & 3 & -size);

/** What the core makes of a loaded word for `ldh` and `ldhu`. At offset 3 it repeats the top byte. */
export function halfwordOf(word: number, address: number, signed: boolean): number {
  if ((address & 3) === 3) return Math.imul(word >>> 24, 0x01010101);
  const top = (word >>> (8 * (address & 3))) << 16;
  return signed ? top >> 16 : top >>> 16;
}
