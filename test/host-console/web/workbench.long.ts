// The page in real browsers, served by de1 web. The suites in browser/ run from here, so that they share one build.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { de1, ROOT } from '../../support/cli.ts';
import { launchFirefox } from '../../support/firefox.ts';
import { needs } from '../../support/tools.ts';
import { address, cable, complaints, downloaded, eventually, inBrowser, visit } from './browser/harness.ts';
import './browser/editor.ts';
import './browser/saved-work.ts';
import './browser/sharing.ts';
import './browser/debugger.ts';
import './browser/battleship.ts';

describe('de1 web', () => {
  const statusOf = async (path, method = 'GET') => {
    const { hostname, port } = new URL(address);
    const [response] = await once(request({ hostname, port, path, method }).end(), 'response');
    response.resume();
    return response.statusCode;
  };

  test("serves the page's own files and nothing else", async () => {
    expect(address).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/$/);
    for (const path of ['/', '/?seed=1', '/index.html', '/licenses.txt']) expect(await statusOf(path)).toBe(200);
    const others = [
      '/assets',
      '/../../package.json',
      '/%2e%2e/%2e%2e/package.json',
      '/..\\..\\package.json',
      '/%',
      '/%00',
    ];
    for (const path of others) expect(await statusOf(path), path).toBe(404);
    expect(await statusOf('/', 'PUT')).toBe(405);
  });

  test('says what to do about a port that is in use', () => {
    const { status, stderr } = de1(['web', '--no-open', '--http-port', new URL(address).port]);
    expect(stderr).toMatch(/is in use.*--http-port/);
    expect(status).toBe(1);
  });
});

inBrowser('flashes an emulated board through a stand-in for Web Serial, and talks to it', async (user, page) => {
  await user.openExample('guess');
  await user.tab('Real board');
  const running = cable.plugInto(await downloaded(page, () => user.press('monitor.elf')));
  onTestFinished(() => cable.unplug());
  await user.press('Choose a port');
  for (const _ of ['from the monitor', 'from the running program']) {
    // The last connection stays up, and in the status line, while the program is built.
    const hungUp = page.waitForFunction(() => !document.body.textContent.includes('Connected at'));
    await user.press('Flash and run');
    await hungUp;
    await user.sees('.status', /Connected|Check/);
    expect(await user.status()).toBe('Flashed, verified and started. Connected at 115200 baud, 8O2');
    await cable.spoilStream();
    await eventually(() => user.consoleText()).toBe('Press a key to begin.');
    await page.keyboard.press('Enter');
    await user.sees('.console', 'Guess my number');
    await page.keyboard.type('50\n');
    await user.sees('.console', /50 is too|it is 50/);
  }
  await cable.unplug();
  await running;
  await user.sees('.status', 'The port has gone');
});

test('works from a sub-path of a plain static server', async (context) => {
  needs(context, 'chromium');
  const types = { html: 'text/html', js: 'text/javascript', css: 'text/css', svg: 'image/svg+xml' };
  const plain = createServer(({ url }, response) => {
    const file = url.replace('/course/lab/', '') || 'index.html';
    response.setHeader('content-type', types[file.split('.').at(-1)]);
    response.end(readFileSync(join(ROOT, 'dist/web', file)));
  });
  await once(plain.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => plain.close());
  const user = await visit(`http://127.0.0.1:${plain.address().port}/course/lab/`);
  await user.press('Run');
  await user.sees('.console', 'Hello from the DE1!');
  await user.page.context().close();
  expect(complaints).toEqual([]);
});

test('opens, builds, runs, steps and saves in Firefox', async (context) => {
  needs(context, 'firefox-esr');
  const firefox = await launchFirefox();
  onTestFinished(() => firefox.close());
  const sees = (selector, text) => eventually(() => firefox.text(selector)).toContain(text);
  await firefox.goto(address);
  await sees('.status', 'Ready');
  await firefox.click('.button.run');
  await sees('.console', 'Hello from the DE1!');

  const [control, enter] = ['\ue009', '\ue007'];
  await firefox.click('.cm-content');
  for (const keys of [`${control}a`, `movi r2, 42${enter}break${enter}`]) await firefox.type('.cm-content', keys);
  await sees('.status', 'The sources have changed');
  await firefox.click('.button[title$="(F11)"]');
  await sees('.registers [data-key=r2]', '0000002a');
  await sees('.cm-line.current-line', 'break');
  await firefox.goto(address);
  await sees('.cm-content', 'movi r2, 42');
});
