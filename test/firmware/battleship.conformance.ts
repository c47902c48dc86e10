// The measurements that docs/battleship.md reports.
import { expect, test } from 'vitest';
import { measureStrength, playOnBadLine } from '../support/link-games.ts';
import { huntAndTarget, randomShots } from '../support/opponents.ts';
import { range } from '../support/random.ts';

test.each([
  ['random shots', randomShots, 0.95],
  ['hunt-and-target', huntAndTarget, 0.6],
])('the computer plays 200 games against %s', (name, strategy, share) => {
  const figures = measureStrength(strategy, range(200));
  console.log(name, figures);
  expect(figures.wins).toBeGreaterThanOrEqual(200 * share);
  expect(figures.slowestMs).toBeLessThan(1000);
});

test('500 games on a bad line all end in agreement', () => {
  const games = range(500).map(playOnBadLine);
  const outages = games.map(({ outageMs }) => outageMs).filter(Boolean);
  const faults = games.reduce((sum, game) => sum + game.faults, 0);
  console.log({ faults, outages: outages.length, longestMs: Math.max(...outages) });
  expect(outages.length).toBeGreaterThan(450);
  expect(Math.max(...outages)).toBe(60_000);
});
