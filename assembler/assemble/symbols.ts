import { SourceError } from '../diagnostics/reporter.ts';
import type { Expression } from '../syntax/expression.ts';
import type { Span } from '../syntax/source.ts';
import { type Position, samePlace } from './section.ts';

export type Expr = Expression<AsmSymbol>;

export type Definition =
  | { readonly kind: 'label'; position: Position }
  | { readonly kind: 'value'; readonly expression: Expr; readonly fixed: boolean }
  | { readonly kind: 'common'; readonly size: number; readonly alignment: number };

export class AsmSymbol {
  definition?: Definition;
  definedAt?: Span;
  binding?: 'local' | 'global' | 'weak';
  /** Named by .weakref: it is 0 if nothing defines it. */
  isOptional?: boolean;
  type?: 'function' | 'object';
  size?: Expr;
  /** The symbol, usually in another file, that the linker bound this one to. */
  boundTo?: AsmSymbol;

  constructor(readonly name: string) {}
}

export function anonymousLabel(definition: Definition): AsmSymbol {
  const symbol = new AsmSymbol('.');
  symbol.definition = definition;
  return symbol;
}

/** One file's symbols. */
export class SymbolTable {
  private readonly named = new Map<string, AsmSymbol>();
  private readonly previousNumeric = new Map<number, AsmSymbol>();
  private readonly nextNumeric = new Map<number, AsmSymbol>();

  all(): Iterable<AsmSymbol> {
    return this.named.values();
  }

  find(name: string): AsmSymbol | undefined {
    return this.named.get(name);
  }

  get(name: string): AsmSymbol {
    let symbol = this.named.get(name);
    if (!symbol) {
      symbol = new AsmSymbol(name);
      this.named.set(name, symbol);
    }
    return symbol;
  }

  /**
   * A reassigned name becomes a new symbol, so each earlier use keeps the value
   * that it saw, and a use before any assignment gets the first.
   */
  define(name: string, definition: Definition, span?: Span): AsmSymbol {
    let symbol = this.get(name);
    const old = symbol.definition;
    // GNU as lets a label be repeated at the same place.
    if (old?.kind === 'label' && definition.kind === 'label' && samePlace(old.position, definition.position))
      return symbol;
    if (old) {
      if (old.kind !== 'value' || old.fixed || (definition.kind === 'value' && definition.fixed)) {
        const related = symbol.definedAt && { message: 'it was first defined here', span: symbol.definedAt };
        throw new SourceError(`'${name}' is already defined`, span, { hint: 'rename one of the two', related });
      }
      symbol = Object.assign(new AsmSymbol(name), { binding: symbol.binding, type: symbol.type });
      this.named.set(name, symbol);
    }
    symbol.definition = definition;
    symbol.definedAt = span;
    return symbol;
  }

  defineNumeric(number: number, definition: Definition): AsmSymbol {
    const symbol = this.numericAhead(number);
    symbol.definition = definition;
    this.nextNumeric.delete(number);
    this.previousNumeric.set(number, symbol);
    return symbol;
  }

  numericBehind(number: number): AsmSymbol | undefined {
    return this.previousNumeric.get(number);
  }

  numericAhead(number: number): AsmSymbol {
    const symbol = this.nextNumeric.get(number) ?? new AsmSymbol(`${number}f`);
    this.nextNumeric.set(number, symbol);
    return symbol;
  }
}
