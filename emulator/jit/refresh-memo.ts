// A block's cost around a refresh depends only on its variant and on when the refresh is due. Those
// that the SDRAM model has worked out are kept in a hash table, which translated code reads by itself.
import type { Storage } from '../core/storage.ts';
import { Slot, slotAddress } from './frame.ts';
import { Callee, Code, Op } from './wasm.ts';

const INDEX_BITS = 15;
const MIXERS = [0x9e3779b1, 0x85ebca6b] as const;

/** The words of an entry. */
const enum Field {
  /** The block's number, and below it the cycles from its start to the refresh. Each fits 16 bits. */
  Key,
  Variant,
  /** How far the next refresh moves, and below it the block's cycles. */
  Result,
  Tag,
  Size,
}

/** The locals of `emitRecall`'s function. */
const enum Local {
  Id,
  Time,
  Variant,
  Ahead,
  Entry,
  Result,
}

export function forgetCosts(scratch: Int32Array): void {
  scratch.fill(-1, Slot.Memo, Slot.Memo + (Field.Size << INDEX_BITS));
}

/** The open row is taken from `Slot.Tag`. */
export function rememberCost(
  scratch: Int32Array,
  id: number,
  variant: number,
  ahead: number,
  cycles: number,
  moved: number,
): void {
  if (ahead >>> 16 || cycles >>> 16 || !(moved >= 0 && moved <= 0xffff)) return;
  const hash = (Math.imul(id, MIXERS[0]) + Math.imul(variant, MIXERS[1])) >>> (32 - INDEX_BITS);
  const entry = Slot.Memo + Field.Size * ((hash + ahead) & ((1 << INDEX_BITS) - 1));
  scratch[entry + Field.Key] = (id << 16) | ahead;
  scratch[entry + Field.Variant] = variant;
  scratch[entry + Field.Result] = (moved << 16) | cycles;
  scratch[entry + Field.Tag] = scratch[Slot.Tag];
}

/** A function from a block's number, start and variant to its end. */
export function emitRecall(storage: Storage): Code {
  const code = new Code();
  const due = slotAddress(storage, Slot.Due);
  const load = (field: Field): Code => code.get(Local.Entry).memory(Op.Load, slotAddress(storage, Slot.Memo + field));
  code.open(Op.Block, 'miss');
  code.loadFrom(due).get(Local.Time).op(Op.Sub).tee(Local.Ahead).with(Op.ShrU, 16).branch(Op.BrIf, 'miss');
  code.get(Local.Id).with(Op.Mul, MIXERS[0]).get(Local.Variant).with(Op.Mul, MIXERS[1]).op(Op.Add);
  code
    .with(Op.ShrU, 32 - INDEX_BITS)
    .get(Local.Ahead)
    .op(Op.Add)
    .with(Op.And, (1 << INDEX_BITS) - 1);
  code.with(Op.Mul, 4 * Field.Size).set(Local.Entry);
  load(Field.Key).get(Local.Id).with(Op.Shl, 16).get(Local.Ahead).op(Op.Or).op(Op.Ne).branch(Op.BrIf, 'miss');
  load(Field.Variant).get(Local.Variant).op(Op.Ne).branch(Op.BrIf, 'miss');
  load(Field.Result).set(Local.Result);
  code.const(0).loadFrom(due).get(Local.Result).with(Op.ShrU, 16).op(Op.Add).memory(Op.Store, due);
  code.const(0);
  load(Field.Tag).memory(Op.Store, slotAddress(storage, Slot.Tag));
  code.get(Local.Time).get(Local.Result).with(Op.And, 0xffff).op(Op.Add).op(Op.Return);
  code.end();
  return code.get(Local.Id).get(Local.Time).get(Local.Variant).indexed(Op.Call, Callee.Host);
}
