// What lies behind the library's handles. Keeping it out of their reach leaves us free to change it.
import { InputError } from '../../assembler/image/input-error.ts';
import type { Program as Image } from '../../assembler/image/program.ts';
import { PRESETS } from '../../emulator/system/presets.ts';
import type { SystemDescription } from '../../emulator/system/system.ts';
import type { Program, System } from './types.ts';

export class Handles<Handle extends object, Content> {
  private readonly contents = new WeakMap<Handle, Content>();

  /** `complaint` is for a value that is not one of these handles. */
  constructor(private readonly complaint: string) {}

  wrap(content: Content): Handle {
    const handle = Object.freeze({}) as Handle;
    this.contents.set(handle, content);
    return handle;
  }

  open(handle: Handle | undefined): Content {
    const content = handle && this.contents.get(handle);
    if (!content) throw new InputError(this.complaint);
    return content;
  }
}

export const programs = new Handles<Program, { readonly image: Image; readonly system?: SystemDescription }>(
  'a board needs a program from assemble or readProgram. If assemble gave none, see its errors',
);

export const systems = new Handles<Exclude<System, string>, SystemDescription>(
  'a system is the name of a preset, or the `system` that readSystem resolves to',
);

export function openSystem(system: System = 'de1'): SystemDescription {
  if (typeof system !== 'string') return systems.open(system);
  const preset = PRESETS.get(system);
  if (preset) return preset;
  throw new InputError(
    `there is no system '${system}'. Choose from ${[...PRESETS.keys()].join(', ')}, or use readSystem`,
  );
}
