import { execFileSync, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { DE1, scratch } from './cli.ts';
import { needs } from './tools.ts';

/** A shell in a real terminal of 80 by 24, in which `de1` is the built command. */
export function openTerminal(context, files = {}) {
  needs(context, 'tmux');
  const folder = scratch(files);
  const socket = ['-u', '-f', '/dev/null', '-S', join(folder, 'tmux')];
  const tmux = (...args) => execFileSync('tmux', [...socket, ...args], { encoding: 'utf8' });
  tmux('new-session', '-d', '-x', '80', '-y', '24', '-c', folder, 'env -u NO_COLOR PS1="$ " bash --norc');
  onTestFinished(() => spawnSync('tmux', [...socket, 'kill-server']));
  const screen = (...flags) => tmux('capture-pane', '-p', ...flags);
  const keys = (...names) => tmux('send-keys', ...names);
  const type = (line) => keys('-l', `${line}\r`);
  type(`de1() { '${process.execPath}' '${DE1}' "$@"; }; clear`);
  return {
    folder,
    tmux,
    keys,
    type,
    screen,
    shows: (pattern) => expect.poll(() => screen(), { timeout: 30_000 }).toMatch(pattern),
  };
}
