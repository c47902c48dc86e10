// Builds all that the package ships.
import { existsSync } from 'node:fs';

await import('./compile.js');
if (existsSync(new URL('build-web.js', import.meta.url))) await import('./build-web.js');
