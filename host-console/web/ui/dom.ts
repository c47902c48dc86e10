// Builds the page from nodes. No string is ever parsed as markup, so users' text stays text.

export type Child = Node | string | false | undefined;
type Listeners = { readonly [Type in keyof HTMLElementEventMap]?: (event: HTMLElementEventMap[Type]) => unknown };
type Attributes = { readonly on?: Listeners } & {
  readonly [name: string]: string | number | boolean | undefined | Listeners;
};

const present = (children: readonly Child[]): (Node | string)[] =>
  children.filter((child) => child !== false && child !== undefined);

function fill<Made extends Element>(element: Made, { on = {}, ...attributes }: Attributes, children: Child[]): Made {
  for (const [name, value] of Object.entries(attributes)) {
    const isFlag = typeof value === 'boolean' && !name.startsWith('aria-');
    if (isFlag) element.toggleAttribute(name, value);
    else if (value !== undefined) element.setAttribute(name, String(value));
  }
  for (const [type, listener] of Object.entries(on)) element.addEventListener(type, listener as EventListener);
  element.append(...present(children));
  return element;
}

export const h = <Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] => fill(document.createElement(tag), attributes, children);

export const svg = (tag: keyof SVGElementTagNameMap, attributes: Attributes = {}, ...children: Child[]): SVGElement =>
  fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);

/** Leaves equal text alone, so that a selection in it survives. */
export function setText(element: Element, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

const drawnFrom = new WeakMap<Element, string>();

/** Redraws an element's children if `data` has changed. Focus returns to the child with the same `data-key`. */
export function redraw(element: Element, data: unknown, children: () => readonly Child[]): boolean {
  const signature = JSON.stringify(data) ?? '';
  if (drawnFrom.get(element) === signature) return false;
  drawnFrom.set(element, signature);
  const focused = element.contains(document.activeElement) && document.activeElement?.getAttribute('data-key');
  element.replaceChildren(...present(children()));
  if (focused)
    element.querySelector<HTMLElement>(`[data-key="${CSS.escape(focused)}"]`)?.focus({ preventScroll: true });
  return true;
}

export const emptyNote = (text: string): HTMLElement => h('p', { class: 'empty' }, text);

export function download(name: string, content: Uint8Array | string): void {
  const href = URL.createObjectURL(new Blob([content as BlobPart], { type: 'application/octet-stream' }));
  h('a', { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export const grouped = (count: number): string => count.toLocaleString('en-US');
export const hexDigits = (value: number): string => (value >>> 0).toString(16).padStart(8, '0');
