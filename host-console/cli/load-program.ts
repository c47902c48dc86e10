// From file names and source options to a Program.
import type { SourceFile } from '../../assembler/assemble.ts';
import { readImage } from '../../assembler/formats/formats.ts';
import { InputError } from '../../assembler/image/input-error.ts';
import { bareProgram, type Program } from '../../assembler/image/program.ts';
import type { SystemDescription } from '../../emulator/system/system.ts';
import { Toolchain } from '../firmware/toolchain.ts';
import { readInput, statOf } from '../node/files.ts';
import { findOnDisk } from '../node/find-file.ts';
import { firmwareBundle } from '../node/installation.ts';
import { printDiagnostic } from '../node/style.ts';
import { parseNumber, text, UsageError, type Values } from './command.ts';

export const SOURCE_OPTIONS = {
  include: { ...text('A folder to search for .include and .incbin'), alias: 'I', array: true },
  defsym: { ...text('Define a constant, as NAME=VALUE'), array: true },
  'text-base': text('The address of .text'),
} as const;

export const LOAD_OPTIONS = {
  ...SOURCE_OPTIONS,
  'load-address': text('Where a .bin, MIF or Quartus HEX file goes (default: the reset address)'),
} as const;

function parseDefines(definitions: readonly string[]): Record<string, number> {
  const entries = definitions.map((definition): [string, number] => {
    const [, name, sign, digits] = /^([A-Za-z_.$][\w.$]*)=(-?)(.*)$/.exec(definition) ?? [];
    if (!name) throw new UsageError(`--defsym takes NAME=VALUE, as in --defsym SIZE=8, not '${definition}'`);
    return [name, (sign ? -1 : 1) * parseNumber(`--defsym ${name}`, digits)];
  });
  return Object.fromEntries(entries);
}

function readOperands(paths: readonly string[], toolchain: Toolchain): SourceFile[] {
  return paths.flatMap((path) =>
    !statOf(path)?.isFile() && toolchain.programNames.includes(path)
      ? toolchain.sourcesOf(path)
      : [{ path, content: readInput(path) }],
  );
}

function build(
  files: readonly SourceFile[],
  options: Values<typeof SOURCE_OPTIONS>,
  system: SystemDescription,
  toolchain: Toolchain,
): Program {
  const textBase = parseNumber('--text-base', options['text-base']);
  if (textBase !== undefined && textBase % 4) throw new UsageError('--text-base must be a multiple of 4');
  const { program, diagnostics } = toolchain.build(files, {
    system,
    textBase,
    defines: parseDefines(options.defsym ?? []),
    findFile: findOnDisk(options.include ?? []),
  });
  diagnostics.forEach(printDiagnostic);
  if (program) return program;
  const count = diagnostics.filter(({ severity }) => severity === 'error').length;
  throw new InputError(`the build failed with ${count} error${count === 1 ? '' : 's'}`);
}

function asImage({ path, content }: SourceFile, loadAddress: number): Program | undefined {
  if (typeof content === 'string') return undefined;
  try {
    const raw = path.toLowerCase().endsWith('.bin');
    return (
      readImage(content, loadAddress) ?? (raw ? bareProgram([{ address: loadAddress, bytes: content }]) : undefined)
    );
  } catch (error) {
    throw error instanceof InputError ? new InputError(`${path}: ${error.message}`) : error;
  }
}

/** Assembles sources, or a bundled program given by its name. */
export function buildProgram(
  paths: readonly string[],
  options: Values<typeof SOURCE_OPTIONS>,
  system: SystemDescription,
): Program {
  const toolchain = new Toolchain(firmwareBundle());
  const files = readOperands(paths, toolchain);
  const image = files.find((file) => asImage(file, 0));
  if (image) throw new InputError(`${image.path} is a built image, not a source. Name the sources`);
  return build(files, options, system, toolchain);
}

/** The same, but it also takes one image. */
export function loadProgram(
  paths: readonly string[],
  options: Values<typeof LOAD_OPTIONS>,
  system: SystemDescription,
): Program {
  const loadAddress = parseNumber('--load-address', options['load-address']) ?? system.cpu.resetAddress;
  const toolchain = new Toolchain(firmwareBundle());
  const files = readOperands(paths, toolchain);
  for (const file of files) {
    const image = asImage(file, loadAddress);
    if (image && files.length > 1) throw new InputError(`${file.path} is a built image, so it must be the only file`);
    if (image) return image;
  }
  return build(files, options, system, toolchain);
}
