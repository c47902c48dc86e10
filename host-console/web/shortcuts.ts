import { showDialog } from './ui/dialogs.ts';
import { h } from './ui/dom.ts';

export interface Shortcut {
  /** Such as `Shift+F5`. Ctrl also stands for a Mac's Command key. */
  readonly keys: readonly string[];
  readonly help: string;
  /** Absent where a part of the page handles the keys itself. */
  readonly act?: () => unknown;
}

function nameOf({ code, key, ctrlKey, metaKey, altKey, shiftKey }: KeyboardEvent): string {
  const base = /^Digit(\d)$/.exec(code)?.[1] ?? (key.length === 1 ? key.toUpperCase() : key);
  return [(ctrlKey || metaKey) && 'Ctrl', altKey && 'Alt', shiftKey && 'Shift', base].filter(Boolean).join('+');
}

export function listenFor(shortcuts: readonly Shortcut[], applies: () => boolean): void {
  addEventListener('keydown', (event) => {
    // On a Mac, Option and a digit type a character, such as # or [.
    const typesCharacter = event.altKey && /^[!-/:-~]$/.test(event.key) && /Mac/.test(navigator.platform);
    if (!event.key || typesCharacter || !applies() || document.querySelector('dialog')) return;
    const act = shortcuts.find(({ keys }) => keys.includes(nameOf(event)))?.act;
    if (!act) return;
    event.preventDefault();
    act();
  });
}

export function showShortcuts(shortcuts: readonly Shortcut[]): void {
  const rows = shortcuts.map(({ keys, help }) =>
    h('div', {}, h('dt', {}, help), h('dd', {}, ...keys.map((name) => h('kbd', {}, name)))),
  );
  showDialog('Keyboard', h('dl', { class: 'shortcuts' }, ...rows));
}
