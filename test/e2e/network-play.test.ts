import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { de1, startDe1 } from '../support/cli.ts';
import { standIn } from '../support/stand-in.ts';
import { openTerminal } from '../support/tmux.ts';
import { needs } from '../support/tools.ts';

const PATIENT = { timeout: 60_000 };
const answers = ({ seen }) => seen.stdout.match(/^[A-J]\d+: .*/gm);
const ending = ({ seen }) => seen.stdout.trimEnd().split('\n').at(-1);

async function startListener(...args) {
  const player = startDe1(['play', '--listen', '0', ...args]);
  await expect.poll(() => player.seen.stderr, PATIENT).toMatch(/listening on 127\.0\.0\.1:\d+/);
  return { ...player, port: Number(/:(\d+)/.exec(player.seen.stderr)[1]) };
}

/** Stands between the players. It hangs up on callers until it has a `target`, and cuts the line once, mid-frame. */
async function startCutter(cutAtByte) {
  const cutter = { target: 0, calls: 0, cuts: 0 };
  let bytes = 0;
  const server = createServer((caller) => {
    cutter.calls++;
    if (!cutter.target) return caller.destroy();
    const listener = connect(cutter.target, '127.0.0.1');
    for (const socket of [caller, listener]) {
      socket.setNoDelay(true).on('error', () => {});
      socket.on('close', () => (socket === caller ? listener : caller).end());
    }
    listener.pipe(caller);
    caller.on('data', (data) => {
      if (listener.bytesRead) bytes += data.length;
      if (bytes < cutAtByte || cutter.cuts++) return listener.write(data);
      listener.end(data.subarray(0, 5));
      caller.destroy();
    });
  });
  onTestFinished(() => server.close());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return Object.assign(cutter, { port: server.address().port });
}

/** The caller starts first, a stranger sends nonsense, and the line is cut in the middle. */
async function playAcrossCut(callerArgs = [], listenerArgs = []) {
  const cutter = await startCutter(500);
  const caller = startDe1(['play', '--connect', `127.0.0.1:${cutter.port}`, '--auto', '--seed', '5', ...callerArgs]);
  await expect.poll(() => cutter.calls, PATIENT).toBeGreaterThan(1);
  const listener = await startListener('--auto', '--seed', '5', ...listenerArgs);
  connect(listener.port, '127.0.0.1')
    .on('error', () => {})
    .resume()
    .end('GET / HTTP/1.1\r\n\r\n~~}~');
  cutter.target = listener.port;

  expect(await Promise.all([caller.status, listener.status]), caller.seen.stderr + listener.seen.stderr).toEqual([
    0, 0,
  ]);
  expect(cutter.cuts).toBeGreaterThan(1);
  expect(answers(caller)).toEqual(answers(listener));
  expect([caller, listener].map(ending).sort()).toEqual(['You lose.', 'You win!']);
}

test('two processes finish a game across a cut', () => playAcrossCut());

test('so do two tethered stand-in boards', async (context) => {
  needs(context, 'socat');
  const boards = await Promise.all([standIn(), standIn()]);
  await playAcrossCut(...boards.map(({ port }) => ['--port', port]));
});

test.each([
  ['Ctrl-C while waiting', ['auto', 'ready'], /Waiting for/, ({ child }) => child.kill('SIGINT'), 130],
  ['the end of input', [], /> $/, ({ child }) => child.stdin.end(), 0],
])('%s resigns', async (_, lines, reached, leave, status) => {
  const listener = await startListener();
  const caller = startDe1(['play', '--connect', `localhost:${listener.port}`]);
  for (const line of lines) caller.type(line);
  await Promise.all([caller.readUntil(reached), listener.readUntil(/> $/)]);
  leave(caller);
  expect(await Promise.all([caller.status, listener.status])).toEqual([status, 0]);
  expect(caller.seen.stdout).toMatch(/You resigned\.\nYou lose\.\n$/);
  expect(listener.seen.stdout).toMatch(/Your opponent resigned\.\nYou win!\n$/);
});

test('on a terminal, Ctrl-C at a prompt resigns', async (context) => {
  const { type, keys, shows } = openTerminal(context);
  const listener = await startListener('--auto');
  type(`de1 play --connect localhost:${listener.port}; echo status $?`);
  await shows(/Set-up>/);
  keys('a', 'C-c');
  await shows(/You resigned\.\nYou lose\.\nstatus 130/);
  expect(await listener.status).toBe(0);
  expect(ending(listener)).toBe('You win!');
});

test('a port that is in use is an error', async () => {
  const { port } = await startCutter(0);
  const { status, stderr } = de1(['play', '--listen', String(port)]);
  expect([status, stderr]).toEqual([1, expect.stringMatching(/another program is using that port/)]);
});

test.each([
  [['--listen', '70000'], /\[HOST:\]PORT/],
  [['--connect', '4000'], /HOST:PORT, such as/],
  [['--solo', '--listen', '0'], /different games/],
  [['--baud', '9600'], /needs --port or --link/],
  [['--hotseat', '--auto'], /cannot go with --hotseat/],
])('%j is a wrong command line', (args, message) => {
  expect(de1(['play', ...args])).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
});
