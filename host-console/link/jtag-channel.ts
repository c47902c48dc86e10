import { InputError } from '../../assembler/image/input-error.ts';
import type { JtagUart } from '../../emulator/devices/jtag-uart.ts';
import type { Machine } from '../../emulator/machine.ts';
import type { ByteChannel } from './byte-channel.ts';

/** A terminal on an emulated board's JTAG UART. Call `flush` after running the board. */
export class JtagChannel implements ByteChannel {
  onData?: (bytes: Uint8Array) => void;
  onClose?: (error?: Error) => void;
  private readonly uart: JtagUart;
  private readonly printed: number[] = [];

  constructor({ console: uart, system }: Machine) {
    if (!uart) throw new InputError(`the ${system.name} system has no JTAG UART for a console`);
    this.uart = uart;
    uart.attach((byte) => this.printed.push(byte));
  }

  write(bytes: Uint8Array): void {
    this.uart.send(bytes);
  }

  flush(): void {
    if (this.printed.length) this.onData?.(Uint8Array.from(this.printed.splice(0)));
  }

  close(): void {
    this.uart.attach(undefined);
    this.flush();
    this.onClose?.();
  }
}
