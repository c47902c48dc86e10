import type { Program, ProgramSymbol } from './program.ts';

const KIND_RANK = { function: 4, object: 2, label: 0, constant: 0 } as const;

/** Of several names for one address, the one that a reader would choose ranks highest. */
const rank = ({ name, kind, global }: ProgramSymbol): number =>
  (name === '_gp' || name.startsWith('__') ? 0 : 8) + KIND_RANK[kind] + Number(global);

const sortedSymbols = new WeakMap<Program, readonly ProgramSymbol[]>();

/** The symbols that name addresses, in address order, with the best name for each address last. */
export function addressSymbols(program: Program): readonly ProgramSymbol[] {
  let sorted = sortedSymbols.get(program);
  if (!sorted) {
    sorted = program.symbols
      .filter(({ kind }) => kind !== 'constant')
      .sort((a, b) => a.value - b.value || rank(a) - rank(b));
    sortedSymbols.set(program, sorted);
  }
  return sorted;
}

/** The nearest symbol at or before an address. Past the end of its section, a symbol no longer counts. */
export function nearestSymbol(program: Program, address: number): ProgramSymbol | undefined {
  const symbols = addressSymbols(program);
  let low = 0;
  let high = symbols.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (symbols[middle].value <= address) low = middle + 1;
    else high = middle;
  }
  const symbol: ProgramSymbol | undefined = symbols[low - 1];
  if (!symbol || symbol.value === address || !program.sections.length) return symbol;
  const holdsBoth = program.sections.some((home) => home.address <= symbol.value && address < home.address + home.size);
  return holdsBoth ? symbol : undefined;
}

/** An address as `main` or `main+0x1c`, if a symbol is near it. */
export function symbolicAddress(program: Program, address: number): string | undefined {
  const symbol = nearestSymbol(program, address);
  if (!symbol) return undefined;
  return symbol.value === address ? symbol.name : `${symbol.name}+0x${(address - symbol.value).toString(16)}`;
}
