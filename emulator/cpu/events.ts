// What the engines tell, passed on to the observers.
import { encodingOf, fieldA, fieldB } from '../../assembler/isa/fields.ts';
import { Operation } from '../../assembler/isa/operation.ts';
import { accessSize, isCall, isStore } from '../../assembler/isa/traits.ts';
import type { MappedDevice } from '../bus/bus.ts';
import { Mark } from '../bus/storage.ts';
import type { Cpu } from './cpu.ts';
import type { Instrumentation } from './instrumentation.ts';
import { type MemoryAccess, type Observer, Step, type WatchRange } from './observer.ts';

const MARKS = { write: Mark.StoresWatched, read: Mark.LoadsWatched, access: Mark.StoresWatched | Mark.LoadsWatched };

export class Events {
  /** The instruction under way, while steps are followed. */
  readonly step = new Step();
  /** Some observer needs each instruction to be told. */
  followsSteps = false;
  needsEveryRound = false;
  countsLaps = false;
  watchesLoads = false;
  readonly watchedDevices = new Set<MappedDevice>();
  /** How often a stop has been asked for. */
  stopRequests = 0;
  hasTranslator = false;
  /** The pipelined engine also works from an observer's `Instrumentation`. */
  isPipelined = false;
  /** Makes the engine hand over what it has counted for a profile. Call it between runs. */
  collectCounts?: () => void;
  private observers: readonly Observer[] = [];
  /** The observer that follows steps, if there is just one. */
  private follower: Observer | undefined;
  private isStepOpen = false;
  private isStopRequested = false;

  constructor(private readonly cpu: Cpu) {}

  /** What translated code must do in place of telling each step. Without it, it may run only if none are followed. */
  get instrumentation(): Instrumentation | undefined {
    return this.cpu.bus.storage.sharesTables ? this.follower?.instrumentation?.() : undefined;
  }

  /** A rough factor by which the observers slow a run, for those who cut runs into slices. */
  get slowdown(): number {
    if (!this.followsSteps) return 1;
    return (this.hasTranslator || this.isPipelined) && this.instrumentation ? 2 : 16;
  }

  /** The observers' depth of calls, and which registers they take to be set. A round that changes these is no wait. */
  observedState(): number[] {
    return this.observers.flatMap((observer) => {
      const { calls, values } = observer.instrumentation?.() ?? {};
      return [...(calls?.top ?? []), ...(values?.shadow.subarray(0, this.cpu.registers.byteLength) ?? [])];
    });
  }

  add(observer: Observer): void {
    this.replace([...this.observers, observer]);
  }

  remove(observer: Observer): void {
    this.replace(this.observers.filter((other) => other !== observer));
  }

  /** For an observer, during an event: ends the run after this instruction. */
  requestStop(): void {
    this.isStopRequested = true;
    this.stopRequests++;
    this.cpu.slice.limit = 0;
  }

  /** A slice has ended. Returns whether an observer asked for that. */
  endSlice(): boolean {
    const { isStopRequested } = this;
    this.isStopRequested = this.isStepOpen = false;
    return isStopRequested;
  }

  /** An instruction that started at the slice's `time` has been fetched. */
  beginStep(pc: number, word: number, interrupted: boolean, time: number): void {
    // An unused encoding is fetched twice.
    if (this.isStepOpen) return;
    const { step, cpu } = this;
    this.isStepOpen = true;
    step.pc = pc >>> 0;
    step.word = word;
    step.operation = interrupted ? Operation.Trap : cpu.model.operations[encodingOf(word)];
    step.interrupted = interrupted;
    step.base = cpu.registers[fieldA(word)];
    step.cycle = cpu.slice.epoch + time - cpu.state.resetWaits;
  }

  /** The instruction at `next` is about to start, at the slice's `time`. */
  endStep(next: number, time: number): void {
    const { step, cpu, observers } = this;
    const cycles = (cpu.slice.epoch + time - step.cycle) | 0;
    if (!this.isStepOpen || cycles === cpu.state.resetWaits) return;
    this.isStepOpen = false;
    step.cycles = cycles;
    step.next = next >>> 0;
    const { operation } = step;
    for (let i = 0; i < observers.length; i++) {
      const observer = observers[i];
      observer.onStep?.(step);
      if (isCall(operation)) observer.onCall?.(step);
      else if (operation === Operation.Jmp) observer.onReturn?.(step);
      else if (operation === Operation.Eret) observer.onExceptionReturn?.(step);
      else if (operation === Operation.Trap || operation === Operation.Unimplemented) {
        // A floating-point instruction is run this way too, and takes no exception.
        if (step.next === cpu.description.exceptionAddress) observer.onException?.(step);
      }
    }
  }

  accessed(access: MemoryAccess): void {
    for (const observer of this.observers) observer.onAccess?.(access);
  }

  /** For a load or a store that has reached a device, or nothing. */
  accessedOutsideMemory(pc: number, word: number, address: number, device: MappedDevice | undefined): void {
    const { model, registers } = this.cpu;
    const operation = model.operations[encodingOf(word)];
    const [size, value] = [accessSize(operation), registers[fieldB(word)]];
    this.accessed({
      pc: pc >>> 0,
      word,
      address,
      size,
      isStore: isStore(operation),
      value,
      index: -1,
      before: 0,
      device,
      isUnmapped: !device,
    });
  }

  beforeLap(addresses: readonly number[]): (laps: number) => void {
    const repeaters = this.observers.map((observer) => observer.beforeLap?.(addresses));
    return (laps) => {
      for (const repeat of repeaters) repeat?.(laps);
    };
  }

  reset(): void {
    for (const observer of this.observers) observer.onReset?.();
  }

  private replace(observers: readonly Observer[]): void {
    const watchesOf = (all: readonly Observer[]): WatchRange[] => all.flatMap(({ watches = [] }) => watches);
    for (const range of watchesOf(this.observers)) this.mark(range, false);
    this.watchedDevices.clear();
    for (const range of watchesOf(observers)) this.mark(range, true);
    this.observers = observers;
    this.watchesLoads = watchesOf(observers).some(({ on }) => on !== 'write');
    this.needsEveryRound = observers.some(({ needsEveryRound }) => needsEveryRound);
    this.countsLaps = observers.some(({ beforeLap }) => beforeLap);
    const followers = observers.filter(
      (observer) =>
        observer.onStep ?? observer.onCall ?? observer.onReturn ?? observer.onException ?? observer.onExceptionReturn,
    );
    this.followsSteps = followers.length > 0;
    this.follower = followers.length === 1 ? followers[0] : undefined;
  }

  private mark({ address, length, on }: WatchRange, isSet: boolean): void {
    const { bus } = this.cpu;
    const start = (address & bus.addressMask) >>> 0;
    for (const memory of bus.memories) {
      const [first, end] = [Math.max(0, start - memory.base), Math.min(memory.size, start + length - memory.base)];
      if (first < end) bus.storage.setMarks(memory.start + first, end - first, MARKS[on], isSet);
    }
    for (const mapped of bus.devices) {
      if (isSet && mapped.base < start + length && start < mapped.base + mapped.size) this.watchedDevices.add(mapped);
    }
  }
}
