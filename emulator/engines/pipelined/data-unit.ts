// The time of loads, stores and the upkeep of the data cache. Each returns its last cycle in the last stage.
import { fieldA, IO_FORM, signed16 } from '../../../assembler/isa/fields.ts';
import { Operation } from '../../../assembler/isa/operation.ts';
import { Trait } from '../../../assembler/isa/traits.ts';
import { ALL_LANES } from '../../bus/device.ts';
import type { Cpu } from '../../cpu/cpu.ts';
import { accessStorage } from '../../cpu/data-port.ts';
import { DATA_STAGE } from '../../timing/core-timing.ts';
import { lanesOf } from '../../timing/timed-steps.ts';
import type { Access } from './access.ts';
import { type DataCache, Place } from './data-cache.ts';
import { Info } from './decode.ts';
import { accessDeviceLine, reportCachedDevice, transferDeviceLine } from './device-lines.ts';
import type { Masters } from './masters.ts';
import type { PlainAccess } from './plain-access.ts';
import type { Target, Targets } from './targets.ts';

/** Bits of OP, in the instructions for the data cache. */
const enum Op {
  /** `flushd` and `initd` ignore the line's address. */
  AnyAddress = 0x20,
  /** It tells `flushd` from `initd`. */
  Flushes = 0x08,
}

export class DataUnit {
  /** 1 once an access has missed the data cache, until that is told. */
  misses = 0;
  // The instruction behind it, in M.
  private followerInfo = 0;
  private followerWord = 0;
  private readonly afterRead: number = DATA_STAGE.afterRead;
  private readonly afterWrite: number = 0;

  constructor(
    private readonly cpu: Cpu,
    readonly access: Access,
    readonly plain: PlainAccess,
    private readonly targets: Targets,
    private readonly masters: Masters,
    private readonly cache: DataCache | undefined,
  ) {
    this.afterWrite = cpu.description.core === 'f' ? DATA_STAGE.afterWrite : 0;
  }

  follow(info: number, word: number): void {
    this.followerInfo = info;
    this.followerWord = word;
  }

  /** For a plain access. */
  runPlain(address: number, traits: number, time: number): number {
    const { cache, plain } = this;
    const offset = (address - plain.base) | 0;
    const isStore = (traits & Trait.Store) !== 0;
    if (cache !== undefined) return this.lookUp(cache, address, plain.target, offset, isStore, time);
    const slave = plain.target.dataSlave;
    const lanes = ((2 << (traits & Trait.Alignment)) - 1) << (address & 3);
    const accepted = this.masters.transfer(slave, time, offset, lanes, isStore, 1);
    return isStore ? accepted + this.afterWrite : slave.answered + this.afterRead;
  }

  /** Makes any access, once it has begun. */
  run(): number {
    const { cache, access } = this;
    if (cache === undefined) {
      const last = this.useBus(access.started);
      access.perform(this.masters.granted);
      return last;
    }
    const cached = access.address & this.cpu.bus.addressMask;
    const bypasses = access.word & IO_FORM || (access.address < 0 && cache.description.bit31Bypasses);
    return bypasses ? this.bypass(cache, cached) : this.useCache(cache, cached);
  }

  /** For `flushd`, `flushda`, `initd` and `initda`. Returns 0 unless it takes longer than usual. */
  upkeep(word: number, address: number, time: number): number {
    const { cache, masters } = this;
    const cached = address & this.cpu.bus.addressMask;
    if (cache === undefined || !(word & Op.AnyAddress || cache.holds(cached))) return 0;
    const line = cache.lineOf(cached);
    let last = 0;
    if (word & Op.Flushes && cache.state.dirty[line]) {
      const start = Math.max(time, masters.awaitWriteBack() + 1);
      this.evict(cache, line, start);
      this.writeBack(cache, cache.state.bases[line], start + DATA_STAGE.writeBack);
      last = start + DATA_STAGE.dirtyFlush;
    }
    cache.replace(line, Place.None, Place.None);
    return last;
  }

  /** Presents one request, from `time` on. */
  private useBus(time: number): number {
    const { target, offset, traits, isStore } = this.access;
    const lanes = lanesOf(offset, (traits & Trait.Alignment) + 1);
    const accepted = this.masters.transfer(target.dataSlave, time, offset, lanes, isStore, 1);
    return isStore ? accepted + this.afterWrite : target.dataSlave.answered + this.afterRead;
  }

