// Directives for debuggers and listings. Only .file and .loc have any effect.
import { readString } from '../../syntax/literals.ts';
import { readable } from '../../syntax/source.ts';
import type { Directive, Directives } from '../unit.ts';

const FRAME_NOTES = `sections startproc endproc def_cfa def_cfa_register def_cfa_offset adjust_cfa_offset offset
  val_offset rel_offset register restore undefined same_value remember_state restore_state return_column
  signal_frame window_save escape personality lsda label`.split(/\s+/);
const OTHERS = `ident version stabs stabn stabd func endfunc loc_mark_labels line linefile gnu_attribute
  list nolist title sbttl psize eject extern hidden protected internal noaltmacro`.split(/\s+/);

const ignore: Directive = (_, cursor) => void cursor.rest();

export const DEBUGGING_DIRECTIVES: Directives = {
  ...Object.fromEntries([...FRAME_NOTES.map((name) => `cfi_${name}`), ...OTHERS].map((name) => [`.${name}`, ignore])),
  '.file': (unit, cursor) => {
    if (/\d/.test(cursor.peek())) {
      const number = unit.number(cursor);
      let path = readString(cursor, unit.reporter);
      if (cursor.peek() === '"') {
        const name = readString(cursor, unit.reporter);
        path = name.startsWith('/') ? name : `${path}/${name}`;
      }
      unit.numberedFiles.set(number, readable(path));
    }
    cursor.rest();
  },
  '.loc': (unit, cursor) => {
    const start = cursor.mark();
    const file = unit.numberedFiles.get(unit.number(cursor));
    if (file === undefined) throw cursor.error('no .file has this number', start, 'write .file 1 "name.c" first');
    unit.output.current.section.statedLine = { file, number: unit.number(cursor) };
    cursor.rest();
  },
};
