import { FitAddon } from '@xterm/addon-fit';
import { type ITheme, Terminal } from '@xterm/xterm';
import { h } from '../ui/dom.ts';
import { watchTheme } from '../ui/preferences.ts';

function palette(red: string, green: string, yellow: string, blue: string, magenta: string, cyan: string): ITheme {
  return { red, green, yellow, blue, magenta, cyan };
}

const LIGHT: ITheme = {
  background: '#ffffff',
  foreground: '#1d2530',
  cursor: '#1d2530',
  selectionBackground: '#c9defa',
  ...palette('#c92a2a', '#17803d', '#915b00', '#1763c6', '#8236b8', '#0b6fa4'),
};
const DARK: ITheme = {
  background: '#151a22',
  foreground: '#dbe2ec',
  cursor: '#dbe2ec',
  selectionBackground: '#2b4468',
  ...palette('#ff8178', '#55d187', '#f2bd55', '#6aaeff', '#cfa5f7', '#6cc7f0'),
};
const SCROLLBACK_LINES = 5000;
const SCROLLBAR_WIDTH = 14;
const LARGEST_FONT = 16;
const RESET = '\x1bc';

/** A terminal for a board's console. */
export class ConsoleView {
  readonly element: HTMLElement;
  /** Gets what is typed, as a terminal attached with `de1 run` would send it. */
  onInput?: (bytes: Uint8Array) => void;
  /** Shows what is typed, for a program that does not. */
  echoes = false;
  private readonly terminal: Terminal;

  /** With `columns`, the font's size follows the width so that so many fit. */
  constructor(label: string, { readOnly = false, columns = 0 } = {}) {
    const screen = h('div', { class: 'console-screen' });
    this.element = h('div', { class: 'console', role: 'group', 'aria-label': label }, screen);
    const terminal = new Terminal({
      convertEol: true,
      disableStdin: readOnly,
      cursorInactiveStyle: readOnly ? 'none' : 'outline',
      scrollback: SCROLLBACK_LINES,
      fontFamily: getComputedStyle(document.documentElement).getPropertyValue('--mono'),
      fontSize: 13,
      lineHeight: 1.1,
      drawBoldTextInBrightColors: false,
      minimumContrastRatio: 4.5,
      // A program's output is text: a link in it leads nowhere.
      linkHandler: { activate: () => {} },
    });
    this.terminal = terminal;
    watchTheme((dark) => {
      terminal.options.theme = dark ? DARK : LIGHT;
    });
    terminal.attachCustomKeyEventHandler((event) => !this.belongsToPage(event));
    terminal.onData((typed) => {
      const text = typed.replaceAll('\r', '\n').replaceAll('\x7f', '\b');
      if (this.echoes) terminal.write(text.replaceAll('\b', '\b \b'));
      this.onInput?.(new TextEncoder().encode(text));
    });

    const fit = new FitAddon();
    terminal.loadAddon(fit);
    new ResizeObserver(() => {
      if (!screen.clientHeight) return;
      // It measures its font on opening, so it must be on view by then.
      if (!terminal.element) terminal.open(screen);
      // A character is about 0.6 of the font's size wide.
      const fitting = Math.floor((2 * (screen.clientWidth - SCROLLBAR_WIDTH)) / columns / 0.62) / 2;
      if (columns) terminal.options.fontSize = Math.min(LARGEST_FONT, fitting);
      fit.fit();
    }).observe(screen);
  }

  /** Resolves once the terminal has taken it in. */
  async write(output: Uint8Array | string): Promise<void> {
    if (output.length) await new Promise<void>((resolve) => this.terminal.write(output, resolve));
  }

  clear(): void {
    this.terminal.write(RESET);
  }

  focus(): void {
    this.terminal.focus();
  }

  /** Tab, the function keys, the page's shortcuts, copy and paste. */
  private belongsToPage({ key, ctrlKey, altKey }: KeyboardEvent): boolean {
    if (key === 'Tab' || /^F\d+$/.test(key) || (altKey && /^\d$/.test(key))) return true;
    return ctrlKey && (key === 'v' || key === 'Enter' || (key === 'c' && this.terminal.hasSelection()));
  }
}
