import type { Device } from '../core/device.ts';
import type { DeviceSettings } from '../system/system.ts';
import { AvalonUart } from './avalon-uart.ts';
import { InputPort } from './input-port.ts';
import { JtagUart } from './jtag-uart.ts';
import { OutputPort } from './output-port.ts';
import { Rs232 } from './rs232.ts';
import { Timer } from './timer.ts';

/** What a device that is also a bus master can reach. */
export interface MemoryAccess {
  writeMemory(address: number, bytes: Uint8Array): void;
}

export function createDevice(settings: DeviceSettings, _memory?: MemoryAccess): Device {
  switch (settings.kind) {
    case 'outputPort':
      return new OutputPort(settings.width);
    case 'inputPort':
      return new InputPort({ width: settings.width, capturesEdges: settings.capturesEdges, bidirectional: false });
    case 'expansionPort':
      return new InputPort({ width: settings.width, capturesEdges: true, bidirectional: true });
    case 'timer':
      return new Timer(settings.resetPeriod);
    case 'jtagUart':
      return new JtagUart();
    case 'rs232':
      return new Rs232(settings.format);
    case 'avalonUart':
      return new AvalonUart(settings);
  }
}
