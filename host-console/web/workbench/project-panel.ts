import { InputError } from '../../../assembler/image/input-error.ts';
import {
  checkName,
  isSystemName,
  newFile,
  newProject,
  type Project,
  type ProjectFile,
  readFiles,
  unusedName,
} from '../project/project.ts';
import type { ProjectStore } from '../project/project-store.ts';
import { iconButton, option, select } from '../ui/controls.ts';
import { askText, confirmAction, showDialog } from '../ui/dialogs.ts';
import { download, h } from '../ui/dom.ts';
import { recall, remember } from '../ui/preferences.ts';
import type { Catalogue } from '../worker/build-service.ts';
import { RowList } from './row-list.ts';

const FIRST_EXAMPLE = 'hello';
const BLANK_PROGRAM = `        .text
        .global _start
_start:

done:   br      done
`;

export interface ProjectEvents {
  /** Another project is now the current one. */
  switched(): void;
  /** The current project's files were added to, removed or renamed. */
  changed(): void;
  opened(file: ProjectFile): void;
}

/** The choice of project, and its files. */
export class ProjectPanel {
  readonly element: HTMLElement;
  project: Project;
  private readonly chooser = select('Project', [], (name) => this.switchTo(this.store.projects.get(name)));
  private readonly list = new RowList<string>(
    'files',
    (name) => [h('span', { title: name }, name)],
    (name) => this.open(name),
  );

  constructor(
    private readonly store: ProjectStore,
    private readonly catalogue: Catalogue,
    private readonly events: ProjectEvents,
  ) {
    this.project = store.projects.get(recall('project') ?? '') ?? this.anyProject();
    const heading = (title: string, ...buttons: HTMLElement[]): HTMLElement =>
      h('header', {}, h('h2', {}, title), ...buttons);
    const files = h(
      'section',
      { class: 'side-section grows', 'aria-label': 'Files' },
      heading(
        'Files',
        iconButton('add', 'New file', () => this.askNewFile()),
        iconButton('upload', 'Add files from disk', () => this.pickFiles((chosen) => this.addFiles(chosen))),
        iconButton('download', 'Download this file', () => download(this.file.name, this.file.content)),
        iconButton('rename', 'Rename this file', () => this.askFileName()),
        iconButton('remove', 'Delete this file', () => this.askDeleteFile()),
      ),
      this.list.element,
    );
    const projectButtons = [
      iconButton('add', 'New project or example', () => this.offerProjects()),
      iconButton('rename', 'Rename this project', () => this.askProjectName()),
      iconButton('remove', 'Delete this project', () => this.askDeleteProject()),
    ];
    const projects = h('section', { class: 'side-section' }, heading('Project', ...projectButtons), this.chooser);
    this.element = h('div', { class: 'project-panel' }, projects, files);
    store.onChangedElsewhere = (name) => {
      if (name === this.project.name) this.switchTo(store.projects.get(name));
      else this.draw();
    };
    this.draw();
  }

  get file(): ProjectFile {
    return this.find(this.project.open) ?? this.project.files[0];
  }

  find(name: string): ProjectFile | undefined {
    return this.project.files.find((file) => file.name === name);
  }

  save(): void {
    this.store.save(this.project);
  }

  open(name: string): void {
    if (this.project.open !== name) {
      this.project.open = name;
      this.save();
    }
    this.draw();
    this.events.opened(this.file);
  }

  /** The editor may be showing a file of the library instead. */
  markOpen(name: string): void {
    this.list.show(this.fileNames, '', name);
  }

  /** Files dropped on the list, and a lone system file, join the project. Others make a new one. */
  async drop(dropped: readonly File[], target: EventTarget | null): Promise<void> {
    const files = await readFiles(dropped);
    const onList = target instanceof Node && this.element.contains(target);
    if (onList || files.every(({ name }) => isSystemName(name))) this.addFiles(files);
    else this.createFrom(files);
  }

