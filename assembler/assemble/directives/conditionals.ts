import { FatalError, SourceError } from '../../diagnostics/reporter.ts';
import { LIMITS } from '../../limits.ts';
import type { Cursor } from '../../syntax/cursor.ts';
import { readString } from '../../syntax/literals.ts';
import type { Span } from '../../syntax/source.ts';
import type { Condition, Directive, Directives, Unit } from '../unit.ts';

type Test = (unit: Unit, cursor: Cursor) => boolean;

const not =
  (test: Test): Test =>
  (unit, cursor) =>
    !test(unit, cursor);
const nonZero: Test = (unit, cursor) => unit.number(cursor) !== 0;
const positive: Test = (unit, cursor) => unit.number(cursor) > 0;
const negative: Test = (unit, cursor) => unit.number(cursor) < 0;
const blank: Test = (_, cursor) => cursor.rest() === '';
const defined: Test = (unit, cursor) => !!unit.symbols.find(cursor.expectName('a symbol name'))?.definition;
const sameText: Test = (_, cursor) => {
  const first = cursor.match(/[^,]*/y)?.trim();
  cursor.expect(',');
  return first === cursor.rest();
};

const sameString: Test = ({ reporter }, cursor) => {
  const first = readString(cursor, reporter);
  cursor.expect(',');
  return first === readString(cursor, reporter);
};

/** Starts a branch. A test that fails with an error leaves the whole conditional skipped. */
function enterBranch(condition: Condition, test: Test, unit: Unit, cursor: Cursor): void {
  const { settled } = condition;
  condition.active = false;
  condition.settled = true;
  if (settled) cursor.rest();
  else condition.settled = condition.active = test(unit, cursor);
}

const begin =
  (test: Test): Directive =>
  (unit, cursor, span) => {
    const condition = { span, active: false, settled: unit.conditions.at(-1)?.active === false, hasElse: false };
    if (unit.conditions.push(condition) > LIMITS.conditionals) {
      throw new FatalError(`conditionals are nested more than ${LIMITS.conditionals} deep`, span, {
        hint: 'look for a missing .endif',
      });
    }
    enterBranch(condition, test, unit, cursor);
  };

function innermost({ conditions }: Unit, span: Span): Condition {
  const condition = conditions.at(-1);
  if (!condition) throw new SourceError('there is no .if before this', span);
  return condition;
}

const alternative =
  (test?: Test): Directive =>
  (unit, cursor, span) => {
    const condition = innermost(unit, span);
    if (condition.hasElse) throw new SourceError('this .if already has its .else', span);
    condition.hasElse = !test;
    enterBranch(condition, test ?? (() => true), unit, cursor);
  };

const end: Directive = (unit, _, span) => {
  innermost(unit, span);
  unit.conditions.pop();
};

/** The only directives that are read in skipped text. */
export const CONDITIONAL_DIRECTIVES: Directives = {
  '.if': begin(nonZero),
  '.ifne': begin(nonZero),
  '.ifeq': begin(not(nonZero)),
  '.ifgt': begin(positive),
  '.ifle': begin(not(positive)),
  '.iflt': begin(negative),
  '.ifge': begin(not(negative)),
  '.ifdef': begin(defined),
  '.ifndef': begin(not(defined)),
  '.ifnotdef': begin(not(defined)),
  '.ifb': begin(blank),
  '.ifnb': begin(not(blank)),
  '.ifc': begin(sameText),
  '.ifnc': begin(not(sameText)),
  '.ifeqs': begin(sameString),
  '.ifnes': begin(not(sameString)),
  '.elseif': alternative(nonZero),
  '.else': alternative(),
  '.elsec': alternative(),
  '.endif': end,
  '.endc': end,
};
