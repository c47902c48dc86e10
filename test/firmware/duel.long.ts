import { expect, test } from 'vitest';
import { EVERYTHING, playDuel } from '../support/duel.ts';
import { range } from '../support/random.ts';

const covered = new Set();

test.each(range(10))('twenty whole games follow the rules, batch %i', (batch) => {
  for (const seed of range(20, 20 * batch)) playDuel(seed, covered);
});

test('those games covered every weapon, special length, sinking and mistake', () => {
  expect(EVERYTHING.filter((item) => !covered.has(item))).toEqual([]);
});
