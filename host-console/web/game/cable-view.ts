import { checkbox } from '../ui/controls.ts';
import { h } from '../ui/dom.ts';
import type { Traffic } from '../worker/game-service.ts';

const MOST_ROWS = 200;

function row({ from, seconds, kind, name, sequence, bytes, lost }: Traffic): HTMLElement {
  const what = `${name ?? kind} #${sequence}${kind === 'repeat' ? ' again' : ''}${lost ? ', lost' : ''}`;
  return h(
    'li',
    { class: `${kind} from-${from + 1}${lost ? ' lost' : ''}` },
    h('strong', {}, from ? `← ${what}` : `${what} →`),
    bytes.length > 0 && h('code', {}, bytes.map((byte) => byte.toString(16).padStart(2, '0')).join(' ')),
    h('time', {}, `${seconds.toFixed(3)} s`),
  );
}

/** The frames on the cable between two boards. */
export class CableView {
  readonly element: HTMLElement;
  private readonly list = h('ol', { tabindex: 0, 'aria-label': 'Frames' });
  private readonly plug: HTMLElement;
  private showsAll = false;

  constructor(setPlugged: (plugged: boolean) => unknown) {
    this.plug = checkbox('Plugged in', true, setPlugged);
    const all = checkbox('Every frame', false, (checked) => {
      this.showsAll = checked;
    });
    const heading = h('header', {}, h('h2', {}, 'RS-232 cable'), this.plug, all);
    this.element = h('section', { class: 'cable card', 'aria-label': 'Cable' }, heading, this.list);
  }

  clear(): void {
    this.list.replaceChildren();
    for (const input of this.plug.querySelectorAll('input')) input.checked = true;
  }

  add(traffic: readonly Traffic[]): void {
    const { list } = this;
    const shown = traffic.filter(({ kind, lost }) => this.showsAll || lost || kind === 'message');
    if (!shown.length) return;
    const following = list.scrollHeight - list.scrollTop - list.clientHeight < 30;
    list.append(...shown.map(row));
    while (list.children.length > MOST_ROWS) list.firstChild?.remove();
    if (following) list.scrollTop = list.scrollHeight;
  }
}
