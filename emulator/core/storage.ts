const WASM_PAGE = 0x10000;
const SNAPSHOT_PAGE = 0x4000;

/** The registers come first, and the memories after this. */
export const MEMORIES_START = 0x1000;

/** Pages by number. A page that is all zero is left out. */
export type StoragePages = ReadonlyMap<number, Int32Array>;

function samePage(words: Int32Array, start: number, other: Int32Array): boolean {
  for (let i = 0; i < other.length; i++) if (words[start + i] !== other[i]) return false;
  return true;
}

/** One buffer for the registers and every memory, which WebAssembly code can share. */
export class Storage {
  readonly wasmMemory?: WebAssembly.Memory;
  readonly bytes: Uint8Array;
  readonly halves: Uint16Array;
  readonly words: Int32Array;
  readonly registers: Int32Array;

  constructor(size: number) {
    const pages = Math.ceil(size / WASM_PAGE);
    if (typeof WebAssembly === 'object') this.wasmMemory = new WebAssembly.Memory({ initial: pages, maximum: pages });
    const buffer = this.wasmMemory?.buffer ?? new ArrayBuffer(pages * WASM_PAGE);
    this.bytes = new Uint8Array(buffer);
    this.halves = new Uint16Array(buffer);
    this.words = new Int32Array(buffer);
    this.registers = new Int32Array(buffer, 0, 32);
  }

  /** Copies the contents. Pages that are as in `earlier` are shared with it. */
  save(earlier?: StoragePages): StoragePages {
    const { words } = this;
    const zeros = new Int32Array(SNAPSHOT_PAGE / 4);
    const pages = new Map<number, Int32Array>();
    for (let page = 0, start = 0; start < words.length; page++, start += zeros.length) {
      if (samePage(words, start, zeros)) continue;
      const old = earlier?.get(page);
      pages.set(page, old && samePage(words, start, old) ? old : words.slice(start, start + zeros.length));
    }
    return pages;
  }

  load(pages: StoragePages): void {
    this.words.fill(0);
    for (const [page, words] of pages) this.words.set(words, page * words.length);
  }
}
