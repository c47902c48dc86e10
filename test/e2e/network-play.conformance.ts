import { test } from 'vitest';
import { startDe1 } from '../support/cli.ts';
import { expectAgreement, playAcrossCut } from '../support/network.ts';
import { ptyPair, standIn } from '../support/stand-in.ts';
import { needs } from '../support/tools.ts';

test('two processes finish a game over a serial line', async (context) => {
  needs(context, 'socat');
  const { host, board } = await ptyPair();
  await expectAgreement(...[host, board].map((path) => startDe1(['play', '--link', path, '--auto'])));
});

test('two tethered stand-in boards finish a game across a cut', async (context) => {
  needs(context, 'socat');
  const boards = await Promise.all([standIn(), standIn()]);
  await playAcrossCut(...boards.map(({ port }) => ['--port', port]));
});
