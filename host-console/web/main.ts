import { GameView } from './game/game-view.ts';
import { ProjectStore } from './project/project-store.ts';
import { RealBoardView } from './serial/real-board-view.ts';
import { startService } from './services.ts';
import { listenFor, type Shortcut, showShortcuts } from './shortcuts.ts';
import { iconButton } from './ui/controls.ts';
import { messageOf, notify } from './ui/dialogs.ts';
import { h } from './ui/dom.ts';
import { toggleTheme, watchTheme } from './ui/preferences.ts';
import { Tabs } from './ui/tabs.ts';
import { RUN_COMMANDS, type RunCommand } from './workbench/run-toolbar.ts';
import { Workbench } from './workbench/workbench.ts';

function shortcutsOf(workbench: Workbench): Shortcut[] {
  const moves = (Object.keys(RUN_COMMANDS) as RunCommand[]).map((command) => {
    const { keys, help } = RUN_COMMANDS[command];
    return {
      keys: command === 'continue' ? [keys, 'Ctrl+Enter'] : [keys],
      help,
      act: () => workbench.perform(command),
    };
  });
  return [
    ...moves,
    { keys: ['F9'], help: 'Set or clear a breakpoint', act: () => workbench.editor.toggleBreakpoint() },
    { keys: ['Ctrl+S'], help: 'Save, as every change does', act: () => workbench.projects.save() },
    { keys: ['Alt+1'], help: 'Go to the editor', act: () => workbench.editor.focus() },
    { keys: ['Alt+2'], help: 'Go to the console', act: () => workbench.focusConsole() },
    { keys: ['Alt+3'], help: 'Go to the board', act: () => workbench.panels.board.focus() },
    { keys: ['Alt+4'], help: 'Go to the inspectors', act: () => workbench.panels.tabs.focus() },
    { keys: ['Esc, then Tab'], help: 'Leave the editor' },
    { keys: ['Ctrl+Space'], help: 'Complete an instruction' },
    { keys: ['Ctrl+F'], help: 'Find and replace' },
    { keys: ['Ctrl+/'], help: 'Comment lines out, or in' },
    { keys: ['0 to 9'], help: 'On the board, flip a switch' },
    { keys: ['Shift+Space'], help: 'On a key, leave it down' },
  ];
}

function acceptDrops(drop: (files: File[], target: EventTarget | null) => unknown): void {
  const handle = (event: DragEvent): void => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    // Or else the editor would paste the file, or the browser would leave the page for it.
    event.preventDefault();
    event.stopPropagation();
    document.body.classList.toggle('dropping', event.type === 'dragover');
    if (event.type === 'drop' && event.dataTransfer.files.length) drop([...event.dataTransfer.files], event.target);
  };
  for (const type of ['dragover', 'dragleave', 'drop'] as const) addEventListener(type, handle, { capture: true });
}

async function start(): Promise<void> {
  const builder = startService('build');
  const store = new ProjectStore();
  const [catalogue] = await Promise.all([builder.catalogue(), store.open()]);
  const workbench = new Workbench(store, builder, catalogue);
  const game = new GameView();
  const realBoard = new RealBoardView(() => workbench.projects.project, builder);
  const views = new Tabs('Views', {
    Workbench: workbench.element,
    Battleship: game.element,
    'Real board': realBoard.element,
  });
  views.onChange = (name) => {
    game.setWatched(name === 'Battleship');
    realBoard.refresh();
  };

  const shortcuts = shortcutsOf(workbench);
  listenFor(shortcuts, () => views.current === 'Workbench');
  listenFor([{ keys: ['F1'], help: '', act: () => showShortcuts(shortcuts) }], () => true);
  acceptDrops((files, target) => {
    views.show('Workbench');
    return workbench.projects.drop(files, target);
  });

  const logo = h('img', { src: document.querySelector<HTMLLinkElement>('link[rel=icon]')?.href, alt: '' });
  const header = h(
    'header',
    { class: 'masthead' },
    h('h1', {}, logo, 'DE1 Workbench'),
    views.list,
    h('span', { class: 'spacer' }),
    iconButton('keys', 'Keyboard shortcuts (F1)', () => showShortcuts(shortcuts)),
    iconButton('theme', 'Switch between light and dark', toggleTheme),
  );
  document.body.firstElementChild?.replaceWith(header, h('main', {}, views.panels));
}

addEventListener('unhandledrejection', ({ reason }) => notify(messageOf(reason)));
watchTheme((dark) => {
  document.documentElement.style.colorScheme = dark ? 'dark' : 'light';
});
start();
