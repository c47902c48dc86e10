import type { Diagnostic } from '../../../assembler/diagnostics/diagnostic.ts';
import { hex } from '../../../assembler/image/hex.ts';
import { bareProgram } from '../../../assembler/image/program.ts';
import { Editor } from '../editor/editor.ts';
import { ConsoleView } from '../parts/console-view.ts';
import { shownName } from '../project/paths.ts';
import { isSystemName, newFile, type ProjectFile } from '../project/project.ts';
import type { ProjectStore } from '../project/project-store.ts';
import { FramePump, startService } from '../services.ts';
import { button, checkbox, option, select, speedSelect } from '../ui/controls.ts';
import { messageOf, sentence } from '../ui/dialogs.ts';
import { h, setText } from '../ui/dom.ts';
import { splitter } from '../ui/splitter.ts';
import { Tabs } from '../ui/tabs.ts';
import type { Build, BuildService, Catalogue } from '../worker/build-service.ts';
import type { DebugFrame, Status } from '../worker/debug-service.ts';
import { type Call, type Place, placeOf } from '../worker/inspection.ts';
import type { Remote } from '../worker/remote.ts';
import { offerImage } from './image-dialog.ts';
import { MachinePanels } from './machine-panels.ts';
import { ProjectPanel } from './project-panel.ts';
import { diagnosticList, type GoTo, placeLabel, RowList } from './row-list.ts';
import { type RunCommand, RunToolbar } from './run-toolbar.ts';

/** How long typing must rest before the sources are built. */
const BUILD_DELAY_MS = 350;
const EMPTY_PROGRAM = bareProgram([]);

/** The editor, the debugger and the board, and what ties them together. */
export class Workbench {
  readonly element: HTMLElement;
  readonly projects: ProjectPanel;
  readonly editor = new Editor();
  readonly panels: MachinePanels;
  private readonly machine = startService('debug');
  private readonly pump = new FramePump(() => this.draw());
  private readonly console = new ConsoleView('Console');
  private readonly toolbar = new RunToolbar((command) => this.perform(command));
  private readonly status = h('p', { class: 'status', role: 'status' });
  private readonly systems = select('System', [], (name) => this.chooseSystem(name));
  private readonly goTo: GoTo = (place) => this.reveal(place) && this.editor.focus();
  private readonly problems = diagnosticList(this.goTo);
  private readonly findings = diagnosticList(this.goTo);
  private readonly calls = new RowList<Call>(
    'calls',
    ({ name, address, place, interrupted }) => [
      h('span', {}, name ?? hex(address), interrupted ? ' (interrupted)' : ''),
      placeLabel(place),
    ],
    ({ place, address }) => (place && this.reveal(place)) || this.panels.showCode(address),
  );
  private readonly output = new Tabs('Output', {
    Console: this.console.element,
    Problems: this.problems.element,
    Checks: this.findings.element,
  });

  /** The build of the sources as they are now, once one has been asked for. */
  private building?: Promise<Build>;
  private diagnostics: readonly Diagnostic[] = [];
  private buildTimer?: ReturnType<typeof setTimeout>;
  /** What the machine holds. It is out of date unless it came from `building`. */
  private loaded?: { readonly from: Promise<Build>; readonly build: Build };
  /** Files of the library that the user has been shown. */
  private readonly library = new Map<string, ProjectFile>();
  private addressBreakpoints: number[] = [];
  private inspects = true;
  private frame?: DebugFrame;
  /** Commands take turns, so that quick key presses each count. */
  private lastCommand = Promise.resolve();

  constructor(
    store: ProjectStore,
    private readonly builder: Remote<BuildService>,
    private readonly catalogue: Catalogue,
  ) {
    const refresh = (): void => void this.pump.wake();
    this.panels = new MachinePanels(this.machine, refresh, (address) => this.toggleAddress(address));
    this.projects = new ProjectPanel(store, catalogue, {
      switched: () => this.enterProject(),
      changed: () => this.noteChange(0),
      opened: (file) => this.showFile(file),
    });
    this.editor.onEdit = () => {
      this.projects.save();
      this.noteChange(BUILD_DELAY_MS);
    };
    this.editor.onBreakpoints = () => {
      this.projects.save();
      this.sendBreakpoints();
    };
    this.console.onInput = (bytes) => this.machine.type(bytes);
    this.element = this.layOut();
    this.enterProject();
  }

  perform(command: RunCommand): Promise<void> {
    const done = this.lastCommand.then(() => this.carryOut(command));
    this.lastCommand = done.catch(() => {});
    return done;
  }

