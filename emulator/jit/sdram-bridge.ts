import type { Bus } from '../core/bus.ts';
import type { Sdram } from '../core/sdram.ts';
import { replay } from '../cpu/timed-steps.ts';
import { type BlockTiming, firstSdram, Timing } from './block-timing.ts';
import { Slot, UNSETTLED as UNSETTLED_DUE } from './frame.ts';

/** A copy, since an imported constant is looked up at every use. */
const UNSETTLED = UNSETTLED_DUE;

// A block's cost around a refresh depends only on its variant and on when the refresh is due, so it is remembered.
const MEMO_BITS = 15;
const DUE_BITS = 12;

const enum Memo {
  Key,
  Variant,
  /** The block's cycles, and above them how far the next refresh moves. */
  Result,
  Tag,
  Size,
}

/** Passes the SDRAMs' state between their model and translated code, and times what that cannot time itself. */
export class SdramBridge {
  /** The time from which translated code counts. */
  horizon = 0;
  private readonly sdrams: readonly Sdram[];
  private readonly sdram: Sdram | undefined;
  private readonly scratch: Int32Array;
  private readonly operands: Int32Array;
  private readonly memo = new Int32Array(Memo.Size << MEMO_BITS).fill(-1);

  constructor(
    private readonly bus: Bus,
    private readonly blocks: readonly BlockTiming[],
  ) {
    this.sdrams = bus.memories.flatMap(({ sdram }) => sdram ?? []);
    this.sdram = firstSdram(bus);
    this.scratch = bus.storage.scratch;
    this.operands = this.scratch.subarray(Slot.Operands);
  }

  /** Readies translated code to start at `time`, and to stop by `limit`. */
  enter(time: number, limit: number): void {
    // An SDRAM that is powering up holds an access for longer than any block allows for.
    let busy = 0;
    for (let i = 0; i < this.sdrams.length; i++) busy = Math.max(busy, this.sdrams[i].state.at - time);
    this.horizon = limit - busy;
    this.publish(time);
  }

  /** Brings the model up to date. */
  leave(time: number): void {
    const due = this.scratch[Slot.Due];
    if (due !== UNSETTLED) this.sdram?.settle(time, this.scratch[Slot.Tag], due + this.horizon);
  }

  /** The time after the first `count` instructions of a block. The model must be up to date. */
  timeAfter(block: BlockTiming, count: number, time: number): number {
    return replay(this.bus, block.steps, count, this.operands, time);
  }

  /** Called by translated code, with its own kind of time, for the end of a block that began at `time`. */
  readonly timeBlock = (id: number, time: number, variant: number): number => {
    const { scratch, memo } = this;
    const due = scratch[Slot.Due];
    const ahead = (due - time) | 0;
    if (due === UNSETTLED || (ahead + (1 << (DUE_BITS - 1))) >>> DUE_BITS) return this.replayBlock(id, time);
    const key = (id << DUE_BITS) | (ahead & ((1 << DUE_BITS) - 1));
    const hash = Math.imul(id + Math.imul(variant, 0x10001), 0x9e3779b1) >>> (32 - MEMO_BITS);
    const at = ((hash + ahead) & ((1 << MEMO_BITS) - 1)) * Memo.Size;
    if (memo[at + Memo.Key] === key && memo[at + Memo.Variant] === variant) {
      const result = memo[at + Memo.Result];
      scratch[Slot.Due] = due + (result >> 16);
      scratch[Slot.Tag] = memo[at + Memo.Tag];
      return (time + (result & 0xffff)) | 0;
    }
    const end = this.replayBlock(id, time);
    const moved = scratch[Slot.Due] - due;
    if (this.blocks[id].kind === Timing.Quiet && moved >= 0 && moved < 0x8000 && end - time < 0x10000) {
      memo[at + Memo.Key] = key;
      memo[at + Memo.Variant] = variant;
      memo[at + Memo.Result] = (moved << 16) | (end - time);
      memo[at + Memo.Tag] = scratch[Slot.Tag];
    }
    return end;
  };

  private replayBlock(id: number, time: number): number {
    const block = this.blocks[id];
    this.leave(time + this.horizon);
    const end = this.timeAfter(block, block.steps.length, time + this.horizon);
    this.publish(end);
    return end - this.horizon;
  }

  private publish(time: number): void {
    const { sdram, scratch } = this;
    if (sdram?.isSettled(time)) {
      scratch[Slot.Tag] = sdram.state.tag;
      scratch[Slot.Due] = sdram.state.refreshDue - this.horizon;
    } else {
      scratch[Slot.Due] = UNSETTLED;
    }
  }
}
