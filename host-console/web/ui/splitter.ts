import { h } from './dom.ts';

const KEY_PIXELS = 24;

/** A handle that resizes the pane after it, by dragging or with the arrow keys. The pane's style sets the limits. */
export function splitter(label: string, pane: HTMLElement, dimension: 'width' | 'height'): HTMLElement {
  const across = dimension === 'width';
  const moves: Partial<Record<string, number>> = across
    ? { ArrowLeft: 1, ArrowRight: -1 }
    : { ArrowUp: 1, ArrowDown: -1 };
  const resize = (pixels: number): void => {
    pane.style[dimension] = `${Math.max(0, pixels)}px`;
  };
  const handle: HTMLElement = h('div', {
    class: 'splitter',
    role: 'separator',
    tabindex: 0,
    'aria-label': label,
    'aria-orientation': across ? 'vertical' : 'horizontal',
    on: {
      pointerdown(event) {
        event.preventDefault();
        handle.setPointerCapture(event.pointerId);
      },
      pointermove({ pointerId, clientX, clientY }) {
        const { right, bottom } = pane.getBoundingClientRect();
        if (handle.hasPointerCapture(pointerId)) resize(across ? right - clientX : bottom - clientY);
      },
      keydown({ key }) {
        const move = moves[key];
        if (move) resize(pane.getBoundingClientRect()[dimension] + move * KEY_PIXELS);
      },
    },
  });
  return handle;
}
