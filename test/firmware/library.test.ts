import { crc32 } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { boot, toolchain } from '../support/machine.ts';
import { range } from '../support/random.ts';

const BUFFER = 0x08000000;
const SEEDED = { seed: 1, numRuns: 300 };
const word = fc.integer({ min: 0, max: 2 ** 32 - 1 });
const library = () =>
  boot(`.include "de1.inc"
    function main
    .word math_divide, crc32, console_printf, random_below, parse_number, timer_sleep, display_number`);

test('multiplication and division', () => {
  const { call } = library();
  fc.assert(
    fc.property(word, fc.oneof(word, fc.nat(300)), (a, b) => {
      expect(call('math_multiply', a, b)[0]).toBe(Math.imul(a, b) >>> 0);
      expect(call('math_divide', a, b)).toEqual(b ? [Math.floor(a / b), a % b] : [0, a]);
    }),
    SEEDED,
  );
});

test("crc32 agrees with zlib's", () => {
  const { machine, call } = library();
  fc.assert(
    fc.property(fc.uint8Array(), word, (bytes, earlier) => {
      machine.writeMemory(BUFFER, bytes);
      expect(call('crc32', earlier, BUFFER, bytes.length)[0]).toBe(
        crc32(Buffer.from([...bytes, 0]).subarray(0, -1), earlier),
      );
    }),
    SEEDED,
  );
});

test('console_printf', () => {
  const { machine, call, takeOutput } = library();
  machine.writeMemory(BUFFER, Buffer.from('%d %u %x 100%%\0'));
  fc.assert(
    fc.property(word, (value) => {
      call('console_printf', BUFFER, value, value, value);
      expect(takeOutput()).toBe(`${value | 0} ${value} ${value.toString(16)} 100%`);
    }),
    SEEDED,
  );
});

test('parse_number takes exactly the numbers that fit 32 bits', () => {
  const { machine, call, address } = library();
  const near = fc.bigInt({ min: 2n ** 32n - 20n, max: 2n ** 32n + 20n });
  fc.assert(
    fc.property(fc.oneof(near, fc.bigInt({ min: 0n, max: 2n ** 36n })), (number) => {
      machine.writeMemory(BUFFER, Buffer.from(` ${number}\0`));
      machine.pokeWord(address('parse_cursor'), BUFFER);
      const [value, valid] = call('parse_number');
      expect(valid ? BigInt(value) : 'too big').toBe(number < 2n ** 32n ? number : 'too big');
    }),
    SEEDED,
  );
});

test('random_below is even over its range', () => {
  const { call } = library();
  call('random_seed', 1, 0);
  const counts = new Array(6).fill(0);
  for (const _ of range(6000)) counts[call('random_below', 6)[0]]++;
  expect(counts).toHaveLength(6);
  for (const count of counts) expect(Math.abs(count - 1000)).toBeLessThan(120);
});

test('timer_sleep takes its ticks', () => {
  const { machine, call } = library();
  call('timer_sleep', 5);
  expect(machine.cycle / 50_000).toBeCloseTo(250, 0);
});

test('the examples do what they say', () => {
  const hello = boot(toolchain.buildBundled('hello'));
  expect([hello.run().reason, hello.takeOutput()]).toEqual(['halt', 'Hello from the DE1!\n']);

  const { machine, run } = boot(toolchain.buildBundled('switches'));
  machine.panel.setSwitches(517);
  machine.panel.setKeys(0b0100);
  run(100_000);
  expect(machine.panel.view()).toMatchObject({
    redLeds: { value: 517 },
    greenLeds: { value: 4 },
    digits: [7, 6, 0x6d, 0],
  });

  const counter = boot(toolchain.buildBundled('timer-interrupt'));
  counter.run(51_000_000);
  expect(counter.machine.panel.view().redLeds.value).toBe(4);

  const guess = boot(toolchain.buildBundled('guess'));
  guess.machine.console.send(Buffer.from(` ${range(100, 1).join('\n')}\n`));
  expect(guess.run().reason).toBe('halt');
  expect(guess.takeOutput()).toMatch(/^Yes, it is \d+\.$/m);
});
