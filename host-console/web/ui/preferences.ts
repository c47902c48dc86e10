// Small choices that outlast a reload. Where the browser refuses storage, they last for the visit.

type Preference = 'theme' | 'project';

export function recall(name: Preference): string | undefined {
  try {
    return localStorage.getItem(`de1-workbench/${name}`) ?? undefined;
  } catch {
    return undefined;
  }
}

export function remember(name: Preference, value: string): void {
  try {
    localStorage.setItem(`de1-workbench/${name}`, value);
  } catch {
    // The project store reports that storage is refused.
  }
}

const systemIsDark = matchMedia('(prefers-color-scheme: dark)');
const watchers: ((dark: boolean) => void)[] = [];
let theme = recall('theme');

const isDark = (): boolean => (theme ? theme === 'dark' : systemIsDark.matches);

function announce(): void {
  for (const watcher of watchers) watcher(isDark());
}
systemIsDark.addEventListener('change', announce);

/** Calls `watcher` now and at every change. */
export function watchTheme(watcher: (dark: boolean) => void): void {
  watchers.push(watcher);
  watcher(isDark());
}

export function toggleTheme(): void {
  theme = isDark() ? 'light' : 'dark';
  remember('theme', theme);
  announce();
}
