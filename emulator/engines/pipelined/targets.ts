// The memories and devices that the masters can reach, each with the port that it answers at.
import type { Bus, MappedDevice, Memory } from '../../bus/bus.ts';
import type { SlavePort, SystemDescription } from '../../system/system.ts';
import { Sdram } from '../../timing/sdram.ts';
import type { SdramController } from '../../timing/sdram-controller.ts';
import { PORTS, unsharedPort } from '../../timing/waits.ts';
import { Slave } from './slave.ts';

/** It has a memory or a device, or neither where an access is lost. */
export interface Target {
  readonly base: number;
  readonly size: number;
  readonly memory: Memory | undefined;
  readonly device: MappedDevice | undefined;
  // These two are the same where the masters share a port.
  readonly dataSlave: Slave;
  readonly fetchSlave: Slave;
  /** Where a memory starts in the storage, once it is known that the engine may access it by itself. Otherwise 0. */
  plainStart: number;
}

const USUAL_PORT = unsharedPort(PORTS.pipelined);

const RECENT = 64;

export class Targets {
  readonly slaves: Slave[] = [];
  readonly memories: readonly Target[];
  /** By a hash of the address that was asked for. */
  private readonly recent: Target[];
  private readonly devices = new Map<MappedDevice, Target>();
  readonly nowhere: Target;

  constructor(
    private readonly bus: Bus,
    private readonly system: SystemDescription,
  ) {
    this.nowhere = this.withOnePort(0, 0, undefined);
    this.recent = Array.from({ length: RECENT }, () => this.nowhere);
    this.memories = bus.memories.map((memory, index) => {
      const { port = USUAL_PORT, fetchPort = port } = system.memories[index];
      const { base, size, timing } = memory;
      const sdram = timing instanceof Sdram ? timing.controller : undefined;
      const dataSlave = this.add(port, sdram);
      const fetchSlave = port.isShared || sdram ? dataSlave : this.add(fetchPort);
      return { base: base | 0, size, memory, device: undefined, dataSlave, fetchSlave, plainStart: 0 };
    });
    for (const device of bus.devices) this.ofDevice(device);
  }

  /** The memory whose own address this is, or `nowhere`. */
  memoryAt(address: number): Target {
    const { memories } = this;
    for (let i = 0; i < memories.length; i++) {
      if ((address - memories[i].base) >>> 0 < memories[i].size >>> 0) return memories[i];
    }
    return this.nowhere;
  }

  /** What answers at an address that the interconnect has decoded, not counting the default slave. */
  at(address: number): Target {
    const slot = ((address >> 4) ^ (address >> 9)) & (RECENT - 1);
    const recent = this.recent[slot];
    if (((address - recent.base) | 0) >>> 0 < recent.size) return recent;
    const memory = this.memoryAt(address);
    const device = memory === this.nowhere ? this.bus.deviceAt(address) : undefined;
    this.recent[slot] = device ? this.ofDevice(device) : memory;
    return this.recent[slot];
  }

  /** A device may be attached after the engine was made. */
  private ofDevice(device: MappedDevice): Target {
    const target = this.devices.get(device) ?? this.withOnePort(device.base, device.size, device);
    this.devices.set(device, target);
    return target;
  }

  private withOnePort(base: number, size: number, device: MappedDevice | undefined): Target {
    const slave = this.add(device?.port ?? USUAL_PORT);
    return { base: base | 0, size, memory: undefined, device, dataSlave: slave, fetchSlave: slave, plainStart: 0 };
  }

  private add(port: SlavePort, sdram?: SdramController): Slave {
    const slave = new Slave(this.slaves.length, port, this.system.interconnect, sdram);
    this.slaves.push(slave);
    return slave;
  }
}
