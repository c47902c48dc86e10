import { DE1 } from './de1.ts';
import type { SystemDescription } from './system.ts';

export const PRESETS: ReadonlyMap<string, SystemDescription> = new Map([DE1].map((system) => [system.name, system]));