  offerProjects(): void {
    const choice = (title: string, summary: string, act: () => void): HTMLElement => {
      const click = (): void => {
        dialog.close();
        act();
      };
      return h(
        'button',
        { type: 'button', class: 'choice', on: { click } },
        h('strong', {}, title),
        h('span', {}, summary),
      );
    };
    const dialog = showDialog(
      'New project',
      h(
        'div',
        { class: 'choices' },
        choice('Empty', 'One file, with nothing but a place to start.', () =>
          this.switchTo(this.create('untitled', [newFile('main.s', BLANK_PROGRAM)])),
        ),
        choice('From files on disk', 'Sources, or an ELF or other image. You can also drop them on the page.', () =>
          this.pickFiles((files) => this.createFrom(files)),
        ),
      ),
      h('h3', {}, 'Examples'),
      h(
        'div',
        { class: 'choices' },
        ...this.catalogue.examples.map(({ name, summary, files }) =>
          choice(name, summary, () => this.switchTo(this.create(name, files))),
        ),
      ),
    );
  }

  private get fileNames(): string[] {
    return this.project.files.map(({ name }) => name);
  }

  private draw(): void {
    this.chooser.replaceChildren(...[...this.store.projects.keys()].sort().map((name) => option(name)));
    this.chooser.value = this.project.name;
    this.markOpen(this.file.name);
  }

  private anyProject(): Project {
    const { examples } = this.catalogue;
    const { name, files } = examples.find((example) => example.name === FIRST_EXAMPLE) ?? examples[0];
    return [...this.store.projects.values()][0] ?? this.create(name, files);
  }

  private create(name: string, files: ProjectFile[]): Project {
    const project = newProject(unusedName(name, this.store.takenNames), structuredClone(files));
    this.store.save(project);
    return project;
  }

  private createFrom(files: ProjectFile[]): void {
    const { open } = newProject('', files);
    this.switchTo(this.create(open.replace(/(?<=.)\.\w+$/, ''), files));
  }

  private switchTo(project = this.anyProject()): void {
    this.project = project;
    remember('project', project.name);
    this.draw();
    this.events.switched();
  }

  private commit(open: string): void {
    const { project } = this;
    if (!this.catalogue.systems.includes(project.system) && !this.find(project.system)) project.system = 'de1';
    project.open = open;
    this.save();
    this.open(open);
    this.events.changed();
  }

  private pickFiles(take: (files: ProjectFile[]) => void): void {
    const change = async (): Promise<void> => {
      if (input.files?.length) take(await readFiles([...input.files]));
    };
    const input = h('input', { type: 'file', multiple: true, on: { change } });
    input.click();
  }

  private addFiles(files: readonly ProjectFile[]): void {
    const { project } = this;
    const replaced = files.map(({ name }) => name).filter((name) => this.find(name));
    const add = (): void => {
      project.files = [...project.files.filter(({ name }) => !replaced.includes(name)), ...files];
      project.system = files.find(({ name }) => isSystemName(name))?.name ?? project.system;
      this.commit(files.find(({ name }) => !isSystemName(name))?.name ?? project.open);
    };
    if (replaced.length) confirmAction('Replace', `Replace the project's own ${replaced.join(', ')}?`, add);
    else add();
  }

  private checkFileName(name: string): string {
    if (/[\\/]/.test(name)) throw new InputError('a project has no folders, so leave out the slash');
    return checkName(name, this.fileNames);
  }

  private askNewFile(): void {
    askText('New file', 'Name. Files that end in .s are assembled; others can be included.', '', (name) =>
      this.addFiles([newFile(this.checkFileName(name && !name.includes('.') ? `${name}.s` : name), '')]),
    );
  }

  private askFileName(): void {
    const { file, project } = this;
    askText('Rename file', 'Name', file.name, (name) => {
      if (name === file.name) return;
      project.files[project.files.indexOf(file)] = { ...file, name: this.checkFileName(name) };
      if (project.system === file.name) project.system = name;
      this.commit(name);
    });
  }

  private askDeleteFile(): void {
    const { file, project } = this;
    if (project.files.length === 1) this.askDeleteProject();
    else {
      confirmAction('Delete', `Delete ${file.name}? This cannot be undone.`, () => {
        project.files = project.files.filter((other) => other !== file);
        this.commit(project.files[0].name);
      });
    }
  }

  private askProjectName(): void {
    const { project, store } = this;
    const formerName = project.name;
    askText('Rename project', 'Name', formerName, (name) => {
      if (name === formerName) return;
      project.name = checkName(name, store.takenNames);
      store.save(project, formerName);
      remember('project', name);
      this.draw();
    });
  }

  private askDeleteProject(): void {
    const { name } = this.project;
    confirmAction('Delete', `Delete the project ${name} and all its files? This cannot be undone.`, () => {
      this.store.remove(name);
      this.switchTo();
    });
  }
}
