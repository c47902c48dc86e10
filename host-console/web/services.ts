// The page's way to its workers.
import { notify } from './ui/dialogs.ts';
import type { Services } from './worker/main.ts';
import { connect, type Remote } from './worker/remote.ts';

export function startService<Name extends keyof Services>(name: Name): Remote<Services[Name]> {
  const worker = new Worker(new URL('./worker/main.js', import.meta.url), { type: 'module', name });
  worker.addEventListener('error', ({ message }) =>
    notify(`The emulator failed: ${message ?? 'its script could not be loaded. Reload the page'}`),
  );
  return connect(worker);
}

const FRAME_MS = 30;

/**
 * Fetches and draws what a worker has to show. The page asks for the next frame only once it has drawn the last,
 * so no program can flood it.
 */
export class FramePump {
  private pumping = false;
  private wanted = false;

  /** `draw` returns whether more frames will follow. */
  constructor(private readonly draw: () => Promise<boolean>) {}

  async wake(): Promise<void> {
    this.wanted = true;
    if (this.pumping) return;
    this.pumping = true;
    try {
      while (this.wanted) {
        this.wanted = false;
        if (!(await this.draw())) continue;
        this.wanted = true;
        await new Promise((resolve) => setTimeout(resolve, FRAME_MS));
      }
    } finally {
      this.pumping = false;
    }
  }
}
