import type { ObjectFile } from '../assemble/assemble-file.ts';
import { alignUp, InputSection } from '../assemble/section.ts';
import type { AsmSymbol } from '../assemble/symbols.ts';
import type { Reporter } from '../diagnostics/reporter.ts';
import { constant } from '../syntax/expression.ts';

/** Common symbols up to this size go where gp reaches them. */
const SMALL_COMMON = 8;

export const isShared = ({ binding, definition }: AsmSymbol): boolean =>
  binding === 'global' || binding === 'weak' || !definition;

/** A real definition beats a common one, and that beats a weak one. */
function strength({ binding, definition }: AsmSymbol): number {
  if (definition?.kind === 'common') return 2;
  return binding === 'weak' ? 1 : 3;
}

/** Two files may share one constant, as they do when both include its definition. */
function areEqualConstants(a: AsmSymbol, b: AsmSymbol): boolean {
  const [first, second] = [a, b].map(({ definition }) =>
    definition?.kind === 'value' && definition.expression.kind === 'number' ? definition.expression.value : undefined,
  );
  return first !== undefined && first === second;
}

/** Where GNU ld's symbol table holds a name, which is the order in which it lays out common symbols. */
function gnuBucket(name: string): number {
  let hash = 0n;
  for (const value of [...Array.from(name, (char) => char.charCodeAt(0)), name.length]) {
    hash = BigInt.asUintN(64, hash + BigInt(value) * 0x20001n);
    hash ^= hash >> 2n;
  }
  return Number(hash % 4051n);
}

/** The symbols that files share. */
export class GlobalSymbols {
  private readonly chosen = new Map<string, AsmSymbol>();
  private readonly users: AsmSymbol[] = [];

  constructor(private readonly reporter: Reporter) {}

  find(name: string): AsmSymbol | undefined {
    return this.chosen.get(name);
  }

  add(symbols: readonly AsmSymbol[]): void {
    for (const symbol of symbols.filter(isShared)) {
      this.users.push(symbol);
      if (symbol.definition) this.offer(symbol);
    }
  }

  /** The names that are used, not weakly, and defined nowhere so far. */
  missing(): Set<string> {
    const unresolved = this.users.filter(
      ({ name, binding, isOptional }) => binding !== 'weak' && !isOptional && !this.chosen.has(name),
    );
    return new Set(unresolved.map(({ name }) => name));
  }

  /** Makes room for the common symbols of one file. */
  allocateCommons(symbols: readonly AsmSymbol[]): InputSection[] {
    const [small, large] = ['.scommon', 'COMMON'].map((name) => new InputSection(name, 'zeroed'));
    const commons = symbols
      .filter((symbol) => symbol.definition?.kind === 'common' && this.chosen.get(symbol.name) === symbol)
      .map((symbol) => ({ symbol, bucket: gnuBucket(symbol.name) }));
    for (const { symbol } of commons.reverse().sort((a, b) => a.bucket - b.bucket)) {
      if (symbol.definition?.kind !== 'common') continue;
      const { size, alignment } = symbol.definition;
      const section = size <= SMALL_COMMON ? small : large;
      const offset = alignUp(section.size, alignment);
      section.size = offset + size;
      section.alignment = Math.max(section.alignment, alignment);
      symbol.definition = { kind: 'label', position: { subsection: section.subsection(0), offset, gaps: 0 } };
      symbol.size = constant(size);
    }
    return [small, large];
  }

  /** Points every use at the definition that won. An undefined weak symbol is 0. */
  bind(): void {
    for (const symbol of this.users) {
      const winner = this.chosen.get(symbol.name);
      if (winner && winner !== symbol) symbol.boundTo = winner;
      if (!winner && (symbol.binding === 'weak' || symbol.isOptional)) {
        symbol.definition = { kind: 'value', expression: constant(0), fixed: true };
      }
    }
  }

  private offer(symbol: AsmSymbol): void {
    const rival = this.chosen.get(symbol.name);
    if (!rival || strength(symbol) > strength(rival)) {
      this.chosen.set(symbol.name, symbol);
    } else if (symbol.definition?.kind === 'common' && rival.definition?.kind === 'common') {
      const larger = symbol.definition.size > rival.definition.size ? symbol : rival;
      const size = Math.max(symbol.definition.size, rival.definition.size);
      const alignment = Math.max(symbol.definition.alignment, rival.definition.alignment);
      larger.definition = { kind: 'common', size, alignment };
      this.chosen.set(symbol.name, larger);
    } else if (strength(symbol) === 3 && !areEqualConstants(symbol, rival)) {
      this.reporter.error(`'${symbol.name}' is defined in two files`, symbol.definedAt, {
        hint: 'rename one, or drop its .global',
        related: rival.definedAt && { message: 'the other definition is here', span: rival.definedAt },
      });
    }
  }
}

/** Adds the library files that define what is still missing, as a linker does with an archive. */
export function takeFromLibrary(globals: GlobalSymbols, library: () => readonly ObjectFile[]): ObjectFile[] {
  const taken: ObjectFile[] = [];
  let members: readonly ObjectFile[] | undefined;
  for (let missing = globals.missing(); missing.size; missing = globals.missing()) {
    members ??= library();
    const member = members.find(({ symbols }) =>
      symbols.some((symbol) => symbol.definition && isShared(symbol) && missing.has(symbol.name)),
    );
    if (!member) break;
    taken.push(member);
    globals.add(member.symbols);
  }
  return taken;
}
