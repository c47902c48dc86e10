import type { Reporter } from '../diagnostics/reporter.ts';
import { LIMITS } from '../limits.ts';
import { type Cursor, isDigit } from './cursor.ts';
import { integerValue, readCharacter } from './literals.ts';
import type { Span } from './source.ts';

export type UnaryOperator = '-' | '~' | '!';
export type BinaryOperator = keyof typeof PRECEDENCE;

/** `S` is whatever the caller keeps for a symbol. */
export type Expression<S> =
  | { readonly kind: 'number'; readonly value: bigint }
  | { readonly kind: 'symbol'; readonly symbol: S; readonly span: Span }
  | { readonly kind: 'unary'; readonly operator: UnaryOperator; readonly operand: Expression<S> }
  | {
      readonly kind: 'binary';
      readonly operator: BinaryOperator;
      readonly left: Expression<S>;
      readonly right: Expression<S>;
      readonly span: Span;
    };

export interface Scope<S> {
  readonly reporter: Reporter;
  /** Binds a name, `.`, or a numeric label such as `1f`. */
  reference(name: string, span: Span): Expression<S>;
}

// GNU's order, not C's: shifts rank with *, and | & ^ rank above +.
// biome-ignore format: one level a line
const PRECEDENCE = {
  '||': 1,
  '&&': 2,
  '==': 3, '!=': 3, '<>': 3, '<': 3, '<=': 3, '>': 3, '>=': 3,
  '+': 4, '-': 4,
  '|': 5, '&': 5, '^': 5, '!': 5,
  '*': 6, '/': 6, '%': 6, '<<': 6, '>>': 6,
} as const;

const OPERATOR = /\|\||&&|[=!<>]=|<>|<<|>>|[-+|&^!*/%<>]/y;
const OPERATOR_START = Uint8Array.from({ length: 256 }, (_, code) =>
  Number('|&=!<>-+^*/%'.includes(String.fromCharCode(code))),
);

export const constant = <S>(value: bigint | number): Expression<S> => ({ kind: 'number', value: BigInt(value) });

export function parseExpression<S>(cursor: Cursor, scope: Scope<S>): Expression<S> {
  return parseAbove(0, cursor, scope, 0);
}

function parseAbove<S>(floor: number, cursor: Cursor, scope: Scope<S>, depth: number): Expression<S> {
  const start = cursor.mark();
  let left = parseOperand(cursor, scope, depth);
  for (let chain = depth + 1; ; chain++) {
    if (!OPERATOR_START[cursor.peekCode()]) return left;
    const before = cursor.position;
    const operator = cursor.match(OPERATOR) as BinaryOperator | undefined;
    if (operator === undefined || PRECEDENCE[operator] <= floor) {
      cursor.position = before;
      return left;
    }
    const right = parseAbove(PRECEDENCE[operator], cursor, scope, chain);
    left = { kind: 'binary', operator, left, right, span: cursor.span(start) };
  }
}

function parseOperand<S>(cursor: Cursor, scope: Scope<S>, depth: number): Expression<S> {
  const start = cursor.mark();
  if (depth > LIMITS.expressionDepth) {
    const problem = `this expression is more than ${LIMITS.expressionDepth} operators deep`;
    throw cursor.error(problem, start, 'name parts of it with .equ');
  }
  const decimal = cursor.decimal();
  if (decimal !== undefined) return constant(decimal);
  const char = cursor.peek();
  if (char === '-' || char === '~' || char === '!' || char === '+') {
    cursor.position++;
    const operand = parseOperand(cursor, scope, depth + 1);
    if (char === '-' && operand.kind === 'number') return constant(BigInt.asIntN(64, -operand.value));
    return char === '+' ? operand : { kind: 'unary', operator: char, operand };
  }
  if (char === '(' || char === '[') {
    cursor.position++;
    const inner = parseAbove(0, cursor, scope, depth + 1);
    cursor.expect(char === '(' ? ')' : ']');
    return inner;
  }
  if (char === "'") return constant(readCharacter(cursor, scope.reporter));
  if (char === '%') {
    const hint = '%lo, %hi, %hiadj and %gprel go at the start of a 16-bit operand; other operators are not supported';
    throw cursor.error(`${cursor.match(/%\w*/y)} cannot be used here`, start, hint);
  }
  if (!isDigit(cursor.peekCode()))
    return scope.reference(cursor.expectName('a number or a symbol'), cursor.span(start));

  const digits = cursor.word() as string;
  const value = integerValue(digits);
  if (value !== undefined) return { kind: 'number', value };
  if (/^\d+[bf]$/.test(digits)) return scope.reference(digits, cursor.span(start));
  let hint = /^0\d+$/.test(digits) ? 'a leading 0 means octal; drop it for decimal' : 'write 42, 0x2a or 0b101010';
  if (/^\d+\.\d/.test(digits)) hint = 'only .float and .double take fractions';
  throw cursor.error(`'${digits}' is not a number`, start, hint);
}
