import { h, setText } from './dom.ts';

let panelCount = 0;

/** A row of tabs with a panel for each. The arrow keys move along the row. */
export class Tabs<Name extends string> {
  readonly list: HTMLElement;
  readonly panels = h('div', { class: 'tab-panels' });
  current: Name;
  onChange?: (name: Name) => void;
  private readonly parts = new Map<Name, { tab: HTMLElement; badge: HTMLElement; panel: HTMLElement }>();

  constructor(label: string, contents: Readonly<Record<Name, HTMLElement>>) {
    const on = { keydown: (event: KeyboardEvent): void => this.move(event) };
    this.list = h('div', { class: 'tabs', role: 'tablist', 'aria-label': label, on });
    const names = Object.keys(contents) as Name[];
    for (const name of names) {
      const id = `panel-${panelCount++}`;
      const badge = h('span', { class: 'badge' });
      const click = (): void => this.show(name);
      const tab = h('button', { type: 'button', role: 'tab', 'aria-controls': id, on: { click } }, name, badge);
      const panel = h('div', { id, role: 'tabpanel', 'aria-label': name }, contents[name]);
      this.parts.set(name, { tab, badge, panel });
      this.list.append(tab);
      this.panels.append(panel);
    }
    this.current = names[0];
    this.show(this.current);
  }

  show(chosen: Name): void {
    this.current = chosen;
    for (const [name, { tab, panel }] of this.parts) {
      tab.setAttribute('aria-selected', String(name === chosen));
      tab.tabIndex = name === chosen ? 0 : -1;
      panel.hidden = name !== chosen;
    }
    this.onChange?.(chosen);
  }

  focus(): void {
    this.parts.get(this.current)?.tab.focus();
  }

  setCount(name: Name, count: number): void {
    const badge = this.parts.get(name)?.badge;
    if (badge) setText(badge, count ? String(count) : '');
  }

  /** Takes a tab out of the row, or puts it back. The first must stay. */
  offer(name: Name, offered: boolean): void {
    this.parts.get(name)?.tab.toggleAttribute('hidden', !offered);
    if (!offered && this.current === name) this.show([...this.parts.keys()][0]);
  }

  private move({ key }: KeyboardEvent): void {
    if (key !== 'ArrowLeft' && key !== 'ArrowRight') return;
    const names = [...this.parts].filter(([, { tab }]) => !tab.hidden).map(([name]) => name);
    const next = names.indexOf(this.current) + (key === 'ArrowLeft' ? -1 : 1);
    this.show(names.at(next % names.length) as Name);
    this.focus();
  }
}
