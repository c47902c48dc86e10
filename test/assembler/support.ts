import { assemble } from '../../assembler/assemble.ts';
import { flatten } from '../../assembler/formats/binary.ts';

/** Builds sources named a.s, b.s and c.s. */
export const build = (sources, options = {}) =>
  assemble(
    [sources].flat().map((content, index) => ({ path: `${'abc'[index]}.s`, content })),
    options,
  );

export function bytesOf(sources, options) {
  const { program, diagnostics } = build(sources, options);
  if (!program) throw new Error(diagnostics.map(({ message }) => message).join('\n'));
  return Buffer.from(flatten(program).bytes).toString('hex');
}

/** Each diagnostic as `line: message; hint`. */
export const said = (sources, options) =>
  build(sources, options).diagnostics.map(({ location, message, hint }) => `${location?.line}: ${message}; ${hint}`);
