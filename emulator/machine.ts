import { hex } from '../assembler/image/hex.ts';
import { InputError } from '../assembler/image/input-error.ts';
import type { Program } from '../assembler/image/program.ts';
import { Register } from '../assembler/isa/registers.ts';
import { ps2Ports } from './board/mouse.ts';
import { Panel } from './board/panel.ts';
import { SerialSocket, type SocketState } from './board/serial-socket.ts';
import { Bus } from './bus/bus.ts';
import { ALL_LANES, type Device } from './bus/device.ts';
import type { StoragePages } from './bus/storage.ts';
import { Cpu, type CpuState } from './cpu/cpu.ts';
import type { Observer } from './cpu/observer.ts';
import { createDevice } from './devices/create-device.ts';
import { JtagUart } from './devices/jtag-uart.ts';
import type { SerialDevice } from './devices/serial-line.ts';
import type { RunLimits, Stop } from './engines/engine.ts';
import { WaitSkipper } from './engines/idle/wait-skipper.ts';
import { Interpreter } from './engines/interpreter/interpreter.ts';
import { Translator } from './engines/jit/translator.ts';
import type { PipelineSnapshot } from './engines/pipelined/parts.ts';
import { PipelinedEngine } from './engines/pipelined/pipelined-engine.ts';
import { DE1 } from './system/de1.ts';
import { FAST_TIMING, hasMeasuredPipeline } from './system/pipeline-reasons.ts';
import { type DeviceSlot, type Exactness, exactnessOf, type SystemDescription } from './system/system.ts';
import { withAverageWaits } from './timing/average-waits.ts';
import type { TimingState } from './timing/memory-timing.ts';

/** A machine's whole state, as plain data. What is attached from outside, such as a terminal, is not part of it. */
export interface Snapshot {
  readonly cpu: CpuState;
  readonly storage: StoragePages;
  readonly timings: readonly TimingState[];
  readonly devices: readonly unknown[];
  readonly pipeline?: PipelineSnapshot;
  readonly socket?: SocketState;
}

export interface MachineOptions {
  /** Default: the fastest. Results and cycles are the same on both. */
  readonly engine?: 'interpreter' | 'jit';
  /** For a classic /s or /f. `exact`, the default, runs it on the pipelined engine, with no memo if `engine` is `interpreter`. */
  readonly timing?: 'exact' | 'fast';
  /** For tests: translates code, or memoises its timing, when it is first met, not when it is hot. */
  readonly translateAtOnce?: boolean;
}

export interface Statistics {
  // How many instructions were counted without being run, ran as WebAssembly, and ran with the pipeline's timing remembered.
  readonly skipped: number;
  readonly translated: number;
  readonly memoised: number;
  /** What is translated now. */
  readonly cached?: Translator['cached'];
}

/** One board. It knows no wall clock: time passes only inside `run`. */
export class Machine {
  readonly bus: Bus;
  readonly cpu: Cpu;
  readonly panel = new Panel(this);
  /** The first JTAG UART and the first UART with a connector, if the system has them. */
  readonly console?: JtagUart;
  readonly serial?: SerialDevice;
  readonly socket?: SerialSocket;
  /** Set while it runs through its past again, which nothing outside the world should hear. */
  isReplaying = false;
  /** Told of the bytes of the storage, registers too, that are given values from outside the program. */
  onWrite?: (start: number, length: number) => void;
  private readonly translator?: Translator;
  private readonly pipelined?: PipelinedEngine;
  private readonly engine: WaitSkipper;

