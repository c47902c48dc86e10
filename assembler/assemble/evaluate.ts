import { FatalError, type Reporter, SourceError } from '../diagnostics/reporter.ts';
import { LIMITS } from '../limits.ts';
import type { BinaryOperator } from '../syntax/expression.ts';
import { addressOf, offsetInSection, type Position } from './section.ts';
import type { AsmSymbol, Expr } from './symbols.ts';

/** A number, or a distance from a `base` whose own address is not known yet. */
export interface Value {
  readonly number: bigint;
  readonly base?: object;
}

/** How much is known of a label's address at each stage of the build. */
export type Stage = (position: Position) => Value;

export const WHILE_READING: Stage = ({ subsection, offset, gaps }) => ({
  number: BigInt(offset),
  base: gaps ? subsection.gaps[gaps - 1] : subsection,
});
export const IN_LAYOUT: Stage = (position) => ({
  number: BigInt(offsetInSection(position)),
  base: position.subsection.section,
});
export const LINKED: Stage = (position) => ({ number: BigInt(addressOf(position)) });

const MOST_STEPS = 2_000_000;

const truth = (condition: boolean): bigint => (condition ? -1n : 0n);
const shiftCount = (count: bigint): bigint => (count < 0n || count > 64n ? 64n : count);

const ARITHMETIC: Readonly<Record<BinaryOperator, (a: bigint, b: bigint) => bigint>> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / (b || 1n),
  '%': (a, b) => a % (b || 1n),
  '<<': (a, b) => a << shiftCount(b),
  '>>': (a, b) => BigInt.asUintN(64, a) >> shiftCount(b),
  '|': (a, b) => a | b,
  '&': (a, b) => a & b,
  '^': (a, b) => a ^ b,
  '!': (a, b) => a | ~b,
  '==': (a, b) => truth(a === b),
  '!=': (a, b) => truth(a !== b),
  '<>': (a, b) => truth(a !== b),
  '<': (a, b) => truth(a < b),
  '<=': (a, b) => truth(a <= b),
  '>': (a, b) => truth(a > b),
  '>=': (a, b) => truth(a >= b),
  '&&': (a, b) => BigInt(a !== 0n && b !== 0n),
  '||': (a, b) => BigInt(a !== 0n || b !== 0n),
};

const CANCELS_BASE: ReadonlySet<BinaryOperator> = new Set(['-', '==', '!=', '<>', '<', '<=', '>', '>=']);

/** Works out expressions in 64 bits, as GNU as does. The result is undefined where too little is known. */
export class Evaluator {
  /** Symbols' values, so that one defined from others is worked out once for each expression, or once when linked. */
  private readonly known = new Map<AsmSymbol, Value | undefined>();
  private steps = 0;

  constructor(
    private readonly stage: Stage,
    private readonly reporter: Reporter,
  ) {}

  value(expression: Expr): Value | undefined {
    if (this.known.size && this.stage !== LINKED) this.known.clear();
    return this.visit(expression, 0);
  }

  number(expression: Expr): bigint | undefined {
    const value = this.value(expression);
    return value && !value.base ? value.number : undefined;
  }

  private visit(expression: Expr, depth: number): Value | undefined {
    switch (expression.kind) {
      case 'number':
        return { number: expression.value };
      case 'symbol': {
        const symbol = expression.symbol.boundTo ?? expression.symbol;
        const { definition } = symbol;
        if (definition?.kind === 'label') return this.stage(definition.position);
        if (definition?.kind !== 'value') return undefined;
        if (definition.expression.kind === 'number') return { number: definition.expression.value };
        if (++this.steps > MOST_STEPS)
          throw new FatalError('symbols are defined through too many others', expression.span);
        if (depth > 5 * LIMITS.expressionDepth) {
          const problem = `'${symbol.name}' is defined in terms of itself, or through too many other symbols`;
          throw new SourceError(problem, symbol.definedAt ?? expression.span);
        }
        if (!this.known.has(symbol)) this.known.set(symbol, this.visit(definition.expression, depth + 1));
        return this.known.get(symbol);
      }
      case 'unary': {
        const operand = this.visit(expression.operand, depth + 1);
        if (!operand || operand.base) return undefined;
        if (expression.operator === '!') return { number: BigInt(operand.number === 0n) };
        return { number: BigInt.asIntN(64, expression.operator === '-' ? -operand.number : ~operand.number) };
      }
      case 'binary': {
        const { operator } = expression;
        const left = this.visit(expression.left, depth + 1);
        const right = this.visit(expression.right, depth + 1);
        if (!left || !right) return undefined;
        if ((operator === '/' || operator === '%') && right.number === 0n && !right.base) {
          this.reporter.warn('division by zero; dividing by 1 instead, as GNU as does', expression.span);
        }
        const number = BigInt.asIntN(64, ARITHMETIC[operator](left.number, right.number));
        if (left.base === right.base && (!left.base || CANCELS_BASE.has(operator))) return { number };
        if (!right.base && (operator === '+' || operator === '-')) return { number, base: left.base };
        return !left.base && operator === '+' ? { number, base: right.base } : undefined;
      }
    }
  }
}

type Reference = Extract<Expr, { kind: 'symbol' }>;

/** The symbols without a definition that an expression needs, directly or through other symbols. */
export function undefinedReferences(expression: Expr): Reference[] {
  const found: Reference[] = [];
  const seen = new Set<AsmSymbol>();
  const pending = [expression];
  for (const next of pending) {
    if (next.kind === 'unary') pending.push(next.operand);
    else if (next.kind === 'binary') pending.push(next.left, next.right);
    else if (next.kind === 'symbol' && !seen.has(next.symbol)) {
      seen.add(next.symbol);
      const { definition } = next.symbol.boundTo ?? next.symbol;
      if (!definition) found.push(next);
      else if (definition.kind === 'value') pending.push(definition.expression);
    }
  }
  return found;
}
