import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

export const findTool = (name) =>
  process.env.PATH.split(delimiter)
    .map((folder) => join(folder, name))
    .find(existsSync);

/** Skips a test, saying why, if a program is missing. With DE1_REQUIRE_TOOLS set, as in CI, it fails instead. */
export function needs(context, ...names) {
  const missing = names.filter((name) => !findTool(name));
  if (!missing.length) return;
  const reason = `needs ${missing.join(' and ')} on the PATH`;
  if (process.env.DE1_REQUIRE_TOOLS) throw new Error(reason);
  console.warn(`Skipped "${context.task.name}": ${reason}`);
  context.skip(reason);
}