  constructor(
    readonly system: SystemDescription = DE1,
    readonly options: MachineOptions = {},
  ) {
    const isPipelined = hasMeasuredPipeline(system.cpu) && options.timing !== 'fast';
    const timed = system.cpu.core === 'e' || isPipelined ? system : withAverageWaits(system);
    this.bus = new Bus(timed);
    if (hasMeasuredPipeline(system.cpu) && !isPipelined) this.bus.timingReasons.add(FAST_TIMING);
    for (const description of timed.devices) this.attach(description, createDevice(description, this));
    for (const port of ps2Ports(this).slice(1)) port.plugIn('mouse', 0);
    this.cpu = new Cpu(system.cpu, this.bus);
    if (isPipelined) {
      const policy =
        options.engine === 'interpreter' ? 'never' : options.translateAtOnce ? 'always' : 'when-worthwhile';
      this.pipelined = new PipelinedEngine(this.cpu, system, policy);
      this.engine = new WaitSkipper(this.cpu, this.pipelined, this.pipelined, this.pipelined.parts);
    } else {
      if (options.engine !== 'interpreter')
        this.translator = new Translator(this.cpu, options.translateAtOnce ?? false);
      this.engine = new WaitSkipper(this.cpu, new Interpreter(this.cpu, this.translator), new Interpreter(this.cpu));
    }
    const devices = this.bus.devices.map(({ device }) => device);
    this.console = devices.find((device) => device instanceof JtagUart);
    this.serial = devices.find((device): device is SerialDevice => 'receive' in device);
    this.socket = this.serial && new SerialSocket(this.serial);
  }

  /** The cycle in which the next instruction starts. */
  get cycle(): number {
    return this.cpu.state.cycle;
  }

  get pc(): number {
    return this.cpu.state.pc;
  }

  set pc(address: number) {
    this.cpu.state.pc = (address & ~3) >>> 0;
  }

  /** A copy of r0 to r31, unsigned. */
  get registers(): number[] {
    return Array.from(this.cpu.registers, (value) => value >>> 0);
  }

  /** Why the cycles so far may differ from a board's, a sentence for each cause. */
  get timingReasons(): string[] {
    return [...this.bus.timingReasons];
  }

  get timing(): Exactness {
    return exactnessOf(this.timingReasons);
  }

  /** The last cycle in which any device's output changed. */
  get outputChangedAt(): number {
    return Math.max(0, ...this.bus.devices.map(({ device }) => device.outputChangedAt ?? 0));
  }

  /** Unless it is disturbed from outside, the program only waits before this cycle. It is `cycle` for a busy one. */
  get idleUntil(): number {
    return this.engine.idleUntil;
  }

  get statistics(): Statistics {
    return {
      skipped: this.engine.skipped + (this.pipelined?.skipped ?? 0),
      translated: this.translator?.translated ?? 0,
      memoised: this.pipelined?.memoised ?? 0,
      cached: this.translator?.cached,
    };
  }

  /** Call it between runs. The function that it returns ends the observing. */
  observe(observer: Observer): () => void {
    this.cpu.events.add(observer);
    // A wait that was proved before must be seen by this observer too.
    this.engine.storageChanged(0, 0);
    return () => this.cpu.events.remove(observer);
  }

  attach(slot: DeviceSlot, device: Device): void {
    this.bus.attach(slot, device);
  }

  device(name: string): Device | undefined {
    return this.bus.devices.find((mapped) => mapped.name === name)?.device;
  }

  /** Puts a program in memory, and makes its entry the next instruction. */
  load(program: Program): void {
    for (const { name, address, size, kind } of program.sections) {
      if (kind === 'zeroed') this.writeMemory(address, new Uint8Array(size), name);
    }
    for (const { address, bytes } of program.segments) this.writeMemory(address, bytes, 'the program');
    this.pc = program.entry;
  }

  run(limits: RunLimits): Stop {
    const { state } = this.cpu;
    if (state.resetWaits && state.cycle < limits.untilCycle) {
      const { cycle, instructions } = state;
      state.cycle += state.resetWaits;
      const stop = this.engine.run({ ...limits, untilCycle: state.cycle + 1 });
      if (state.instructions === instructions) {
        state.cycle = cycle;
        return stop;
      }
      state.resetWaits = 0;
      if (stop.reason !== 'cycle-limit') return stop;
    }
    return this.engine.run(limits);
  }

  /** Runs one instruction, or takes one interrupt. `cycle-limit` means that it did. */
  step(options: Pick<RunLimits, 'passStops'> = {}): Stop {
    return this.run({ untilCycle: this.cycle + 1, passStops: options.passStops });
  }

