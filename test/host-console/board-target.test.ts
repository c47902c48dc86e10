import { expect, test } from 'vitest';
import { findSymbol } from '../../assembler/image/program.ts';
import { DE1 } from '../../emulator/system/de1.ts';
import { CommandInterpreter } from '../../host-console/debugger/command-interpreter.ts';
import { Debugger } from '../../host-console/debugger/debugger.ts';
import { connectBoardTarget } from '../../host-console/target/board-target.ts';
import { TOUR, TOUR_COMMANDS } from '../support/board-debugging.ts';
import { debug, withTimer } from '../support/debugger.ts';
import { build } from '../support/machine.ts';
import { seeded } from '../support/random.ts';
import { noise, simulatedBoard } from '../support/simulated-board.ts';

async function debugBoard(source, spoil = undefined) {
  const program = build(source);
  const board = simulatedBoard({ spoil });
  const target = await board.until(connectBoardTarget({ port: board.connect().port, program, system: DE1 }));
  const core = new Debugger(target, program);
  const said = [];
  const session = { board, target, core, output: '', address: (name) => findSymbol(program, name).value };
  target.onOutput = (bytes) => {
    session.output += Buffer.from(bytes).toString('latin1');
  };
  const interpreter = new CommandInterpreter(core, { say: (line) => said.push(line), warn() {}, bounds: () => ({}) });
  session.start = (line) => interpreter.execute(line);
  session.type = async (...lines) => {
    for (const line of lines) await board.until(typeof line === 'string' ? interpreter.execute(line) : line);
    return said.splice(0).join('\n');
  };
  return session;
}

/** All but bt, ba and bstatus. */
async function registersOf(target) {
  const { general, bstatus: _, ...rest } = await target.readRegisters();
  return { general: general.filter((_, n) => n !== 25 && n !== 30), ...rest };
}

test.each([
  ['a clean line', undefined],
  ['a line that spoils one byte in 800', noise(seeded(2), 800)],
])('every command leaves the registers and memory as on the emulator, over %s', async (_, spoil) => {
  const real = await debugBoard(TOUR, spoil);
  const emulated = debug(TOUR);
  const size = real.address('result') + 8;
  for (const command of TOUR_COMMANDS) {
    expect(await emulated.type(command)).not.toMatch(/error/);
    await real.type(command);
    expect(await registersOf(real.target), command).toEqual(await registersOf(emulated.target));
  }
  expect((await real.target.readRegisters()).pc).toBe(real.address('done'));
  const memory = await emulated.target.readMemory(0, size);
  expect((await real.board.until(real.target.readMemory(0, size))).subarray(4)).toEqual(memory.subarray(4));
  await real.board.until(real.target.close());
  expect(real.board.machine.readMemory(4, size - 4)).toEqual(memory.subarray(4));
});

test('a step takes no interrupt, and breakpoints in a handler and under it lose none', async () => {
  const main = 'movi r16, 0\n spin: addi r16, r16, 1\n after: br spin';
  const { type, target, address } = await debugBoard(withTimer(3000, main));
  await type('break spin', 'continue', 'step 6');
  expect(await target.readRegisters()).toMatchObject({ pc: address('spin'), status: 1, ienable: 1, ipending: 1 });
  await type('break ticked');
  const places = new Set();
  for (let round = 0; round < 6; round++) {
    await type('continue');
    const { pc, status } = await target.readRegisters();
    expect([pc, status]).toEqual(pc === address('ticked') ? [pc, 0] : [address('spin'), 1]);
    places.add(pc);
    if (round === 3) await type('delete 2');
  }
  expect(places.size).toBe(2);
});

test('what a board cannot do is refused, and debugging goes on', async () => {
  const { type, start, core, board, target, address } = await debugBoard(
    '_start: movia r8, 1500000\n 1: subi r8, r8, 1\n bne r8, zero, 1b\n end: break',
  );
  for (const command of ['reverse-step', 'watch *0x100', 'x 0x10001000']) {
    expect(await type(command)).toMatch(/a physical board cannot/);
  }
  expect(await type('set $ba = 1')).toMatch(/belong to the debugger/);
  expect(await type('set *0x09000100 = 1')).toMatch(/belongs to the monitor/);
  const running = start('continue');
  await board.pass(100);
  core.interrupt();
  expect(await type(running)).toMatch(/cannot halt a program that does not poll/);
  await type('continue');
  expect((await target.readRegisters()).pc).toBe(address('end'));
});

test('a program that uses the library prints, takes input, is halted, ends and restarts', async () => {
  const session = await debugBoard(`.include "de1.inc"
    function main
      enter
      say "one\\n"
      say "two"
    here: call console_get
      mov r4, r2
      call console_put
      leave`);
  const { type, start, core, board, target, address } = session;
  await type('break here', 'continue');
  expect(session.output).toBe('one\ntwo');
  await board.pass(6000);
  const running = start('continue');
  await board.pass(150);
  core.interrupt();
  expect(await type(running, 'backtrace')).toMatch(/console_get[\s\S]*in main/);
  await target.sendInput(Buffer.from('!'));
  expect(await type('continue')).toMatch(/halt/i);
  expect(session.output).toBe('one\ntwo!');
  await type('restart', 'continue');
  expect((await target.readRegisters()).pc).toBe(address('here'));
  expect(session.output).toBe('one\ntwo!one\ntwo');
});
