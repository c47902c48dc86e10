import { dirname, isAbsolute, join } from 'node:path';
import type { FindFile } from '../../assembler/assemble.ts';
import { readInput, statOf } from './files.ts';

/** Looks in the working folder, then in `folders`, as GNU as does, and then beside the including file. */
export function findOnDisk(folders: readonly string[]): FindFile {
  return (name, from) => {
    const places = isAbsolute(name) ? [name] : ['.', ...folders, dirname(from)].map((folder) => join(folder, name));
    const tried = [...new Set(places)];
    const path = tried.find((place) => statOf(place)?.isFile());
    return path === undefined ? { tried } : { path, content: readInput(path) };
  };
}
