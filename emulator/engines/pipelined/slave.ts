// A slave's port, as the core's two masters meet it: who gets it when, and how long each word takes.
import { ALL_LANES } from '../../bus/device.ts';
import type { InterconnectKind, SlavePort } from '../../system/system.ts';
import { answerCycles, carries } from '../../timing/interconnect.ts';
import { type SdramController, WRITING } from '../../timing/sdram-controller.ts';
import { COUNT_MASK, LONG_AGO, rebased, resumed } from './times.ts';

export const enum Master {
  Instruction,
  Data,
}

const enum Ring {
  /** The interconnect awaits at most so many beats from an SDRAM. */
  Size = 8,
  Mask = Size - 1,
}

export interface SlaveState {
  /** The cycle after it took its last request, and whose that was. */
  freeAt: number;
  owner: Master;
  /** For an SDRAM: when the latest beats that were read are answered, as a ring, and the place of the oldest. */
  answers: number[];
  oldest: number;
}

export class Slave {
  readonly state: SlaveState;
  /** When the word of the last read reaches its master. */
  answered = 0;
  /** How many words it has moved. */
  transfers = 0;
  private readonly arbiterCycles: number = 0;
  private readonly readWaits: number = 0;
  private readonly writeWaits: number = 0;
  private readonly latency: number = 0;
  // Of an SDRAM.
  private readonly widthBytes: number = 0;
  private readonly wordBeats: number = 0;
  readonly rowMask: number = 0;

  constructor(
    /** Its place among the slaves, by which plain data can name it. */
    readonly id: number,
    port: SlavePort,
    interconnect: InterconnectKind | undefined,
    readonly sdram?: SdramController,
  ) {
    const answers = Array.from({ length: sdram ? Ring.Size : 0 }, () => LONG_AGO);
    this.state = { freeAt: LONG_AGO, owner: Master.Data, answers, oldest: 0 };
    this.arbiterCycles = port.arbiterCycles;
    this.widthBytes = sdram?.counts.widthBytes ?? 4;
    this.wordBeats = (4 / this.widthBytes) | 0;
    this.rowMask = -(sdram?.counts.rowBytes ?? 1);
    this.readWaits = port.readWaits;
    this.writeWaits = port.writeWaits;
    if (sdram) this.latency = answerCycles({ ...sdram.counts, crossesClocks: port.crossesClocks });
    else this.latency = Math.max(interconnect === 'sopc' ? 0 : 1, port.readLatency);
  }

  /** When a request would reach it, unless the other master's came first. A master that follows on keeps its grant. */
  grantFor(master: Master, presented: number): number {
    const { freeAt, owner } = this.state;
    return master === owner && presented <= freeAt ? freeAt : Math.max(freeAt, presented + this.arbiterCycles);
  }

  /**
   * Serves requests for `count` words of one line, which follow each other. The first reaches it at `granted`.
   * Returns the cycle in which the last is accepted.
   *
   * An SDRAM takes them as beats. One with none of the bytes takes its cycle, and its turn among the answers, but never
   * reaches the controller.
   */
  transfer(master: Master, granted: number, offset: number, lanes: number, isWrite: boolean, count: number): number {
    const { state, sdram } = this;
    let time = (granted - 1) | 0;
    if (sdram === undefined) {
      time += count * (1 + (isWrite ? this.writeWaits : this.readWaits));
      this.answered = time + this.latency;
    } else {
      const { answers } = state;
      const isRead = isWrite === false;
      const row = (offset & this.rowMask) | (isRead ? 0 : WRITING);
      const beats = Math.imul(count, this.wordBeats);
      let { oldest } = state;
      let answered = answers[(oldest - 1) & Ring.Mask];
      for (let beat = 0; beat < beats; beat++) {
        time = (Math.max(time, answers[oldest]) + 1) | 0;
        let ready = (time + 1) | 0;
        if (lanes === ALL_LANES || carries(lanes, beat * this.widthBytes, this.widthBytes)) {
          ready = (sdram.transfer(time, row) + this.latency) | 0;
          time = sdram.accepted;
        }
        let done = 1;
        const left = (beats - beat - 1) | 0;
        if (left > 3) {
          // The rest of a line usually follows at a beat a cycle. Answers come in order, so only the last can hold it up.
          const more = isRead ? Math.min(left, Ring.Size - 1) : left;
          const awaited = isRead ? answers[(oldest + more) & Ring.Mask] : time;
          if (sdram.stream(more, Math.max(time + more, awaited + 1))) {
            time = sdram.accepted;
            beat += more;
            done += more;
          }
        }
        if (!isRead) continue;
        answered = Math.max((ready - 1) | 0, answered);
        do {
          answers[oldest] = answered = (answered + 1) | 0;
          oldest = (oldest + 1) & Ring.Mask;
        } while (--done > 0);
      }
      state.oldest = oldest;
      this.answered = answered;
    }
    this.transfers = (this.transfers + count) & COUNT_MASK;
    state.owner = master;
    state.freeAt = time + 1;
    return time;
  }

  save(row: Int32Array, at: number, now: number): number {
    const { state } = this;
    const { answers, oldest } = state;
    row[at] = rebased(state.freeAt, now);
    row[at + 1] = state.owner;
    for (let i = 0; i < answers.length; i++) row[at + 2 + i] = rebased(answers[(oldest + i) & Ring.Mask], now);
    return at + 2 + answers.length;
  }

  load(row: Int32Array, at: number, now: number): number {
    const { state } = this;
    const { answers } = state;
    state.freeAt = resumed(row[at], now);
    state.owner = row[at + 1];
    state.oldest = 0;
    for (let i = 0; i < answers.length; i++) answers[i] = resumed(row[at + 2 + i], now);
    return at + 2 + answers.length;
  }

  rebase(now: number): void {
    const { state } = this;
    const { answers } = state;
    // Most slaves are devices that are not in use.
    if (state.freeAt === LONG_AGO && this.sdram === undefined) return;
    state.freeAt = rebased(state.freeAt, now);
    for (; state.oldest > 0; state.oldest--) answers.push(answers.shift() as number);
    for (let i = 0; i < answers.length; i++) answers[i] = rebased(answers[i], now);
  }
}
