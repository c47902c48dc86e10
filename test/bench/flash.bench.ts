// How fast a flash is, in board time, with true bit timing: from the first request to the start of the program.
import { DE1 } from '../../emulator/system/de1.ts';
import { withSerialPort } from '../../emulator/system/serial-port.ts';
import { flash } from '../../host-console/link/flasher.ts';
import { holds, randomImage } from '../support/flashing.ts';
import { toolchain } from '../support/machine.ts';
import { simulatedBoard } from '../support/simulated-board.ts';
import { check, round } from './measure.ts';

const LATENCY_MS = 16;

const rows = {};
for (const [uart, system] of Object.entries({ stock: DE1, avalon: withSerialPort(DE1, 'avalon') })) {
  const images = { battleship: toolchain.buildBundled('battleship', { system }), '64 KiB': randomImage(1, 64 << 10) };
  for (const [name, image] of Object.entries(images)) {
    const board = simulatedBoard({ system, latencyMs: LATENCY_MS });
    const { loader, port } = board.connect();
    await board.until(flash(loader, image, { system, start: false }));
    check(holds(board, image), `${name} did not arrive`);
    await board.until(loader.start(image.entry));
    const bytes = image.segments.reduce((sum, segment) => sum + segment.bytes.length, 0);
    const ms = board.clock.now();
    rows[`${uart}, ${name}`] = {
      bytes,
      'board time, s': round(ms / 1000),
      'bytes a second': Math.round((1000 * bytes) / ms),
      '% of the line': round((100 * port.wireTime(bytes)) / ms, 1),
    };
  }
}
console.table(rows);
