import { messageOf, notify } from '../ui/dialogs.ts';
import { isProject, type Project } from './project.ts';

const DATABASE = 'de1-workbench';
const STORE = 'projects';

const outcome = <Result>(request: IDBRequest<Result>): Promise<Result> =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

function reportUnsaved(error: unknown): void {
  notify(`Your work is not being saved in this browser, so download the files that you need. ${messageOf(error)}`);
}

/** Keeps projects in the browser's IndexedDB, and in step among its tabs. */
export class ProjectStore {
  readonly projects = new Map<string, Project>();
  /** Another tab has changed or removed this project. */
  onChangedElsewhere?: (name: string) => void;
  private database?: IDBDatabase;
  /** Records in a format that this version does not know. They are never overwritten. */
  private readonly unknown: string[] = [];
  private readonly otherTabs = new BroadcastChannel(DATABASE);
  private unfinishedWrites = 0;

  async open(): Promise<void> {
    try {
      const opening = indexedDB.open(DATABASE);
      opening.onupgradeneeded = () => opening.result.createObjectStore(STORE, { keyPath: 'name' });
      this.database = await outcome(opening);
      for (const record of await outcome(this.database.transaction(STORE).objectStore(STORE).getAll())) {
        if (isProject(record)) this.projects.set(record.name, record);
        else this.unknown.push(record.name);
      }
    } catch (error) {
      reportUnsaved(error);
    }
    if (this.unknown.length) {
      notify(`Saved by a newer workbench or damaged, and left untouched: ${this.unknown.join(', ')}.`);
    }
    this.otherTabs.onmessage = ({ data: [name, project] }: MessageEvent<[string, unknown]>) => {
      if (isProject(project)) this.projects.set(name, project);
      else this.projects.delete(name);
      this.onChangedElsewhere?.(name);
    };
    addEventListener('beforeunload', (event) => {
      if (this.unfinishedWrites) event.preventDefault();
    });
  }

  get takenNames(): string[] {
    return [...this.projects.keys(), ...this.unknown];
  }

  /** `formerName` is removed in the same transaction. */
  save(project: Project, formerName?: string): void {
    if (formerName !== undefined) this.projects.delete(formerName);
    this.projects.set(project.name, project);
    this.write((store) => {
      if (formerName !== undefined) store.delete(formerName);
      store.put(project);
    });
    this.otherTabs.postMessage([project.name, project]);
    if (formerName !== undefined) this.otherTabs.postMessage([formerName]);
  }

  remove(name: string): void {
    this.projects.delete(name);
    this.write((store) => store.delete(name));
    this.otherTabs.postMessage([name]);
  }

  private write(change: (store: IDBObjectStore) => void): void {
    if (!this.database) return;
    try {
      const transaction = this.database.transaction(STORE, 'readwrite');
      change(transaction.objectStore(STORE));
      transaction.commit();
      this.unfinishedWrites++;
      transaction.oncomplete = transaction.onabort = () => {
        this.unfinishedWrites--;
        if (transaction.error) reportUnsaved(transaction.error);
      };
    } catch (error) {
      reportUnsaved(error);
    }
  }
}
