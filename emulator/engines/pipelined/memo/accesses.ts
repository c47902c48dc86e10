// Plain accesses as the player makes them. It asks what decides their time, and later changes the data cache as the
// data unit would, but it never goes to the masters.
import { Trait } from '../../../../assembler/isa/traits.ts';
import { WRITING } from '../../../timing/sdram-controller.ts';
import type { DataCache } from '../data-cache.ts';
import type { Parts } from '../parts.ts';
import type { Target } from '../targets.ts';
import { Key, None } from './records.ts';

/** The row of the SDRAM at an address, if the target is one. */
function rowAt({ base, dataSlave }: Target, address: number, direction: number): number {
  return dataSlave.sdram === undefined ? None.AccessRow : ((address - base) & dataSlave.rowMask) | direction;
}

export class Accesses {
  /** That of the last access whose key has `UsesBus`. */
  row: number = None.AccessRow;

  constructor(private readonly parts: Parts) {}

  /** For the access that `PlainAccess` has just placed, given what M holds. */
  keyOf(address: number, traits: number, mInfo: number, mWord: number): number {
    const { dataUnit, dataCache: cache, targets } = this.parts;
    const { target } = dataUnit.plain;
    const isStore = (traits & Trait.Store) !== 0;
    const usesBus = Key.UsesBus | (target.dataSlave.id << Key.SlaveShift);
    this.row = rowAt(target, address, isStore && cache === undefined ? WRITING : 0);
    if (cache === undefined) return usesBus | ((address & 3) << Key.AmountShift);

    dataUnit.follow(mInfo, mWord);
    if (cache.holds(address)) return isStore && dataUnit.followerWants(cache, address, true) ? Key.FollowerWaits : 0;
    const lastWord = address | (4 * cache.lineWords - 4);
    const key = usesBus | (dataUnit.followerWants(cache, lastWord, false) ? Key.FollowerWaits : 0);
    const line = cache.lineOf(address);
    if (cache.state.dirty[line] === 0) return key;

    const leaving = cache.state.bases[line];
    const victim = targets.memoryAt(leaving);
    if (victim.memory === undefined) return Key.Unusual;
    const isOpen = victim.dataSlave.sdram?.state.row === rowAt(victim, leaving, WRITING);
    return key | Key.WritesBack | (isOpen ? Key.ToOpenRow : 0) | (victim.dataSlave.id << Key.VictimShift);
  }

  rowFor(key: number): number {
    return key & Key.UsesBus ? this.row : None.AccessRow;
  }

  updateCache(cache: DataCache, address: number, traits: number, key: number): void {
    const line = cache.lineOf(address);
    if (key & Key.UsesBus) this.fill(cache, line, cache.baseOf(address), key);
    if (traits & Trait.Store) cache.makeDirty(line);
  }

  private fill(cache: DataCache, line: number, base: number, key: number): void {
    const { dataUnit, masters, targets } = this.parts;
    dataUnit.misses = 1;
    if (key & Key.WritesBack) {
      const leaving = cache.state.bases[line];
      masters.state.dataOffset = (leaving - targets.memoryAt(leaving).base) | 0;
      cache.startWriteBack(line);
    }
    cache.replace(line, base, (base + dataUnit.plain.toStorage) >> 2);
  }
}