  focusConsole(): void {
    this.output.show('Console');
    this.console.focus();
  }

  private build(): Promise<Build> {
    clearTimeout(this.buildTimer);
    this.building ??= this.builder.build(this.projects.project);
    return this.building;
  }

  private layOut(): HTMLElement {
    const inspect = checkbox('Check and profile', this.inspects, (checked) => {
      this.inspects = checked;
      return this.perform('restart');
    });
    inspect.title = 'Look at every instruction, which is slower. Changing this restarts the program';
    const toolbar = h(
      'div',
      { class: 'toolbar' },
      this.toolbar.element,
      h('span', { class: 'spacer' }),
      button('Examples', () => this.projects.offerProjects(), { class: 'quiet', icon: 'add' }),
      button('Image', () => this.downloadImage(), {
        class: 'quiet',
        icon: 'download',
        title: 'Download the built program',
      }),
      inspect,
      speedSelect((realTime) => this.machine.setRealTime(realTime)),
      this.systems,
    );
    const callsHeading = h('header', {}, h('h2', {}, 'Call stack'));
    const calls = h(
      'section',
      { class: 'side-section calls-section', 'aria-label': 'Call stack' },
      callsHeading,
      this.calls.element,
    );
    const echo = checkbox('Echo typing', false, (checked) => {
      this.console.echoes = checked;
    });
    const output = h(
      'div',
      { class: 'card output' },
      h('div', { class: 'tab-row' }, this.output.list, echo),
      this.output.panels,
    );
    const columns = h(
      'div',
      { class: 'workbench' },
      h('div', { class: 'card sidebar' }, this.projects.element, calls),
      h(
        'div',
        { class: 'source-column' },
        this.editor.element,
        splitter('Height of the output', output, 'height'),
        output,
      ),
      splitter('Width of the board', this.panels.element, 'width'),
      this.panels.element,
    );
    return h('div', { class: 'view' }, toolbar, columns, this.status);
  }

  private get isCurrent(): boolean {
    return this.loaded !== undefined && this.loaded.from === this.building;
  }

  private enterProject(): void {
    this.addressBreakpoints = [];
    this.diagnostics = [];
    this.library.clear();
    this.loaded = undefined;
    this.machine.pause();
    this.showFile(this.projects.file);
    this.noteChange(0);
  }

  private chooseSystem(name: string): void {
    this.projects.project.system = name;
    this.projects.save();
    this.loaded = undefined;
    this.noteChange(0);
  }

  private noteChange(delay: number): void {
    const { project } = this.projects;
    const ownSystems = project.files.map(({ name }) => name).filter(isSystemName);
    this.systems.replaceChildren(...[...this.catalogue.systems, ...ownSystems].map((name) => option(name)));
    this.systems.value = project.system;
    this.building = undefined;
    clearTimeout(this.buildTimer);
    // A run that has begun stays on view until the user starts the next.
    this.buildTimer = setTimeout(() => this.rebuild(!this.loaded || this.frame?.status.state === 'ready'), delay);
    this.pump.wake();
  }

  /** Builds if need be and shows the problems. With `load`, it starts the program afresh. Returns whether it did. */
  private async rebuild(load: boolean): Promise<boolean> {
    const from = this.build();
    const build = await from;
    if (from !== this.building) return false;
    const { program, system } = build;
    let { diagnostics } = build;
    let started = false;
    if (load && (program || !this.loaded)) {
      try {
        await this.machine.load(program ?? EMPTY_PROGRAM, system, this.inspects);
        started = program !== undefined;
      } catch (error) {
        diagnostics = [...diagnostics, { severity: 'error', message: messageOf(error), notes: [] }];
      }
    }
    if (started && program) {
      if (this.loaded?.from !== from) this.addressBreakpoints = [];
      this.loaded = { from, build };
      this.panels.noteProgram(program, system);
      await this.sendBreakpoints();
    }
    this.diagnostics = diagnostics;
    this.problems.show(diagnostics, 'The program builds with no errors or warnings.');
    this.output.setCount('Problems', diagnostics.length);
    this.editor.showDiagnostics(diagnostics);
    this.pump.wake();
    return started;
  }

