import { spawn, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const DE1 = join(ROOT, 'dist/host-console/cli/main.js');

/** A folder with these files, which is removed after the test. Its name has a space on purpose. */
export function scratch(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'de1 test '));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

/** Runs de1 to its end. */
export function de1(args, options = {}) {
  const settings = { encoding: 'utf8', timeout: 100_000, maxBuffer: 64 << 20, ...options };
  return spawnSync(process.execPath, [DE1, ...args], settings);
}

/** Starts de1, for a test that talks to it. */
export function startDe1(args, options = {}) {
  const child = spawn(process.execPath, [DE1, ...args], options);
  onTestFinished(() => child.kill('SIGKILL'));
  const seen = { stdout: '', stderr: '' };
  let unread = '';
  let wake = () => {};
  let ended = false;
  child.stdout.on('data', (data) => {
    seen.stdout += data;
    unread += data;
    wake();
  });
  child.stderr.on('data', (data) => {
    seen.stderr += data;
  });
  child.stdin.on('error', () => {});
  const status = new Promise((resolve) =>
    child.on('close', (code) => {
      ended = true;
      wake();
      resolve(code);
    }),
  );

  /** The output since the last call, once it matches or the process has ended. */
  async function readUntil(pattern) {
    while (!pattern.test(unread) && !ended) {
      await new Promise((resolve) => {
        wake = resolve;
      });
    }
    const text = unread;
    unread = '';
    return text;
  }
  return { child, seen, status, readUntil, type: (line) => child.stdin.write(`${line}\n`) };
}

/** Runs de1 to its end without blocking, so that the test's other processes are still served. */
export async function finish(args, input = '', options = {}) {
  const { child, seen, status } = startDe1(args, options);
  child.stdin.end(input);
  return { status: await status, ...seen };
}
