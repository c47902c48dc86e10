// Compares the pipelined engine with real .sopcinfo files, and with a model that was checked against the logic. Those
// files are other people's. DE1_PIPELINED_REFERENCE names a folder with them in systems/, and with model-pipelined.cjs.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { readSystem } from '../../../../emulator/system/read-system.ts';
import { compareOnTraceSystem, compareWandering } from '../../../support/memo-runs.ts';
import { randomTrace } from '../../../support/pipelined-programs.ts';
import { followTrace, PIPELINED_TRACES, startTrace } from '../../../support/pipelined-traces.ts';
import { range, seeded } from '../../../support/random.ts';
import { CACHED_SYSTEMS, compareEngines } from '../../../support/random-machines.ts';
import { hex8 } from '../../../support/traces.ts';

const folder = process.env.DE1_PIPELINED_REFERENCE;
const PROGRAMS_PER_TRACE = 20;
const MAX_CYCLES = 40_000;

function needsReference({ skip }) {
  skip(!folder, 'needs DE1_PIPELINED_REFERENCE');
}

test.for(PIPELINED_TRACES.filter(({ system }) => system.name !== 'bare-core'))(
  '$name, from its .sopcinfo',
  async (trace, context) => {
    needsReference(context);
    const name = `${trace.system.name === 'qsys-onchip' ? 'onchip' : 'media'}-${trace.core.kind}.sopcinfo`;
    // One trace was measured with a smaller cache than its system was generated with.
    const cacheSize = /(CMacro\.ICACHE_SIZE<\/name>\s*<value>)\d+/;
    const text = readFileSync(join(folder, 'systems', name), 'utf8').replace(
      cacheSize,
      `$1${trace.core.instructionCacheBytes}`,
    );
    const { system } = await readSystem(name, text, { latency: trace.system.addedLatency });
    const started = startTrace(trace, {}, system);
    const result = followTrace(started);
    // The Media Computer's file has interrupt lines that the measured graft lacks.
    result.control.ienable = hex8(Number(`0x${result.control.ienable}`) & Number(`0x${trace.system.irqMask}`));
    expect(trace.result).toMatchObject(result);
    expect(started.machine.timingReasons).toEqual([]);
  },
);

test.for([...PIPELINED_TRACES.entries()])(
  'seeded programs on the system of trace %# start each instruction as the model does',
  ([index, measured], context) => {
    needsReference(context);
    const model = createRequire(import.meta.url)(resolve(folder, 'model-pipelined.cjs'));
    for (const seed of range(PROGRAMS_PER_TRACE, index * PROGRAMS_PER_TRACE)) {
      const trace = randomTrace(seeded(seed), measured);
      const expected = model.run(trace, { keptSteps: MAX_CYCLES, maxCycles: MAX_CYCLES });
      for (const translateAtOnce of [false, true]) {
        const started = startTrace(trace, { translateAtOnce });
        started.limits.untilCycle = MAX_CYCLES;
        expect(followTrace(started, MAX_CYCLES), `seed ${seed}`).toMatchObject(expected);
      }
    }
  },
);

test('more seeded programs do not depend on how a run is cut up', () => {
  for (const seed of range(150, 100)) compareEngines(seed, CACHED_SYSTEMS);
});

test('more seeded programs have the same findings and profile when ordinary instructions are not told', () => {
  for (const seed of range(150, 100)) compareEngines(seed, CACHED_SYSTEMS, true);
});

test.each([compareOnTraceSystem, compareWandering])(
  'more seeded programs run alike with the memo and without: %#',
  (compare) => {
    for (const seed of range(500, 100)) compare(seed);
  },
);
