// Which instructions the player can run. It leaves any that may trap, warn, stop the run or use the control registers.
import { signed16 } from '../../../../assembler/isa/fields.ts';
import { Operation } from '../../../../assembler/isa/operation.ts';
import { isCall, isDivide, isJump, isMultiply } from '../../../../assembler/isa/traits.ts';
import type { Cpu } from '../../../cpu/cpu.ts';
import { isFloatingPoint } from '../../../cpu/floating-point.ts';
import { Info } from '../decode.ts';
import type { Parts } from '../parts.ts';
import { isCalculation } from './calculations.ts';

/** A jump to itself or to the word before may end the run, or close a delay loop that can be skipped. */
const isUsualJump = (pc: number, target: number): boolean => (target & 3) === 0 && (pc - target) >>> 0 > 4;

/** For the instruction that starts in the next move. */
export function canStart(cpu: Cpu, { stages }: Parts): boolean {
  const { info, word, pc, target } = stages;
  const operation: Operation = info & Info.Operation;
  if (!(info & Info.Acts) || info & (Info.Access | Info.Shift)) return true;
  if (isCall(operation) && !(info & Info.Unresolved) && !isUsualJump(pc, target)) return false;
  if (operation === Operation.Unimplemented) return cpu.description.hasFloatingPoint === true && isFloatingPoint(word);
  return isCalculation(stages, cpu.model) || isMultiply(operation) || isDivide(operation);
}

/** For what M holds in the next move, given whether it is a branch that is taken, and the register of a jump. */
export function canResolve({ stages, frontEnd }: Parts, taken: number, register: number): boolean {
  const { mInfo, mWord, mPc } = stages;
  if (!(mInfo & Info.Unresolved)) return true;
  if (mInfo & Info.Conditional) return isUsualJump(mPc, mPc + 4 + taken * signed16(mWord));
  const target = mInfo & Info.ThroughRegister ? register : frontEnd.successorOf(mInfo, mWord, mPc);
  return isJump(mInfo & Info.Operation) && isUsualJump(mPc, target);
}
