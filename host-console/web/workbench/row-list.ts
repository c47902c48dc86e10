import type { Diagnostic } from '../../../assembler/diagnostics/diagnostic.ts';
import { baseName } from '../project/paths.ts';
import { type Child, emptyNote, h, redraw } from '../ui/dom.ts';
import { arrowKeysMoveAmong } from '../ui/roving.ts';
import type { Place } from '../worker/inspection.ts';

export type GoTo = (place: Place & { readonly column?: number }) => void;

export const placeLabel = (place?: Place): HTMLElement =>
  h('span', { class: 'place' }, place ? `${baseName(place.file)}:${place.line}` : '');

/** A list of rows, each of which does something when it is chosen. */
export class RowList<Item> {
  readonly element: HTMLElement;
  private readonly rove: () => void;

  constructor(
    look: string,
    private readonly describe: (item: Item) => Child[],
    private readonly choose: (item: Item) => void,
  ) {
    this.element = h('div', { class: `rows scrolls ${look}` });
    this.rove = arrowKeysMoveAmong(this.element, { across: 0, down: 1 });
  }

  show(items: readonly Item[], whenEmpty: string, current?: Item): void {
    const row = (item: Item, index: number): HTMLElement =>
      h(
        'button',
        {
          type: 'button',
          'data-key': index,
          'aria-current': item === current || undefined,
          on: { click: () => this.choose(item) },
        },
        ...this.describe(item),
      );
    const draw = (): Child[] => (items.length ? items.map(row) : [emptyNote(whenEmpty)]);
    if (redraw(this.element, [items, whenEmpty, current], draw)) this.rove();
  }
}

export function diagnosticList(goTo: GoTo): RowList<Diagnostic> {
  const describe = ({ severity, message, hint, location, notes }: Diagnostic): Child[] => [
    h('span', { class: `severity ${severity}` }, severity),
    h(
      'span',
      { class: 'message' },
      message,
      hint !== undefined && h('small', {}, hint),
      ...notes.map((note) => h('small', {}, note.message, ' ', placeLabel(note.location))),
    ),
    placeLabel(location),
  ];
  return new RowList('diagnostics', describe, ({ location }) => location && goTo(location));
}
