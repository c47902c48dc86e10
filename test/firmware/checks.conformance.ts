import { expect, test } from 'vitest';
import { hiddenFleet, startGame } from '../support/game.ts';
import { inspectGame } from '../support/inspection.ts';

test('a two-player game passes every check', () => {
  const { machines, seats, settle, type } = startGame({ seed: 5 }, { seed: 5 });
  const inspectors = inspectGame(machines);
  settle();
  for (const seat of [0, 1])
    for (const line of ['help', 'special 4', 'place carrier A1 h', 'auto', 'ready']) type(seat, line);
  const targets = [1, 0].map((enemy) => hiddenFleet(machines[enemy]).flat());
  while (seats.some(({ state }) => state !== 'ended')) {
    const seat = seats.findIndex(({ state }) => state === 'asking');
    const weapons = /\((.*)\)/.exec(seats[seat].prompt)[1].split(', ');
    const square = targets[seat].shift();
    targets[seat].push(square);
    type(seat, `${weapons[(targets[seat].length * machines[0].cycle) % weapons.length]} ${square}`);
  }
  expect(inspectors.flatMap(({ findings }) => findings)).toEqual([]);
});
