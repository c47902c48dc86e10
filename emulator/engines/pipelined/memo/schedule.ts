// When to leave the stage loop for the player, and when to record. It only affects speed.

/** `always` is for tests. */
export type Policy = 'never' | 'when-worthwhile' | 'always';

/** The cycles before the first visit. A shorter run would not repay even the JavaScript engine's work on the player. */
const FIRST_PAUSE = 2 ** 20;
/** The cycles between visits double from the first to the second for as long as the player gets too few for their cost. */
const SHORTEST_PAUSE = 24;
const LONGEST_PAUSE = 16_384;
const WORTHWHILE_CYCLES = 256;
/** So long after a refresh, the pipeline is usually back in a state that it is often in. */
const AFTER_REFRESH = 40;
/** So many cycles pay for recording one transition, which keeps that to a small share of the time. */
const CYCLES_PER_TRANSITION = 256;
const MOST_CREDIT = 2 ** 23;
const SIGHTING_BITS = 14;
/** A large program meets a refresh in too many ways to record them all. One must first have come so often, and lately. */
const SIGHTINGS = 3;

export class Schedule {
  /** The cycles to run before the next visit. */
  untilVisit: number;
  private pause = SHORTEST_PAUSE;
  private credit = 0;
  /** For some ways of meeting a refresh: a hash, times 4, plus how often that has come. */
  private sightings: Int32Array | undefined;

  constructor(private readonly policy: Policy) {
    this.untilVisit = { never: Number.POSITIVE_INFINITY, 'when-worthwhile': FIRST_PAUSE, always: 0 }[policy];
  }

  get mayRecord(): boolean {
    return this.policy === 'always' || this.credit > 0;
  }

  /** The stage loop or the player has run. */
  noteRun(cycles: number): void {
    this.untilVisit -= cycles;
    this.credit = Math.min(MOST_CREDIT, this.credit + cycles);
  }

  noteRecording(): void {
    this.credit -= CYCLES_PER_TRANSITION;
  }

  /** Notes a way of meeting a refresh, and says whether to record it. */
  isFrequent(hash: number): boolean {
    this.sightings ??= new Int32Array(1 << SIGHTING_BITS);
    const slot = hash >>> (32 - SIGHTING_BITS);
    const before = (this.sightings[slot] ^ (hash << 2)) >>> 0;
    this.sightings[slot] = (hash << 2) | (before < SIGHTINGS ? before + 1 : 1);
    return this.policy === 'always' || before === SIGHTINGS;
  }

  /** A visit has ended, in which the player ran so many cycles. */
  noteVisit(played: number): void {
    this.pause = played >= WORTHWHILE_CYCLES ? SHORTEST_PAUSE : Math.min(2 * this.pause, LONGEST_PAUSE);
    this.untilVisit = this.policy === 'always' ? 0 : this.pause;
  }

  /** It has ended for a refresh, which is due after so many cycles. */
  noteRefresh(phase: number): void {
    this.untilVisit = Math.max(0, phase) + AFTER_REFRESH;
  }
}
