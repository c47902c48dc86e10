// From the options of `de1 debug --port` to a physical board that is stopped at the program's entry.
import type { Program } from '../../assembler/image/program.ts';
import { checkFits } from '../link/flasher.ts';
import { systemForPrograms } from '../link/monitor-image.ts';
import { printNote } from '../node/style.ts';
import { connectBoardTarget } from '../target/board-target.ts';
import type { Target } from '../target/target.ts';
import { CHECK_OPTIONS } from './check-options.ts';
import { chooseSystem } from './choose-system.ts';
import { UsageError, type Values } from './command.ts';
import { codeAddress, type MACHINE_OPTIONS } from './load-machine.ts';
import { loadProgram } from './load-program.ts';
import { type MonitorValues, monitorBase, openFramePort, type PortValues } from './port-options.ts';
import board from './run-features/board.ts';

const EMULATOR_OPTIONS = [
  ...['max-cycles', 'report', 'serial', 'engine', 'check', 'fast'],
  ...Object.keys({ ...CHECK_OPTIONS, ...board.options }),
];

export async function openBoard(
  files: readonly string[],
  options: Values<typeof MACHINE_OPTIONS> & PortValues & MonitorValues,
): Promise<{ readonly target: Target; readonly program: Program }> {
  const [misplaced] = Object.entries(options).find(([name, value]) => value && EMULATOR_OPTIONS.includes(name)) ?? [];
  if (misplaced) throw new UsageError(`--${misplaced} is for the emulator. Leave it out, or leave out --port`);
  const system = await chooseSystem(options);
  const base = monitorBase(options, system);
  const loaded = loadProgram(files, options, systemForPrograms(system, base));
  const program = { ...loaded, entry: codeAddress('--entry', options.entry, loaded) ?? loaded.entry };
  checkFits(program, system, base);
  const port = await openFramePort(options, system);
  printNote(
    `loading ${program.segments.reduce((sum, { bytes }) => sum + bytes.length, 0)} bytes through ${options.port}`,
  );
  return { target: await connectBoardTarget({ port, program, system, monitorBase: base }), program };
}