  /** A load ignores a cached copy, even a dirty one. A store changes the copy too, which does not become dirty. */
  private bypass(cache: DataCache, address: number): number {
    const { cpu, access, masters } = this;
    const line = cache.lineOf(address);
    const last = this.useBus(Math.max(access.started, masters.awaitWriteBack() + 2));
    const isHidden = cache.hidesMemoryAt(address);
    if (isHidden) cache.exchange(line);
    access.perform(masters.granted);
    if (isHidden) cache.exchange(line);
    if (!access.isStore || !cache.holds(address)) return last;
    const { memory } = access.target;
    if (!memory) accessDeviceLine(cpu, cache, access);
    else if (!memory.readOnly)
      accessStorage(cpu.bus.storage, access.operation, access.word, memory.start + access.offset);
    return last + 1;
  }

  private useCache(cache: DataCache, address: number): number {
    const { access } = this;
    const last = this.lookUp(cache, address, access.target, access.offset, access.isStore, access.started);
    if (access.target.memory !== undefined) access.perform(last);
    else {
      accessDeviceLine(this.cpu, cache, access);
      reportCachedDevice(this.cpu, access);
    }
    return last;
  }

  /** Readies the line that an access needs, which lands at an offset in a target. */
  private lookUp(
    cache: DataCache,
    address: number,
    target: Target,
    offset: number,
    isStore: boolean,
    time: number,
  ): number {
    let last = time;
    if (!cache.holds(address)) last = this.fill(cache, address, target, offset, time);
    else if (isStore && this.followerWants(cache, address, true)) last++;
    if (isStore) cache.makeDirty(cache.lineOf(address));
    return last;
  }

  /** Reads a whole line, from its first word. A dirty line that it replaces is written back afterwards. */
  private fill(cache: DataCache, address: number, target: Target, offset: number, started: number): number {
    const { masters } = this;
    const { memory, dataSlave } = target;
    const { lineBytes } = cache.description;
    const line = cache.lineOf(address);
    const oldBase = cache.state.bases[line];
    const wasDirty = cache.state.dirty[line] !== 0;
    const start = Math.max(started | 0, masters.awaitWriteBack() + 1) | 0;
    this.misses = 1;
    if (wasDirty) this.evict(cache, line, start);
    const first = memory === undefined ? Place.None : (memory.start + (offset & -lineBytes)) >> 2;
    cache.replace(line, cache.baseOf(address), first);
    if (memory === undefined) transferDeviceLine(this.cpu, cache, line, start, false);
    const accepted = masters.transfer(dataSlave, start + 1, offset, ALL_LANES, false, cache.lineWords);
    const last = dataSlave.answered + this.afterRead;
    if (wasDirty) this.writeBack(cache, oldBase, Math.max(start + DATA_STAGE.writeBack, accepted + 2));
    return this.followerWants(cache, address | (lineBytes - 4), false) ? last + 1 : last;
  }

  private evict(cache: DataCache, line: number, time: number): void {
    if (cache.state.starts[line] === Place.None) transferDeviceLine(this.cpu, cache, line, time, true);
    cache.startWriteBack(line);
  }

  private writeBack(cache: DataCache, address: number, time: number): void {
    // Most lines hold a memory, at its own address, which saves the search.
    const isMemory = this.targets.at(address).memory !== undefined;
    const landing = isMemory ? address : (this.cpu.bus.landingOf(address) ?? address) | 0;
    const { dataSlave, base } = this.targets.at(landing);
    this.masters.startWriteBack(dataSlave, time, (landing - base) | 0, cache.lineWords);
  }

  /** Whether the instruction in M is about to read the word of the cache that is being written. */
  followerWants(cache: DataCache, address: number, countsUpkeep: boolean): boolean {
    const { followerInfo: info, followerWord: word } = this;
    if (!(info & Info.Access || (countsUpkeep && (info & Info.Operation) === Operation.DataCache))) return false;
    return cache.placeOf((this.cpu.registers[fieldA(word)] + signed16(word)) | 0) === cache.placeOf(address);
  }
}
