// What the debugger shows beside the text: breakpoints, the next line to run, and cycles by line.
import { type EditorState, type Extension, RangeSet, StateEffect, StateField, type Text } from '@codemirror/state';
import { Decoration, EditorView, GutterMarker, gutter, lineNumbers } from '@codemirror/view';
import { grouped, h } from '../ui/dom.ts';

class BreakpointMarker extends GutterMarker {
  override toDOM(): Node {
    return h('span', { class: 'breakpoint' });
  }
}
const BREAKPOINT = new BreakpointMarker();

class CyclesMarker extends GutterMarker {
  constructor(
    private readonly cycles: number,
    private readonly share: number,
  ) {
    super();
  }

  override eq(other: CyclesMarker): boolean {
    return other.cycles === this.cycles && other.share === this.share;
  }

  override toDOM(): Node {
    const element = h('span', { class: 'line-cycles', title: 'Cycles spent on this line' }, grouped(this.cycles));
    element.style.setProperty('--share', String(this.share));
    return element;
  }
}

const hasLine = (doc: Text, line: number): boolean => Number.isInteger(line) && line >= 1 && line <= doc.lines;

export const setBreakpoints = StateEffect.define<readonly number[]>();
export const setCurrentLine = StateEffect.define<number | undefined>();
export const setLineCycles = StateEffect.define<ReadonlyMap<number, number>>();

/** A position in each line that has a breakpoint. They move with the text. */
const breakpoints = StateField.define<readonly number[]>({
  create: () => [],
  update(positions, { effects, changes, newDoc }) {
    const lines = effects.find((effect) => effect.is(setBreakpoints))?.value;
    if (lines) return lines.filter((line) => hasLine(newDoc, line)).map((line) => newDoc.line(line).from);
    return changes.empty ? positions : positions.map((position) => newDoc.lineAt(changes.mapPos(position, 1)).from);
  },
});

export function breakpointLines(state: EditorState): number[] {
  const lines = state.field(breakpoints).map((position) => state.doc.lineAt(position).number);
  return [...new Set(lines)].sort((a, b) => a - b);
}

export function toggleBreakpoint(view: EditorView, position: number): boolean {
  const line = view.state.doc.lineAt(position).number;
  const lines = breakpointLines(view.state);
  view.dispatch({
    effects: setBreakpoints.of(lines.includes(line) ? lines.filter((n) => n !== line) : [...lines, line]),
  });
  return true;
}

const currentLine = StateField.define({
  create: () => Decoration.none,
  update(marks, { effects, docChanged, newDoc }) {
    const effect = effects.find((candidate) => candidate.is(setCurrentLine));
    if (!effect) return docChanged ? Decoration.none : marks;
    if (effect.value === undefined || !hasLine(newDoc, effect.value)) return Decoration.none;
    return Decoration.set(Decoration.line({ class: 'current-line' }).range(newDoc.line(effect.value).from));
  },
  provide: (field) => EditorView.decorations.from(field),
});

const lineCycles = StateField.define<RangeSet<GutterMarker>>({
  create: () => RangeSet.empty,
  update(marks, { effects, changes, newDoc }) {
    const cycles = effects.find((effect) => effect.is(setLineCycles))?.value;
    if (!cycles) return marks.map(changes);
    const rows = [...cycles].filter(([line]) => hasLine(newDoc, line));
    const most = rows.reduce((largest, [, count]) => Math.max(largest, count), 1);
    return RangeSet.of(
      rows.map(([line, count]) => new CyclesMarker(count, count / most).range(newDoc.line(line).from)),
      true,
    );
  },
});

const domEventHandlers = {
  mousedown: (view: EditorView, { from }: { from: number }): boolean => toggleBreakpoint(view, from),
};

export const margins: Extension = [
  breakpoints,
  currentLine,
  lineCycles,
  gutter({
    class: 'breakpoint-gutter',
    renderEmptyElements: true,
    markers: ({ state }) =>
      RangeSet.of(breakpointLines(state).map((line) => BREAKPOINT.range(state.doc.line(line).from))),
    domEventHandlers,
  }),
  lineNumbers({ domEventHandlers }),
  gutter({ class: 'cycles-gutter', markers: ({ state }) => state.field(lineCycles) }),
];
