// Moves the instructions through the stages. This loop and the parts that it calls hold all the rules of the timing.
//
// All the stages move together, at the end of an instruction's last cycle in the last stage, so time goes from one
// move to the next. An instruction starts and takes effect in that stage, where nothing can cancel it. The stages
// before it hold words that may yet be discarded, and decide what is fetched.
import { Operation } from '../../../assembler/isa/operation.ts';
import { Register } from '../../../assembler/isa/registers.ts';
import { isTaken } from '../../../assembler/isa/traits.ts';
import { calculate } from '../../cpu/calculate.ts';
import { type Cpu, INTERRUPT } from '../../cpu/cpu.ts';
import { CodeWindow } from '../code-window.ts';
import type { Stop } from '../engine.ts';
import { Info, keyOf } from './decode.ts';
import { DELAY_LENGTH, DelaySkipper } from './delay-skipper.ts';
import type { Parts } from './parts.ts';
import { PollSkipper } from './poll-skipper.ts';
import { branchesAhead } from './predictor.ts';
import { Address, slotOf } from './stages.ts';
import { UNMEASURED } from './unmeasured.ts';

export class StageLoop {
  // How far the slice has come, and why it must end there.
  time = 0;
  count = 0;
  stop: Stop['reason'] | undefined;
  readonly polls: PollSkipper;
  readonly delays: DelaySkipper;
  readonly window: CodeWindow;
  /** The bits that the program counter has. */
  readonly pcMask: number = 0;
  /** The base of the first memory that code ran from. */
  private codeBase: number | undefined;

  constructor(
    private readonly cpu: Cpu,
    private readonly parts: Parts,
  ) {
    this.polls = new PollSkipper(cpu, parts);
    this.delays = new DelaySkipper(cpu, parts);
    this.window = new CodeWindow(cpu);
    this.pcMask = (-1 >>> (32 - cpu.description.instructionAddressBits)) & ~3;
  }

  /** A slice has begun. */
  begin(): void {
    this.time = this.count = 0;
    this.stop = undefined;
    this.parts.steps.begin();
    this.parts.dataUnit.plain.begin();
    this.polls.begin();
    this.delays.begin();
  }

