// A board as plain data. Addresses and sizes are in bytes, and times in clock cycles.

/** The cycles for which the bus holds off each kind of access. */
export interface FixedWaits {
  readonly fetch: number;
  readonly read: number;
  readonly write: number;
}

export interface SdramTiming {
  readonly rowBytes: number;
  /** When the controller has finished powering up. */
  readonly readyCycle: number;
  readonly firstRefreshCycle: number;
  readonly refreshPeriod: number;
}

export interface MemoryDescription {
  readonly name: string;
  readonly base: number;
  readonly size: number;
  readonly timing: FixedWaits | SdramTiming;
}

/** Where a device sits on the bus. */
export interface DeviceSlot {
  readonly name: string;
  readonly base: number;
  readonly size: number;
  readonly irq?: number;
  readonly readWaits: number;
  readonly writeWaits: number;
}

/** What a parallel port is wired to on the board. */
export type PanelRole = 'redLeds' | 'greenLeds' | 'digits' | 'switches' | 'keys';

export type DeviceSettings =
  | { readonly kind: 'outputPort'; readonly width: number }
  | { readonly kind: 'inputPort'; readonly width: number; readonly capturesEdges: boolean }
  | { readonly kind: 'expansionPort'; readonly width: number }
  | { readonly kind: 'timer'; readonly resetPeriod: number }
  | { readonly kind: 'jtagUart' }
  | { readonly kind: 'rs232' };

export type DeviceDescription = DeviceSlot & DeviceSettings & { readonly role?: PanelRole };

export interface CpuDescription {
  readonly core: 'e';
  readonly resetAddress: number;
  readonly exceptionAddress: number;
  readonly breakAddress: number;
  /** The width of the program counter. */
  readonly instructionAddressBits: number;
  /** Extra waits on the first fetch after reset. */
  readonly firstFetchWaits: number;
}

export interface SystemDescription {
  readonly name: string;
  readonly clockHz: number;
  /** `exact` only where every wait was measured. */
  readonly timing: 'exact' | 'approximate';
  readonly cpu: CpuDescription;
  /** The address bits that the interconnect decodes. */
  readonly addressMask: number;
  readonly unmappedWaits: number;
  readonly memories: readonly MemoryDescription[];
  readonly devices: readonly DeviceDescription[];
  /** The push button that is wired to reset instead of to the key port. */
  readonly resetKey?: number;
}
