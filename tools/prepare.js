// `npm pack` in a fresh clone and a global install from git both run `prepare`
// without the development dependencies, so install those first.
import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';

if (!existsSync('node_modules/typescript')) {
  execSync('npm ci --include=dev --ignore-scripts --global=false --dry-run=false', {
    stdio: ['ignore', process.stderr, process.stderr],
  });
}
await import('./build.js');
