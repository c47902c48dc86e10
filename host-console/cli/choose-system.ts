import { PRESETS } from '../../emulator/system/presets.ts';
import { withSerialPort } from '../../emulator/system/serial-port.ts';
import type { SystemDescription } from '../../emulator/system/system.ts';
import { parseNumber, text, UsageError, type Values } from './command.ts';

export const SYSTEM_OPTIONS = {
  system: text('The system to build and run for (default: de1)'),
  'exception-vector': text('The exception address, for a system generated with another one'),
  uart: { ...text("The serial core: the University Program's, or altera_avalon_uart"), choices: ['stock', 'avalon'] },
  'uart-base': text("The serial core's address"),
} as const;

export async function chooseSystem(options: Partial<Values<typeof SYSTEM_OPTIONS>>): Promise<SystemDescription> {
  const preset = PRESETS.get(options.system ?? 'de1');
  if (!preset)
    throw new UsageError(`there is no system '${options.system}'. Choose from ${[...PRESETS.keys()].join(', ')}`);
  const uartBase = parseNumber('--uart-base', options['uart-base']);
  if (uartBase !== undefined && uartBase % 4) throw new UsageError('--uart-base must be a multiple of 4');
  const system = options.uart || uartBase !== undefined ? withSerialPort(preset, options.uart, uartBase) : preset;
  const exceptionAddress = parseNumber('--exception-vector', options['exception-vector']);
  if (exceptionAddress === undefined) return system;
  if (exceptionAddress % 4) throw new UsageError('--exception-vector must be a multiple of 4');
  return { ...system, cpu: { ...system.cpu, exceptionAddress } };
}