  private async carryOut(command: RunCommand): Promise<void> {
    const { state } = await this.machine.status();
    if (state === 'running' && command !== 'restart') {
      if (command === 'continue') await this.machine.pause();
      return;
    }
    const afresh =
      command === 'restart' || !this.isCurrent || (command === 'continue' && (state === 'ended' || state === 'fault'));
    if (afresh && !(await this.rebuild(true))) {
      this.showFirstError();
      return;
    }
    if (command === 'continue' || this.output.current === 'Problems') this.output.show('Console');
    const program = this.loaded?.build.program;
    if (command !== 'restart') await this.machine.resume(command);
    else if (program) this.revealOwn(placeOf(program, program.entry));
    this.pump.wake();
  }

  private showFirstError(): void {
    const error = this.diagnostics.find(({ severity }) => severity === 'error');
    if (error) this.output.show('Problems');
    if (error?.location) this.goTo(error.location);
  }

  private async downloadImage(): Promise<void> {
    await this.rebuild(false);
    const { program } = await this.build();
    if (program) offerImage(this.projects.project.name, (format) => this.builder.image(program, format));
    else this.showFirstError();
  }

  private toggleAddress(address: number): void {
    const others = this.addressBreakpoints.filter((other) => other !== address);
    this.addressBreakpoints = others.length < this.addressBreakpoints.length ? others : [...others, address];
    this.sendBreakpoints();
    this.pump.wake();
  }

  private async sendBreakpoints(): Promise<void> {
    if (!this.isCurrent) return;
    const files = [...this.projects.project.files, ...this.library.values()];
    const places = files.flatMap(({ name, breakpoints }) => breakpoints.map((line) => ({ file: name, line })));
    await this.machine.setBreakpoints(places, this.addressBreakpoints);
  }

  private showFile(file: ProjectFile): void {
    this.editor.open(file, this.library.has(file.name));
    this.projects.markOpen(file.name);
    this.editor.showDiagnostics(this.diagnostics);
    this.markEditor();
  }

  /** Opens a place in the editor, if there is a text for it. */
  private reveal({ file: name, line, column }: Parameters<GoTo>[0]): boolean {
    const text = this.loaded?.build.program?.sources.get(name);
    const own = this.projects.find(name);
    if (!own && text !== undefined && !this.library.has(name)) this.library.set(name, newFile(name, text));
    const file = own ?? this.library.get(name);
    if (!file) return false;
    if (file !== this.editor.file && own) this.projects.open(name);
    else if (file !== this.editor.file) this.showFile(file);
    this.editor.goTo(line, column);
    return true;
  }

  /** That a program starts or ends in the library is no reason to leave the user's file. */
  private revealOwn(place: Place | undefined): void {
    if (place && this.projects.find(place.file)) this.reveal(place);
  }

  private markEditor(): void {
    const { place, profile } = (this.isCurrent && this.frame) || {};
    const name = this.editor.file?.name;
    const costs = profile?.lines.filter(({ file }) => shownName(file) === name) ?? [];
    const cycles = new Map(costs.map(({ line, cycles }) => [line, cycles]));
    this.editor.showRun(place && place.file === name ? place.line : undefined, cycles);
  }

  private describe(status: Status): Status {
    const errors = this.diagnostics.filter(({ severity }) => severity === 'error').length;
    if (status.state === 'running' || this.isCurrent) return status;
    if (errors) return { state: 'fault', text: `${errors} error${errors > 1 ? 's' : ''} to fix: see Problems` };
    if (!this.loaded || status.state === 'ready') return { state: 'ready', text: 'Building' };
    return { state: 'ready', text: 'The sources have changed, so Run or Step will start from the beginning' };
  }

  private async draw(): Promise<boolean> {
    const previous = this.frame;
    const frame = await this.machine.frame(this.panels.request);
    this.frame = frame;
    const { state, text } = this.describe(frame.status);
    const running = state === 'running';
    const arrived = frame.stops !== previous?.stops && frame.status.state !== 'ready' && this.isCurrent;
    if (arrived && state === 'ended') this.revealOwn(frame.place);
    else if (arrived && frame.place) this.reveal(frame.place);
    if (frame.findings.length > (previous?.findings.length ?? 0)) this.output.show('Checks');
    if (!running || previous?.status.state !== 'running') this.markEditor();

    this.panels.show(frame, this.addressBreakpoints);
    this.toolbar.show(running);
    this.calls.show(frame.calls, running ? 'Pause to see the calls.' : 'No program is loaded.');
    this.findings.show(
      frame.findings,
      this.inspects ? 'The run-time checks have found nothing.' : 'The checks are off.',
    );
    this.output.setCount('Checks', frame.findings.length);
    this.status.dataset.state = state;
    setText(this.status, sentence(text));
    if (frame.console.afresh) this.console.clear();
    await this.console.write(frame.console.bytes);
    return running;
  }
}
