import { PRESETS } from '../../emulator/system/presets.ts';
import type { SystemDescription } from '../../emulator/system/system.ts';
import { parseNumber, text, UsageError, type Values } from './command.ts';

export const SYSTEM_OPTIONS = {
  system: text('The system to build and run for (default: de1)'),
  'exception-vector': text('The exception address, for a system generated with another one'),
} as const;

export async function chooseSystem(options: Values<typeof SYSTEM_OPTIONS>): Promise<SystemDescription> {
  const system = PRESETS.get(options.system ?? 'de1');
  if (!system)
    throw new UsageError(`there is no system '${options.system}'. Choose from ${[...PRESETS.keys()].join(', ')}`);
  const exceptionAddress = parseNumber('--exception-vector', options['exception-vector']);
  if (exceptionAddress === undefined) return system;
  if (exceptionAddress % 4) throw new UsageError('--exception-vector must be a multiple of 4');
  return { ...system, cpu: { ...system.cpu, exceptionAddress } };
}
