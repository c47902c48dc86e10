// From the options of `de1 debug` to a target that is stopped at the program's entry.
import type { Diagnostic } from '../../assembler/diagnostics/diagnostic.ts';
import type { Program } from '../../assembler/image/program.ts';
import type { Machine } from '../../emulator/machine.ts';
import type { CheckSwitches } from '../debugger/commands/command.ts';
import { RunSession } from '../run/run-session.ts';
import { EmulatedTarget } from '../target/emulated-target.ts';
import type { Target } from '../target/target.ts';
import type { Values } from './command.ts';
import { loadMachine, MACHINE_OPTIONS } from './load-machine.ts';
import type { RunHooks } from './run-feature.ts';
import serial from './run-features/serial.ts';

export const DEBUG_TARGET_OPTIONS = { ...MACHINE_OPTIONS, ...serial.options } as const;

export interface OpenTarget {
  readonly target: Target;
  readonly program: Program;
  /** What is attached to the emulator. */
  readonly hooks: readonly RunHooks[];
  // Absent on a physical board.
  readonly machine?: Machine;
  readonly checks?: CheckSwitches;
}

export async function openTarget(
  files: readonly string[],
  options: Values<typeof DEBUG_TARGET_OPTIONS>,
  warn: (diagnostic: Diagnostic) => void,
): Promise<OpenTarget> {
  const { machine, program } = await loadMachine(files, options);
  const hooks = [await serial.start(options, { machine, program, session: new RunSession(machine), warn })];
  const target = new EmulatedTarget(machine);
  target.recordSerial();
  return { target, program, machine, hooks };
}
