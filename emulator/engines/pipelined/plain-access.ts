// Most loads and stores are plain: aligned, not watched, to an ordinary memory, and through the data cache if there is one.
// The engine's loops make those by themselves, and leave any other to the executor.
import { IO_FORM } from '../../../assembler/isa/fields.ts';
import { Operation } from '../../../assembler/isa/operation.ts';
import { Register } from '../../../assembler/isa/registers.ts';
import { Trait } from '../../../assembler/isa/traits.ts';
import { Mark, type Storage } from '../../bus/storage.ts';
import type { Cpu } from '../../cpu/cpu.ts';
import { loaded } from '../../cpu/data-port.ts';
import type { Target, Targets } from './targets.ts';
import { COUNT_MASK } from './times.ts';

export class PlainAccess {
  // The memory of the last one. Add `toStorage` to an address there for its place.
  target: Target;
  base = 0;
  size = 0;
  toStorage = 0;
  /** How many there have been. */
  count = 0;
  // The bits of an access's word, and of sp, that make it not plain. And the accesses that must look at their word's mark.
  private readonly bypassing: number = 0;
  private oddSp = 0;
  private marked = 0;
  private readonly storage: Storage;

  constructor(
    private readonly cpu: Cpu,
    private readonly targets: Targets,
  ) {
    this.target = targets.nowhere;
    this.storage = cpu.bus.storage;
    if (cpu.description.dataCache) this.bypassing = IO_FORM;
  }

  /** A slice has begun. */
  begin(): void {
    const { followsSteps, watchesLoads } = this.cpu.events;
    this.oddSp = followsSteps ? 3 : 0;
    this.marked = watchesLoads ? Trait.Load | Trait.Store : Trait.Store;
  }

  /** Where an access is in the storage, or 0 if it is not plain. */
  placeOf(word: number, traits: number, address: number): number {
    const { words, marks } = this.storage;
    if ((address & traits & Trait.Alignment) | (word & this.bypassing) | (words[Register.Sp] & this.oddSp)) return 0;
    if (((address - this.base) | 0) >>> 0 >= this.size >>> 0 && !this.turnTo(address)) return 0;
    const at = (address + this.toStorage) | 0;
    return (traits & this.marked) === 0 || marks[at >> 2] === Mark.Plain ? at : 0;
  }

  /** Moves the data between register `rb` and a place. The registers are the first 32 words of the storage. */
  perform(operation: Operation, rb: number, at: number): void {
    const { words, halves, bytes } = this.storage;
    if (operation === Operation.Ldw) words[rb] = words[at >> 2];
    else if (operation === Operation.Stw) words[at >> 2] = words[rb];
    else if (operation === Operation.Ldbu) words[rb] = bytes[at];
    else if (operation === Operation.Stb) bytes[at] = words[rb];
    else if (operation === Operation.Sth) halves[at >> 1] = words[rb];
    else words[rb] = loaded(operation, words[at >> 2], at);
    words[Register.Zero] = 0;
    this.count = (this.count + 1) & COUNT_MASK;
  }

  private turnTo(address: number): boolean {
    const target = this.targets.memoryAt(address);
    if (target.plainStart === 0 || (address < 0 && this.bypassing !== 0)) return false;
    this.target = target;
    this.base = target.base;
    this.size = target.size;
    this.toStorage = (target.plainStart - target.base) | 0;
    return true;
  }
}
