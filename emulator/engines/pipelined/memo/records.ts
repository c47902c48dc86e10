// The layout of the graph's records. They are words in one array, in the order in which they were first run, since the
// speed of a large program depends on the host's caches.

/** The words of a record. A state's record also holds its first transition, which is often its only one. */
export const enum Field {
  // Of a state: the instruction that starts, if any, and what M holds.
  Info,
  Word,
  MInfo,
  MWord,
  Pc,
  /** Where its row of numbers is. */
  Row,

  // Of a transition. It applies only for this `Key`, and for this value of the register of a jump in M.
  Key,
  Target,
  Flags,
  Cycles,
  Next,
  /** The transition to try if this one does not apply. */
  Other,

  // Each of these belongs to a `Flag`.
  Calculations,
  Lines,
  Fetch,
  Reach,
  FirstRow,
  LastRow,
  Fill,
  FillStart,
  FetchedWord,
  Size,

  // A transition that meets a refresh has no reach, and one with a record to itself has no state's fields.
  RefreshStep = Reach,
  From = Info,
  Phase = Word,
  NextInBucket = Pc,
}

/** What the registers and the data cache decide about a move. */
export const enum Key {
  /** The branch in M is taken. */
  Taken = 1,
  /** An access hits the data cache or misses it, and the instruction behind waits for the same word. */
  FollowerWaits = 1 << 1,
  UsesBus = 1 << 2,
  WritesBack = 1 << 3,
  ToOpenRow = 1 << 4,
  /** With no data cache, the first byte's place in its word. For a shift, its extra cycles. */
  AmountShift = 5,
  /** The slaves that an access reads from and writes back to. */
  SlaveShift = 7,
  VictimShift = 18,
  /** The player must leave the move to the stage loop. */
  Unusual = -2,
  /** In a state that has no transition of its own yet. */
  None = 0x3fffffff,
}

export const enum Flag {
  /** It applies only if so many lines are as `Lines` lists them: an address, plus 1 if that line is whole in the cache. */
  LineCount = 3,
  /** The line of `Fetch` is not a known one, so the cache must have `FetchedWord` there. Or it must have no word. */
  ChecksWord = 1 << 2,
  ChecksNoWord = 1 << 18,
  /** It applies only if the branch at `Fetch` is forecast as the bit `Info.Redirects` says. So many others are ahead of it. */
  Forecasts = 1 << 3,
  AheadShift = 4,
  /** Only if no refresh falls due for `Reach` cycles, by when the SDRAM is at rest again. */
  AvoidsRefresh = 1 << 6,
  /** Only if `rowMatches` gives the four bits above this. The two above those say whose row it `Opens`. */
  ChangesRow = 1 << 7,
  MatchesShift = 8,
  OpensShift = 12,

  /** The next refresh moves on by `RefreshStep`. */
  MeetsRefresh = 1 << 14,
  /** The fill for the address `Fill` takes over its line, whose words are at `FillStart` in the storage. */
  Installs = 1 << 15,
  /** The instruction has work for the executor. */
  Executes = 1 << 16,
  Calculates = 1 << 17,
  /** How many instructions start. */
  CountShift = 24,
}

export const enum Opens {
  FirstFill,
  LastFill,
  Access,
  WriteBack,
}

export const enum None {
  Record = 0,
  // In place of a row of the SDRAM. No two of these, or the controller's own `NO_ROW`, may match.
  FillRow = -2,
  AccessRow = -3,
  /** The phase of a transition that applies at many. */
  Phase = 0x3fffffff,
}

/** The most that start in one transition. */
export const MOST_INSTRUCTIONS = 32;

/**
 * Which rows are the same, of the open one, the instruction's, and those of the first and the last fill at work in a
 * transition. The SDRAM's timing depends on nothing else about them.
 */
export const rowMatches = (open: number, access: number, first: number, last: number): number =>
  (first === open ? 1 : 0) | (access === open ? 2 : 0) | (access === first ? 4 : 0) | (access === last ? 8 : 0);
