import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { de1, scratch, startDe1 } from './cli.ts';

/** Two ptys joined like a cable. The test needs socat. */
export async function ptyPair() {
  const folder = scratch();
  const socat = spawn('socat', ['pty,raw,echo=0,link=host', 'pty,raw,echo=0,link=board'], { cwd: folder });
  const unplug = () => socat.kill('SIGKILL');
  onTestFinished(unplug);
  const [host, board] = ['host', 'board'].map((name) => join(folder, name));
  await vi.waitUntil(() => existsSync(host) && existsSync(board), { timeout: 30_000 });
  return { host, board, folder, unplug };
}

/** Runs files on an emulated board at the far end of `port`, and resolves once it has opened its end. */
export async function boardOnPty(files, args = []) {
  const { host, board, folder, unplug } = await ptyPair();
  const run = startDe1(['run', ...files, '--serial', board, ...args]);
  await vi.waitUntil(() => run.seen.stderr.includes('RS-232 port is on') || run.child.exitCode !== null, {
    timeout: 60_000,
  });
  if (run.child.exitCode !== null) throw new Error(run.seen.stderr);
  return { port: host, run, folder, unplug };
}

/** The same with the real monitor. `args` are system options, such as `--uart avalon`. */
export function standIn(args = []) {
  const monitor = join(scratch(), 'monitor.elf');
  const { status, stderr } = de1(['monitor', '-o', monitor, ...args]);
  if (status !== 0) throw new Error(stderr);
  return boardOnPty([monitor], args);
}
