import { describe, expect, test } from 'vitest';
import { endState, followTrace, PIPELINED_TRACES, startTrace } from '../../../support/pipelined-traces.ts';
import { seeded } from '../../../support/random.ts';

test('all 21 traces are present', () => expect(PIPELINED_TRACES).toHaveLength(21));

describe.each(PIPELINED_TRACES)('$name', (trace) => {
  test('every instruction starts in its measured cycle, however the run is cut up', () => {
    const started = startTrace(trace);
    const { machine, limits } = started;
    const random = seeded(1);
    const inPieces = () => {
      const piece = () =>
        machine.run({ ...limits, untilCycle: machine.cycle + 1 + random.below(random.pick([2, 30, 400])) });
      while (machine.cycle <= trace.result.totalCycles && piece().reason === 'cycle-limit');
    };
    expect(trace.result).toMatchObject(followTrace(started, 400, inPieces));
    expect(machine.timing).toBe('exact');
  });

  test('so it does when its timing is remembered', () => {
    expect(trace.result).toMatchObject(followTrace(startTrace(trace, { translateAtOnce: true })));
  });

  test.each([false, true])(
    'one run gives the measured totals, and so does a rerun from a snapshot: memo %s',
    (translateAtOnce) => {
      const { machine, limits } = startTrace(trace, { translateAtOnce });
      machine.run({ ...limits, untilCycle: trace.result.totalCycles - 2500 });
      const late = machine.snapshot();
      for (let round = 0; round < 2; round++) {
        expect(machine.run(limits).reason).toBe('breakpoint');
        expect(trace.result).toMatchObject(endState(machine));
        machine.restore(late);
      }
    },
  );
});