  /** The reset button. Memory, the general registers and the cycle count carry on. */
  reset(): void {
    this.cpu.reset();
    this.pipelined?.parts.reset();
    for (const { timing } of this.bus.memories) timing.reset(this.cycle);
    for (const { device } of this.bus.devices) device.reset(this.cycle);
  }

  /** The aligned word at an address, with no effect on a device. Undefined where nothing is mapped. */
  peekWord(address: number): number | undefined {
    const { bus } = this;
    const memory = bus.memoryAt(address);
    if (memory) return bus.storage.words[(memory.start + bus.offsetIn(memory, address)) >>> 2] >>> 0;
    const mapped = bus.deviceAt(address);
    return mapped && mapped.device.peek(this.cycle, bus.offsetIn(mapped, address) & ~3) >>> 0;
  }

  /** Stores a word as the program would, to memory or to a device, but in no time. */
  pokeWord(address: number, value: number): void {
    const mapped = this.bus.deviceAt(address);
    if (mapped) mapped.device.write(this.cycle, this.bus.offsetIn(mapped, address) & ~3, value | 0, ALL_LANES);
    else this.writeMemory((address & ~3) >>> 0, new Uint8Array(Int32Array.of(value).buffer));
  }

  /** While `look` runs, the memories read as another master sees them: without what is still in the data cache. */
  behindCache<Result>(look: () => Result): Result {
    const cache = this.pipelined?.parts.dataCache;
    return cache ? cache.behind(look) : look();
  }

  readMemory(address: number, length: number): Uint8Array {
    const start = this.locate(address, length, 'the range');
    return this.bus.storage.bytes.slice(start, start + length);
  }

  writeMemory(address: number, bytes: Uint8Array, what = 'the range'): void {
    const start = this.locate(address, bytes.length, what);
    this.bus.storage.bytes.set(bytes, start);
    this.bus.storage.touch(start, bytes.length);
    this.engine.storageChanged(start, bytes.length);
    this.onWrite?.(start, bytes.length);
  }

  setRegister(number: number, value: number): void {
    if (number === Register.Zero) return;
    this.cpu.registers[number] = value;
    this.onWrite?.(4 * number, 4);
  }

  /** Memory that is as in `earlier` is shared with it, which keeps a series of snapshots small. */
  snapshot(earlier?: Snapshot): Snapshot {
    const { bus } = this;
    for (const { device } of bus.devices) device.catchUp?.(this.cycle);
    return {
      cpu: { ...this.cpu.state },
      storage: bus.storage.save(earlier?.storage),
      timings: bus.memories.map(({ timing }) => timing.snapshot(this.cycle)),
      devices: bus.devices.map(({ device }) => structuredClone(device.state)),
      socket: this.socket?.state,
      pipeline: this.pipelined?.parts.snapshot(),
    };
  }

  restore(snapshot: Snapshot): void {
    const { bus } = this;
    Object.assign(this.cpu.state, snapshot.cpu);
    bus.storage.load(snapshot.storage);
    this.engine.storageChanged(0, bus.storage.bytes.length);
    for (const [index, { timing }] of bus.memories.entries()) timing.restore(snapshot.timings[index], this.cycle);
    for (const [index, { device }] of bus.devices.entries()) device.state = structuredClone(snapshot.devices[index]);
    if (snapshot.pipeline) this.pipelined?.parts.restore(snapshot.pipeline);
    if (this.socket && snapshot.socket) this.socket.state = snapshot.socket;
  }

  /** Where a range lies in the storage. It must be inside one memory. */
  private locate(address: number, length: number, what: string): number {
    const { bus, system } = this;
    const memory = bus.memoryAt(address);
    if (memory && bus.offsetIn(memory, address) + length <= memory.size)
      return memory.start + bus.offsetIn(memory, address);
    const memories = bus.memories.map(({ name, base, size }) => `${name} at ${hex(base)} to ${hex(base + size - 1)}`);
    throw new InputError(
      `${what} (${hex(address)} to ${hex(address + length - 1)}) is not inside a memory of the ${system.name} system, which has ${memories.join(', ')}`,
    );
  }
}
