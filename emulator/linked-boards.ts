import type { Stop } from './cpu/engine.ts';
import type { SerialDevice } from './devices/serial-line.ts';
import type { Machine } from './machine.ts';

/** A byte on its way, which a faulty cable may replace with none or several. */
export type CableFault = (byte: number, start: number, from: 0 | 1) => readonly number[];

/** Shorter than a frame by more than any instruction lasts, so no board reads past a byte that it has not been told of. */
const SLICE_MARGIN = 256;

/** Two boards whose RS-232 ports are joined by a null-modem cable. They share one clock. */
export class LinkedBoards {
  /** Sees every byte, and may damage it. */
  fault?: CableFault;
  private readonly slice: number;

  constructor(readonly boards: readonly [Machine, Machine]) {
    const ports = boards.map(({ serial, system }): SerialDevice => {
      if (!serial) throw new Error(`the ${system.name} system has no serial port`);
      return serial;
    });
    this.slice = Math.min(...ports.map(({ frameCycles }) => frameCycles)) * 0.9 - SLICE_MARGIN;
    for (const from of [0, 1] as const) {
      const { format, frameCycles } = ports[from];
      let free = 0;
      ports[from].onTransmit = (sent, start) => {
        for (const byte of this.fault?.(sent, start, from) ?? [sent]) {
          const at = Math.max(start, free);
          ports[1 - from].receive(byte, at, format);
          free = at + frameCycles;
        }
      };
    }
  }

  get cycle(): number {
    return Math.min(this.boards[0].cycle, this.boards[1].cycle);
  }

  /** Runs both boards in turn. Returns early if one of them stops by itself. */
  run(untilCycle: number): { readonly board: Machine; readonly stop: Stop } | undefined {
    while (this.cycle < untilCycle) {
      const limits = { untilCycle: Math.min(untilCycle, Math.floor(this.cycle + this.slice)) };
      for (const board of this.boards) {
        const stop = board.run(limits);
        if (stop.reason !== 'cycle-limit') return { board, stop };
      }
    }
    return undefined;
  }
}