  /** Runs to the first instruction that starts after so many cycles, or makes one move if that is 0. It may end sooner. */
  // One long function with the stages in its variables and the fields cut out by hand, as in the interpreter.
  // A round of its loop is the time from one move to the next. Every `| 0` keeps a variable a machine integer.
  run(cycles: number): void {
    const { cpu, window, parts } = this;
    const { slice, registers: r } = cpu;
    const { stages, decoder, frontEnd, executor, masters, dataUnit, lines, predictor, steps } = parts;
    const { plain } = dataUnit;
    const { settled, words } = parts.instructionCache.state;
    // The JavaScript engine is slow to test a value that it does not know to be a boolean.
    const followsSteps = steps.areFollowed === true;
    const isFast = cpu.description.core === 'f' ? 1 : 0;
    const windowBase = window.base | 0;
    const windowSize = window.size | 0;
    const pcMask = this.pcMask | 0;
    const lineMask = (settled.length - 1) | 0;
    const wordMask = (words.length - 1) | 0;
    // biome-ignore format: a stage a line
    let fPc = stages.fPc | 0, fWord = stages.fWord | 0, fInfo = stages.fInfo | 0,
      dPc = stages.dPc | 0, dWord = stages.dWord | 0, dInfo = stages.dInfo | 0,
      ePc = stages.ePc | 0, eWord = stages.eWord | 0, eInfo = stages.eInfo | 0,
      mPc = stages.mPc | 0, mWord = stages.mWord | 0, mInfo = stages.mInfo | 0,
      pc = stages.pc | 0, word = stages.word | 0, info = stages.info | 0;
    let restartAt = stages.restartAt | 0;
    let time = this.time | 0;
    let count = this.count | 0;
    const pauseAt = (time + Math.max(cycles, 1)) | 0;
    // Before this time, an instruction in the window has nothing to stop it, interrupt it or observe it.
    let horizon = 0;
    let stop: Stop['reason'] | undefined;

    for (;;) {
      // The instruction in the last stage starts. Filling an empty pipeline counts as part of the first.
      if (info !== Info.Bubble) {
        if (time >= horizon || (pc - windowBase) >>> 0 >= windowSize >>> 0) {
          if (followsSteps) steps.end(pc, time);
          if (time >= slice.limit && count > 0) {
            stop = 'cycle-limit';
            break;
          }
          if ((pc - windowBase) >>> 0 >= windowSize >>> 0) {
            stop = this.openWindow(pc);
            break;
          }
          if (time >= pauseAt) break;
          if (followsSteps) steps.start(info, word, pc, time);
          else horizon = Math.min(pauseAt, slice.undisturbedUntil) | 0;
        }
        count = (count + 1) | 0;
        // These results are forwarded, so the instruction in M may need them.
        if (info & Info.Simple) {
          const result = calculate(info & Info.Operation, r[word >>> 27], r[(word >> 22) & 31], (word << 10) >> 16);
          r[(word >> (info & Info.ReadsB ? 17 : 22)) & 31] = result;
          r[Register.Zero] = 0;
        } else if ((info & Info.Operation) === Operation.Nextpc && word & (31 << 17)) r[(word >> 17) & 31] = pc + 4;
      }

      // F looks its word up, in the cycle of the last move.
      if ((fInfo & Info.Operation) === Info.Unfetched) {
        if (mInfo & Info.Indirect) fPc = r[mWord >>> 27] & pcMask;
        const isSettled = settled[(fPc >>> 5) & lineMask] === (fPc & -32);
        // Behind a miss, the word is discarded in any case.
        if (dInfo !== Info.Missed && (isSettled || frontEnd.hitsAfterAll(fPc, time - 1))) {
          fWord = words[(fPc >>> 2) & wordMask];
          fInfo = decoder[(fWord & 63) | ((fWord >> 5) & 0xfc0)] | (fInfo & Info.Refetched);
          // Without a predictor, a branch backwards is expected to be taken: see `Info.Redirects`.
          if (predictor === undefined) fInfo |= (fInfo << 1) & fWord & Info.Redirects;
          else if (fInfo & Info.Conditional)
            fInfo |= predictor.forecast(fPc, branchesAhead(dInfo, eInfo, mInfo), (time - 1) | 0);
        } else fInfo = Info.Missed;
      }

      // M works out where a jump leads. A miss behind one that went the wrong way starts no fill.
      if (mInfo & Info.Unresolved) {
        let next: number;
        mInfo ^= Info.Unresolved;
        if (mInfo & Info.Conditional) {
          const taken = isTaken(mInfo & Info.Operation, r[mWord >>> 27], r[(mWord >> 22) & 31]) === true ? 1 : 0;
          predictor?.learn(taken, (time - 1) | 0);
          if ((mInfo ^ -taken) & Info.Redirects) mInfo |= Info.Mispredicted;
          next = (mPc + 4 + (((mWord << 10) >> 16) & -taken)) | 0;
        } else next = frontEnd.successorOf(mInfo, mWord, mPc) | 0;
        stages.mTarget = next;
        const stepsBack = next === ((mPc - 4) | 0);
        // These may end the run, or need a warning.
        if (next === mPc || next & 3 || (stepsBack && !(mInfo & Info.Conditional))) mInfo |= Info.Acts;
        if (!isFast) {
          info = mInfo;
          stages.target = next;
          if (followsSteps) steps.info = info;
        }
        if (mInfo & (Info.Restarts | Info.Mispredicted)) {
          restartAt = next & pcMask;
          masters.forgetMiss();
        } else if (stepsBack && mInfo & Info.Conditional) {
          const rounds = this.delays.skip(mWord, mPc, time, count) | 0;
          time = (time + Math.imul(rounds, this.delays.period)) | 0;
          count = (count + rounds * DELAY_LENGTH) | 0;
        }
      }

      // The last stage holds the others up until its last cycle.
      let last = time;
      let acts = info & Info.Acts;
      if (info & Info.Access) {
        const address = (r[word >>> 27] + ((word << 10) >> 16)) | 0;
        const traits = (info >> Info.DetailShift) & Info.DetailMask;
        const at = plain.placeOf(word, traits, address);
        dataUnit.follow(mInfo, mWord);
        if (at !== 0) {
          last = dataUnit.runPlain(address, traits, time) | 0;
          horizon = Math.min(horizon, slice.undisturbedUntil) | 0;
          plain.perform(info & Info.Operation, (word >> 22) & 31, at);
          acts = 0;
        }
      }
      if (acts !== 0) {
        if (info & Info.Access) {
          last = executor.access(info, word, pc, time) | 0;
          last = (last + this.polls.skip(last, count, dInfo | eInfo | mInfo)) | 0;
          count = (count + this.polls.instructions) | 0;
        } else last = executor.execute(info, word, pc, time) | 0;
        horizon = Math.min(horizon, slice.undisturbedUntil) | 0;
        r[Register.Zero] = 0;
        if (executor.isSurprising === true) {
          executor.isSurprising = false;
          stop = executor.stop;
          executor.stop = undefined;
          if (stop !== undefined) {
            count = (count - 1) | 0;
            break;
          }
          restartAt = executor.next & pcMask;
          mInfo = Info.Bubble;
          masters.forgetMiss();
        }
      }

      // All move on.
      const mayInterrupt = last >= horizon && last > slice.quietUntil;
      const isInterrupted = mayInterrupt && frontEnd.isInterrupted(info, word, last) === true;
      // The late results that D waits for, a bit for each register.
      let held = 0;
      if (isFast) {
        if ((eInfo | mInfo) & Info.Late) {
          // A result goes to rC or else rB. Of those that name no rB, a miss, `call` and `jmpi` name no rA either.
          if (eInfo & Info.Late) held = 1 << (eWord >> (eInfo & Info.ReadsB ? 17 : 22));
          if (mInfo & Info.Late) held |= 1 << (mWord >> (mInfo & Info.ReadsB ? 17 : 22));
          if (dInfo & Info.ReadsB) held &= ((1 << (dWord >>> 27)) | (1 << (dWord >> 22))) & ~1;
          else held &= dInfo === Info.Bubble || dInfo & Info.Redirects ? 0 : (1 << (dWord >>> 27)) & ~1;
        }
        pc = mPc;
        word = mWord;
        info = mInfo;
      }
      stages.target = isFast && info !== Info.Bubble ? stages.mTarget : 0;
      stages.mTarget = 0;
      const from = time;
      time = (last + 1) | 0;
      if (restartAt !== Address.None) {
        if ((mInfo & Info.Operation) === Operation.Barrier) frontEnd.leaveM(mWord, from, last);
        mInfo = eInfo = dInfo = Info.Bubble;
        fPc = restartAt;
        fInfo = Info.Unfetched;
        restartAt = Address.None;
        // The /s restarts at every call and return, so the moves that only fill it again are made here at once.
        // biome-ignore format: a stage a line
        while (!isFast && cycles !== 0 && mInfo === Info.Bubble && time < slice.quietUntil) {
          if (settled[(fPc >>> 5) & lineMask] !== (fPc & -32)) break;
          if (dInfo & Info.Redirects || (dInfo & Info.Operation) === Operation.Rdctl) break;
          fWord = words[(fPc >>> 2) & wordMask];
          const fetched = decoder[(fWord & 63) | ((fWord >> 5) & 0xfc0)];
          mPc = ePc; mWord = eWord; mInfo = eInfo;
          ePc = dPc; eWord = dWord; eInfo = dInfo;
          dPc = fPc; dWord = fWord; dInfo = fetched | ((fetched << 1) & fWord & Info.Redirects);
          fPc = (fPc + 4) & pcMask;
          time = (time + 1) | 0;
        }
      } else {
        mPc = ePc;
        mWord = eWord;
        mInfo = eInfo;
        ePc = dPc;
        eWord = dWord;
        eInfo = dInfo;
        if (held !== 0) {
          // D and F stand still.
          eInfo = Info.Bubble;
        } else if (dInfo & (Info.Redirects | Info.Indirect)) {
          if (dInfo === Info.Missed) {
            eInfo = Info.Bubble;
            fPc = dPc;
            fInfo = frontEnd.retry(dPc, last) | 0;
          } else {
            // Branches read their B field, and `call` and `jmpi` have none.
            const isRelative = dInfo & Info.ReadsB;
            fPc =
              (isRelative ? (dPc + 4 + ((dWord << 10) >> 16)) | 0 : (dPc & 0xf0000000) | ((dWord >>> 6) << 2)) & pcMask;
            fInfo = dInfo & Info.Indirect ? Info.Bubble : Info.Unfetched;
          }
          dInfo = Info.Bubble;
        } else {
          if ((eInfo & Info.Operation) === Operation.Rdctl) stages.lines[slotOf(ePc)] = lines.pending(last);
          dPc = fPc;
          dWord = fWord;
          dInfo = fInfo;
          if (dInfo === Info.Missed) {
            masters.noteMiss(dPc, time);
            if ((eInfo | mInfo | (isFast ? info : 0)) === Info.Bubble) time = frontEnd.skipRetries(dPc, time) | 0;
          } else if (isInterrupted && dInfo !== Info.Bubble) dInfo = decoder[keyOf(INTERRUPT)] | Info.Interrupt;
          fPc = (fPc + 4) & pcMask;
          fInfo = Info.Unfetched;
        }
      }
      if (!isFast) {
        pc = mPc;
        word = mWord;
        info = mInfo;
      }
      if (cycles === 0) break;
    }
    stages.fPc = fPc;
    stages.fWord = fWord;
    stages.fInfo = fInfo;
    stages.dPc = dPc;
    stages.dWord = dWord;
    stages.dInfo = dInfo;
    stages.ePc = ePc;
    stages.eWord = eWord;
    stages.eInfo = eInfo;
    stages.mPc = mPc;
    stages.mWord = mWord;
    stages.mInfo = mInfo;
    stages.pc = pc;
    stages.word = word;
    stages.info = info;
    stages.restartAt = restartAt;
    this.time = time;
    this.count = count;
    this.stop = stop;
  }

  openWindow(pc: number): Stop['reason'] | undefined {
    const { window } = this;
    const obstacle = window.open(pc);
    if (obstacle) return obstacle;
    this.codeBase ??= window.memory.base;
    if (this.codeBase !== window.memory.base) this.cpu.bus.timingReasons.add(UNMEASURED.secondCodeMemory);
    return undefined;
  }
}
