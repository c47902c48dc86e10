import { autocompletion } from '@codemirror/autocomplete';
import { defaultKeymap, history, historyKeymap, indentLess, indentMore } from '@codemirror/commands';
import { indentUnit } from '@codemirror/language';
import { type Diagnostic as Mark, setDiagnostics } from '@codemirror/lint';
import { searchKeymap } from '@codemirror/search';
import { countColumn, EditorState, type Text } from '@codemirror/state';
import { drawSelection, EditorView, highlightActiveLineGutter, keymap, type ViewUpdate } from '@codemirror/view';
import type { Diagnostic } from '../../../assembler/diagnostics/diagnostic.ts';
import { type ProjectFile, textOf } from '../project/project.ts';
import { grouped, h, redraw } from '../ui/dom.ts';
import { describeInstruction, instructionHover, instructionIn } from './instruction-help.ts';
import { niosLanguage } from './language.ts';
import {
  breakpointLines,
  margins,
  setBreakpoints,
  setCurrentLine,
  setLineCycles,
  toggleBreakpoint,
} from './margins.ts';

const TAB_WIDTH = 8;
const IMAGE_NOTE = 'To step through the sources of an ELF file,\ndrop them on the list of files.';
const NOT_ASSEMBLY = /\.(c|cc|cpp|h|sopcinfo|srec|hex|mif|txt|md)$/i;

function tabToNextStop(view: EditorView): boolean {
  const { state } = view;
  const { empty, head } = state.selection.main;
  if (state.readOnly) return false;
  if (!empty) return indentMore(view);
  const column = countColumn(state.sliceDoc(state.doc.lineAt(head).from, head), TAB_WIDTH);
  view.dispatch(state.replaceSelection(' '.repeat(TAB_WIDTH - (column % TAB_WIDTH))), { userEvent: 'input' });
  return true;
}

function positionOf(doc: Text, line: number, column = 1): number {
  const { from, to } = doc.line(Math.max(1, Math.min(line, doc.lines)));
  return Math.min(from + column - 1, to);
}

/** Edits one file at a time, in place. Each file keeps its own cursor and undo history. */
export class Editor {
  readonly element: HTMLElement;
  file?: ProjectFile;
  onEdit?: () => void;
  onBreakpoints?: () => void;
  private readonly view = new EditorView();
  private readonly states = new WeakMap<ProjectFile, EditorState>();
  private readonly title = h('div', { class: 'editor-title' });
  private readonly help = h('div', { class: 'editor-help' });

  constructor() {
    this.element = h('section', { class: 'editor', 'aria-label': 'Editor' }, this.title, this.view.dom, this.help);
  }

  open(file: ProjectFile, readOnly: boolean): void {
    if (file === this.file) return;
    if (this.file) this.states.set(this.file, this.view.state);
    this.file = file;
    const known = this.states.get(file);
    this.view.setState(known ?? this.createState(file, readOnly));
    const centre = EditorView.scrollIntoView(this.view.state.selection.main.head, { y: 'center' });
    this.view.dispatch({ effects: [setBreakpoints.of(file.breakpoints), centre] });
    const note = this.view.state.readOnly ? 'read-only' : '';
    this.title.replaceChildren(h('strong', {}, file.name), h('span', { class: 'muted' }, note));
  }

  focus(): void {
    this.view.focus();
  }

  /** Puts the cursor at a place, and scrolls there. */
  goTo(line: number, column?: number): void {
    const anchor = positionOf(this.view.state.doc, line, column);
    this.view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { yMargin: 60 }) });
  }

  toggleBreakpoint(): void {
    toggleBreakpoint(this.view, this.view.state.selection.main.head);
  }

  /** Shows the file's breakpoints again, after a change from outside. */
  refreshBreakpoints(): void {
    this.view.dispatch({ effects: setBreakpoints.of(this.file?.breakpoints ?? []) });
  }

  showRun(currentLine: number | undefined, cycles: ReadonlyMap<number, number>): void {
    this.view.dispatch({ effects: [setCurrentLine.of(currentLine), setLineCycles.of(cycles)] });
  }

  showDiagnostics(diagnostics: readonly Diagnostic[]): void {
    const { state } = this.view;
    const marks = diagnostics.flatMap(({ severity, message, hint, location, notes }): Mark[] => {
      // An error inside a macro or an include is also shown where that was used.
      const place = [location, ...notes.map((note) => note.location)].find((at) => at?.file === this.file?.name);
      if (!place) return [];
      const from = positionOf(state.doc, place.line, place.column);
      const to = positionOf(state.doc, place.line, place.column + place.length);
      return [{ from, to, severity, message: hint ? `${message}\n${hint}` : message }];
    });
    this.view.dispatch(setDiagnostics(state, marks));
  }

  private createState(file: ProjectFile, readOnly: boolean): EditorState {
    const text = textOf(file);
    return EditorState.create({
      doc: text ?? `${grouped(file.content.length)} bytes that are not text.\n\n${IMAGE_NOTE}`,
      extensions: [
        EditorState.readOnly.of(readOnly || text === undefined),
        EditorState.tabSize.of(TAB_WIDTH),
        indentUnit.of(' '.repeat(TAB_WIDTH)),
        EditorView.contentAttributes.of({ 'aria-label': 'Source' }),
        history(),
        drawSelection(),
        highlightActiveLineGutter(),
        autocompletion({ icons: false }),
        keymap.of([
          { key: 'Tab', run: tabToNextStop, shift: indentLess },
          ...defaultKeymap.filter(({ key }) => key !== 'Mod-Enter'),
          ...historyKeymap,
          ...searchKeymap,
        ]),
        text === undefined || NOT_ASSEMBLY.test(file.name) ? [] : niosLanguage,
        instructionHover,
        margins,
        EditorView.updateListener.of((update) => this.noteUpdate(file, update)),
      ],
    });
  }

  private noteUpdate(file: ProjectFile, { state, docChanged, transactions }: ViewUpdate): void {
    const lines = breakpointLines(state);
    const moved = transactions.length > 0 && lines.join() !== file.breakpoints.join();
    if (moved) file.breakpoints = lines;
    if (docChanged) {
      file.content = state.doc.toString();
      this.onEdit?.();
    } else if (moved) this.onBreakpoints?.();

    const { from, to } = state.doc.lineAt(state.selection.main.head);
    const instruction = instructionIn(state, from, to)?.instruction;
    redraw(this.help, instruction?.mnemonic, () => (instruction ? describeInstruction(instruction) : []));
  }
}
