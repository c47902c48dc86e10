import { encodingOf, fieldA, signed16 } from '../../assembler/isa/fields.ts';
import type { Operation } from '../../assembler/isa/operation.ts';
import { DATA_PRESENTED } from '../cpu/core-model.ts';
import { type Cpu, TRAP } from '../cpu/cpu.ts';
import { accessDevice } from '../cpu/data-port.ts';
import { NOT_INTERRUPTED } from './frame.ts';
import type { SdramBridge } from './sdram-bridge.ts';

/**
 * What translated code cannot do by itself. Times count from the horizon. Each of these may move the
 * horizon, and gives the time from the new one at which the instruction ends.
 */
export interface Host {
  /** Runs a load or a store, for the device with a number on the bus. It takes `cycles` after its fetch. */
  access(operation: Operation, word: number, device: number, cycles: number, end: number): number;
  /** Runs an instruction that uses the control registers. */
  control(operation: Operation, word: number, pc: number, cycles: number, end: number): number;
  /** Takes an interrupt in place of the instruction at `pc`, or gives `NOT_INTERRUPTED`. */
  interrupt(pc: number, fetched: number): number;
}

/** `code.changes` counts the times that translated code has been overwritten. */
export function hostFor(cpu: Cpu, bridge: SdramBridge, code: { readonly changes: number }): Host {
  const { stint, registers } = cpu;
  const { devices } = cpu.bus;
  const trapCycles = cpu.model.cycles[encodingOf(TRAP)];

  function goOn(time: number): number {
    registers[0] = 0;
    stint.lookAhead(time);
    return bridge.moveHorizon(time, stint.undisturbedUntil);
  }

  return {
    access(operation: Operation, word: number, device: number, cycles: number, end: number): number {
      const time = (end + bridge.horizon) | 0;
      const { changes } = code;
      const address = (registers[fieldA(word)] + signed16(word)) | 0;
      accessDevice(cpu, devices[device], operation, word, address, (time - cycles + DATA_PRESENTED) | 0);
      const next = goOn(time);
      // A device that has written over code must bring the running piece to an end.
      return code.changes === changes ? next : bridge.moveHorizon(time, -1);
    },

    control(operation: Operation, word: number, pc: number, cycles: number, end: number): number {
      const time = (end + bridge.horizon) | 0;
      cpu.runControl(operation, word, pc, (time - cycles) | 0);
      return goOn(time);
    },

    interrupt(pc: number, fetched: number): number {
      const time = (fetched + bridge.horizon) | 0;
      if (time >= stint.limit || !stint.isInterrupted(time)) return NOT_INTERRUPTED;
      cpu.enterException(pc + 4);
      return bridge.moveHorizon((time + trapCycles) | 0, stint.limit);
    },
  };
}
