// Whole commands, through the real serialport binding and socat's ptys.
import { chmodSync, readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { readImage } from '../../assembler/formats/formats.ts';
import { choosePort } from '../../host-console/cli/port-options.ts';
import { scanDevices } from '../../host-console/node/serial-port.ts';
import { de1, scratch, startDe1 } from '../support/cli.ts';
import { allSquares } from '../support/rules.ts';
import { boardOnPty, ptyPair, standIn } from '../support/stand-in.ts';
import { needs } from '../support/tools.ts';

const GAME_MS = 300_000;
/** On a busy machine the emulated boards fall far behind real time. */
const PATIENT = ['--timeout', '60'];
const SHOUT = `.include "de1.inc"
function main
        movi    r4, '!'
        call    serial_put
1:      call    serial_poll
        blt     r2, zero, 1b
        xori    r4, r2, 0x20
        call    serial_put
        br      1b
`;

async function finish(args, input = '', options = {}) {
  const { child, seen, status } = startDe1(args, options);
  child.stdin.end(input);
  return { status: await status, ...seen };
}

const failure = (pattern) => ({ status: 1, stdout: '', stderr: expect.stringMatching(pattern) });

test.for([
  ['the stock UART', []],
  ['altera_avalon_uart', ['--uart', 'avalon', '--uart-base', '0x10003000']],
])('on %s: flash, play a whole game, and flash again', { timeout: GAME_MS }, async ([, system], context) => {
  needs(context, 'socat');
  const { port, folder } = await standIn(system);
  const on = ['--port', port, ...system, ...PATIENT];
  expect(await finish(['flash', 'battleship', ...on])).toMatchObject({
    status: 0,
    stderr: expect.stringMatching(/wrote \d+ of \d+ bytes.*verified and started/s),
  });

  const log = join(folder, 'game.log');
  const game = startDe1(['console', '--log', log, ...on]);
  game.type(['seed 3 solo', ...allSquares(8)].join('\n'));
  const ending = /All ships sunk with \d+ bombs\./;
  const [sunk] = ending.exec(await game.readUntil(ending)) ?? [game.seen.stderr];
  game.child.stdin.end();
  expect(await game.status).toBe(0);
  expect(sunk).toMatch(ending);
  expect(readFileSync(log, 'utf8')).toBe(game.seen.stdout);

  const source = join(scratch({ 'shout.s': SHOUT }), 'shout.s');
  const second = startDe1(['flash', source, '--raw', ...on]);
  expect(await second.readUntil(/!/)).toBe('!');
  second.child.stdin.write('quiet');
  expect(await second.readUntil(/.{5}/)).toBe('QUIET');
});

test('a tethered board plays one in the classroom wiring, through the relay', { timeout: GAME_MS }, async (context) => {
  needs(context, 'socat');
  const [tethered, classroom] = await Promise.all([standIn(), boardOnPty(['battleship'])]);
  classroom.run.type('side 1 id 77 pause off computer');
  const ours = await finish(['play', '--auto', '--port', tethered.port, '--link', classroom.port, ...PATIENT]);
  expect(ours).toMatchObject({ status: 0, stdout: expect.stringMatching(/^You (win!|lose\.)$/m) });
  const theirs = await classroom.run.readUntil(/^You (win!|lose\.)$/m);
  expect(theirs).toContain(ours.stdout.includes('You win!') ? 'You lose.' : 'You win!');
});

test('a silent board, a busy port and an unplugged adapter each say what to check', async (context) => {
  needs(context, 'socat');
  const { host, board, unplug } = await ptyPair();
  const listener = startDe1(['console', '--raw', '--port', board]);
  expect(await finish(['flash', 'hello', '--port', host])).toMatchObject(failure(/does not answer.*cable.*--baud/));
  expect(await finish(['flash', 'hello', '--port', board])).toMatchObject(failure(/busy\. Close the other/));

  const heard = listener.seen.stdout.length;
  const flashing = finish(['flash', 'hello', '--port', host]);
  await vi.waitUntil(() => listener.seen.stdout.length > heard, { timeout: 60_000 });
  unplug();
  expect(await flashing).toMatchObject(failure(/has gone\. Check that the adapter/));
  expect(await listener.status).toBe(1);
});

test('a forbidden port names the group to join', async (context) => {
  needs(context, 'socat');
  if (process.getuid() === 0) context.skip('root may open any port');
  const { host } = await ptyPair();
  chmodSync(realpathSync(host), 0);
  expect(await finish(['console', '--port', host])).toMatchObject(failure(/permission is denied.*dialout/));
});

test.each([
  [['--port', 'missing'], 1, /no such port.*de1 ports/],
  [['--port', 'plain'], 1, /not a serial port/],
  [['--port', 'missing', '--text-base', '0x09000000'], 1, /overlaps the monitor/],
  [['--port', 'missing', '--line-format', '7E1'], 2, /such as 8O2/],
])('de1 flash hello %j fails clearly', (args, status, pattern) => {
  const cwd = scratch({ plain: '' });
  expect(de1(['flash', 'hello', ...args], { cwd })).toMatchObject({ status, stderr: expect.stringMatching(pattern) });
});

test('without the binding, only opening a port fails', () => {
  const cwd = scratch({ 'no-binding.cjs': "process.dlopen = () => { throw new Error('no binding'); };" });
  const options = { cwd, env: { ...process.env, NODE_OPTIONS: '--require ./no-binding.cjs' } };
  expect(de1(['monitor', '-o', 'monitor.srec'], options).status).toBe(0);
  expect(readImage(readFileSync(join(cwd, 'monitor.srec'))).entry).toBe(0x09000000);
  expect(de1(['run', 'hello'], options).stdout).toBe('Hello from the DE1!\n');
  expect(de1(['console', '--port', 'missing'], options)).toMatchObject(failure(/serialport package cannot be loaded/));
});

test("the monitor's MIF is as deep as the on-chip RAM", () => {
  const cwd = scratch();
  de1(['monitor', '-o', 'monitor.mif'], { cwd });
  expect(readFileSync(join(cwd, 'monitor.mif'), 'utf8')).toMatch(/DEPTH=2048;.*0001 : 4D314544;/s);
});

test('without udevadm, the one USB adapter is found among the devices', () => {
  const choose = (...names) => choosePort(scanDevices(scratch(Object.fromEntries(names.map((name) => [name, ''])))));
  expect(choose('null', 'tty', 'ttyS0', 'ttyUSB3')).toMatch(/ttyUSB3$/);
  expect(choose('cu.Bluetooth-Incoming-Port', 'cu.usbserial-A1', 'tty.usbserial-A1')).toMatch(/cu\.usbserial-A1$/);
  expect(() => choose('ttyS0')).toThrow(/no USB serial adapter/);
  expect(() => choose('ttyACM0', 'ttyUSB0')).toThrow(/several.*ttyACM0.*ttyUSB0.*--port/);
});
