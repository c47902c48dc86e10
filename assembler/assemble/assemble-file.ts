import { type Reporter, SourceError } from '../diagnostics/reporter.ts';
import { INSTRUCTIONS } from '../isa/instructions.ts';
import { Cursor } from '../syntax/cursor.ts';
import { constant } from '../syntax/expression.ts';
import type { SourceFile, Span } from '../syntax/source.ts';
import { CONDITIONAL_DIRECTIVES } from './directives/conditionals.ts';
import { DATA_DIRECTIVES } from './directives/data.ts';
import { FILE_DIRECTIVES } from './directives/files.ts';
import { MACRO_DIRECTIVES } from './directives/macros.ts';
import { PLACEMENT_DIRECTIVES } from './directives/placement.ts';
import { assign, SYMBOL_DIRECTIVES } from './directives/symbols.ts';
import type { Fixup } from './fields.ts';
import { assembleInstruction } from './instruction.ts';
import { layOut } from './layout.ts';
import { callMacro } from './macro.ts';
import type { LineMark } from './output.ts';
import type { InputSection } from './section.ts';
import type { AsmSymbol } from './symbols.ts';
import { type Directive, type FindFile, Unit } from './unit.ts';

/** One assembled file, ready to link. */
export interface ObjectFile {
  readonly sections: readonly InputSection[];
  readonly symbols: readonly AsmSymbol[];
  readonly fixups: readonly Fixup[];
  readonly lines: readonly LineMark[];
  readonly sources: ReadonlyMap<string, string>;
}

const CONDITIONALS: ReadonlyMap<string, Directive> = new Map(Object.entries(CONDITIONAL_DIRECTIVES));
const DIRECTIVES: ReadonlyMap<string, Directive> = new Map(
  [
    CONDITIONAL_DIRECTIVES,
    DATA_DIRECTIVES,
    FILE_DIRECTIVES,
    MACRO_DIRECTIVES,
    PLACEMENT_DIRECTIVES,
    SYMBOL_DIRECTIVES,
  ].flatMap((group) => Object.entries(group)),
);

const NUMERIC_LABEL = /\d+(?=\s*:)/y;

function defineLabel({ symbols, output }: Unit, name: string, span: Span): void {
  const { position } = output;
  const numeric = name[0] >= '0' && name[0] <= '9';
  output.noteLabel(
    numeric ? symbols.defineNumeric(Number(name), position) : symbols.define(name, { kind: 'label', position }, span),
  );
}

function perform(unit: Unit, name: string, cursor: Cursor, span: Span): void {
  const lower = name.toLowerCase();
  const directive = DIRECTIVES.get(lower);
  const macro = unit.macros.get(lower);
  const instruction = INSTRUCTIONS.get(lower);
  if (cursor.accept('=')) assign(unit, name, cursor, span);
  else if (directive) directive(unit, cursor, span);
  else if (macro) callMacro(unit, macro, cursor, span);
  else if (instruction) assembleInstruction(unit, instruction, cursor, span);
  else if (name.startsWith('.')) throw new SourceError(`unknown directive '${name}'`, span);
  else {
    const hint = cursor.statement.column ? "';' starts a new statement; a comment starts with '#'" : undefined;
    throw new SourceError(`unknown instruction '${name}'`, span, { hint });
  }
  cursor.expectEnd();
}

function readStatement(unit: Unit, cursor: Cursor): void {
  if (unit.conditions.at(-1)?.active === false) {
    const start = cursor.mark();
    CONDITIONALS.get(cursor.name()?.toLowerCase() ?? '')?.(unit, cursor, cursor.span(start));
    return;
  }
  while (!cursor.atEnd) {
    const start = cursor.mark();
    const name = cursor.name() ?? cursor.match(NUMERIC_LABEL);
    if (name === undefined) throw cursor.unexpected('a label, an instruction or a directive');
    const span = cursor.span(start);
    if (cursor.accept(':')) defineLabel(unit, name, span);
    else perform(unit, name, cursor, span);
  }
}

export function assembleFile(
  file: SourceFile,
  findFile: FindFile,
  defines: Readonly<Record<string, number>>,
  reporter: Reporter,
): ObjectFile {
  const unit = new Unit(reporter, findFile);
  for (const [name, value] of Object.entries(defines)) {
    unit.symbols.define(name, { kind: 'value', expression: constant(value), fixed: false });
  }
  unit.open(file);
  for (let statement = unit.reader.next(); statement; statement = unit.reader.next()) {
    try {
      readStatement(unit, new Cursor(statement));
    } catch (error) {
      reporter.recover(error);
    }
  }
  for (const { span } of unit.conditions) reporter.error('this conditional has no .endif', span);

  const { fixups, lines } = unit.output;
  const sections = [...unit.output.sections.values()];
  layOut(sections, reporter);
  return { sections, symbols: [...unit.symbols.all()], fixups, lines, sources: unit.sources };
}
