// Two ways to play, to measure the computer against. Both have every weapon that it has.
import { allSquares, pattern } from './rules.ts';

const SQUARES = allSquares();
const shotsByWeapon = new Map();

function shotsOf(weapon, special) {
  const key = weapon + special;
  if (!shotsByWeapon.has(key)) {
    const shots = SQUARES.flatMap((corner) =>
      ['h', 'v'].map((direction) => ({ weapon, direction, squares: pattern(weapon, corner, direction, special) })),
    );
    shotsByWeapon.set(
      key,
      shots.filter(({ squares }) => squares),
    );
  }
  return shotsByWeapon.get(key);
}

const legalShots = ({ marks, weapons, special }) =>
  weapons.flatMap((weapon) => shotsOf(weapon, special)).filter(({ squares }) => squares.some((s) => !marks.has(s)));

export const randomShots = (view) => view.random.pick(legalShots(view));

const beside = (square, down, across) =>
  String.fromCharCode(square.charCodeAt(0) + down) + (Number(square.slice(1)) + across);

/**
 * Hunts with the pattern that covers the most fresh squares, favouring a chequerboard. After a hit it
 * covers the most squares next to hits, and above all those that continue a line of two.
 */
export function huntAndTarget(view) {
  const { marks, random } = view;
  const worth = new Map(SQUARES.map((s, n) => [s, marks.has(s) ? 0 : 10 + ((n + Math.floor(n / 10)) % 2)]));
  for (const hit of SQUARES.filter((square) => marks.get(square) === 'H')) {
    for (const [down, across] of [
      [0, 1],
      [1, 0],
      [0, -1],
      [-1, 0],
    ]) {
      const next = beside(hit, down, across);
      const inLine = marks.get(beside(hit, -down, -across)) === 'H';
      if (worth.get(next)) worth.set(next, Math.max(worth.get(next), inLine ? 1000 : 100));
    }
  }
  const shots = legalShots(view);
  const scores = shots.map(({ squares }) => squares.reduce((sum, square) => sum + worth.get(square), 0));
  const best = Math.max(...scores);
  return random.pick(shots.filter((_, index) => scores[index] === best));
}
