import { bareProgram } from '../../assembler/image/program.ts';
import { flash } from '../../host-console/link/flasher.ts';
import { seeded } from './random.ts';
import { noise, simulatedBoard } from './simulated-board.ts';

const BRANCH_TO_ITSELF = [0x06, 0xff, 0x3f, 0x00];

/** Random bytes at address 0, after an instruction that halts. */
export function randomImage(seed, size) {
  const random = seeded(seed);
  const bytes = Uint8Array.from({ length: size }, () => random.below(256));
  bytes.set(BRANCH_TO_ITSELF);
  return bareProgram([{ address: 0, bytes }]);
}

export const holds = ({ machine }, { segments }) =>
  segments.every(({ address, bytes }) => Buffer.from(machine.readMemory(address, bytes.length)).equals(bytes));

/** One flash with 16 ms of adapter latency, and one byte in 5,000 spoilt each way. */
export async function flashOverBadLine(system, seed, size = 5000) {
  const image = randomImage(seed, size);
  const spoil = noise(seeded(seed + 1000), 5000);
  let faults = 0;
  const board = simulatedBoard({ system, latencyMs: 16 });
  board.spoil = (bytes) => {
    const spoilt = spoil(bytes);
    if (!Buffer.from(spoilt).equals(bytes)) faults++;
    return spoilt;
  };
  await board.until(flash(board.connect().loader, image, { system }));
  await board.pass(5);
  return { exact: holds(board, image) && board.stop.reason === 'halt' && board.machine.pc === 0, faults };
}
