// What the package holds besides its code.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { FirmwareBundle } from '../firmware/toolchain.ts';

function findRoot(): string {
  // Built code lies one folder deeper than its source.
  const twoUp = fileURLToPath(new URL('../..', import.meta.url));
  return existsSync(join(twoUp, 'package.json')) ? twoUp : dirname(twoUp);
}

export const PACKAGE_ROOT = findRoot();

export const packageVersion = (): string =>
  JSON.parse(readFileSync(join(PACKAGE_ROOT, 'package.json'), 'utf8')).version;

export function firmwareBundle(): FirmwareBundle {
  const folder = join(PACKAGE_ROOT, 'firmware');
  const paths = readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((path) => path.replaceAll(sep, '/'));
  return { paths, read: (path) => readFileSync(join(folder, path)) };
}
