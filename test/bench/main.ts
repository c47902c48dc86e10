// `npm run bench [NAME...]` runs every NAME.bench.ts in this folder, or those named.
import { readdirSync } from 'node:fs';
import { cpus } from 'node:os';

const all = readdirSync(import.meta.dirname).flatMap((file) => /^(.*)\.bench\.ts$/.exec(file)?.[1] ?? []);
console.log(`Node ${process.version}, ${cpus().length} x ${cpus()[0].model}`);
for (const name of process.argv.length > 2 ? process.argv.slice(2) : all) {
  console.log(`\n== ${name} ==`);
  await import(`./${name}.bench.ts`);
}
