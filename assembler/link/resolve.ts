import type { ObjectFile } from '../assemble/assemble-file.ts';
import { InputSection } from '../assemble/section.ts';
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
    const unresolved = this.users.filter(({ name, binding }) => binding !== 'weak' && !this.chosen.has(name));
    return new Set(unresolved.map(({ name }) => name));
  }

  /** Gives each common symbol a section of its own. */
  allocateCommons(): InputSection[] {
    const sections: InputSection[] = [];
    for (const symbol of this.chosen.values()) {
      if (symbol.definition?.kind !== 'common') continue;
      const { size, alignment } = symbol.definition;
      const section = new InputSection(size <= SMALL_COMMON ? '.scommon' : 'COMMON', 'zeroed', symbol.definedAt);
      sections.push(Object.assign(section, { size, alignment }));
      symbol.definition = { kind: 'label', position: section.subsection(0).position };
      symbol.size = constant(size);
    }
    return sections;
  }

  /** Points every use at the definition that won. An undefined weak symbol is 0. */
  bind(): void {
    for (const symbol of this.users) {
      const winner = this.chosen.get(symbol.name);
      if (winner && winner !== symbol) symbol.boundTo = winner;
      if (!winner && symbol.binding === 'weak') {
        symbol.definition = { kind: 'value', expression: constant(0), fixed: true };
      }
    }
  }

  private offer(symbol: AsmSymbol): void {
    const rival = this.chosen.get(symbol.name);
    if (!rival || strength(symbol) > strength(rival)) {
      this.chosen.set(symbol.name, symbol);
    } else if (symbol.definition?.kind === 'common' && rival.definition?.kind === 'common') {
      rival.definition = {
        kind: 'common',
        size: Math.max(symbol.definition.size, rival.definition.size),
        alignment: Math.max(symbol.definition.alignment, rival.definition.alignment),
      };
    } else if (strength(symbol) === 3) {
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
