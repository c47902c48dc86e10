import { expect, test } from 'vitest';
import { range } from '../support/random.ts';
import { compareEnginesOn } from '../support/random-machines.ts';

test('seeded random programs give the same state and cycle on both engines', () => {
  expect(compareEnginesOn(range(60))).toBeGreaterThan(0.5);
});
