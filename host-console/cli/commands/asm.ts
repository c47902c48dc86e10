import { formatOfName, IMAGE_FORMATS, writeImage } from '../../../assembler/formats/formats.ts';
import { refuseOverwrite, writeOutput } from '../../node/files.ts';
import { chooseSystem, SYSTEM_OPTIONS } from '../choose-system.ts';
import { defineCommand, text, UsageError } from '../command.ts';
import { buildProgram, SOURCE_OPTIONS } from '../load-program.ts';

export default defineCommand({
  usage: 'FILE... -o OUT',
  operands: [1, Number.POSITIVE_INFINITY],
  options: {
    output: { ...text('The file to write. Its ending picks the format'), alias: 'o', demandOption: true },
    format: { ...text('The format, whatever the ending'), choices: IMAGE_FORMATS },
    ...SOURCE_OPTIONS,
    ...SYSTEM_OPTIONS,
  },
  async run(options, files) {
    const format = options.format ?? formatOfName(options.output);
    if (!format) {
      throw new UsageError(
        `cannot tell the format of ${options.output}. End it in .elf, .srec, .hex, .mif or .bin, or give --format`,
      );
    }
    const program = buildProgram(files, options, await chooseSystem(options));
    refuseOverwrite(options.output, program.sources.keys());
    writeOutput(options.output, writeImage(program, format));
    return 0;
  },
});
