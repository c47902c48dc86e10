import { encodingOf, fieldA, fieldB, fieldC, signed16, unsigned5, unsigned16 } from '../../assembler/isa/fields.ts';
import { bitsOf } from '../../assembler/isa/instructions.ts';
import { Operation } from '../../assembler/isa/operation.ts';
import { Register } from '../../assembler/isa/registers.ts';
import type { Sdram } from '../core/sdram.ts';
import { codeWindowAt } from './code-window.ts';
import { DATA_PRESENTED, economyCycles, IPENDING_SAMPLED, IRQ_SAMPLED } from './core-model.ts';
import type { Cpu } from './cpu.ts';
import { DataPort, halfwordOf, lanesOf } from './data-port.ts';
import type { Engine, RunLimits, Stop } from './engine.ts';
import { highProduct, quotient } from './multiply-divide.ts';
import { type Lookalike, lookalikeOf } from './unused-encodings.ts';

/** An interrupt replaces the fetched instruction with this. */
const TRAP = bitsOf('trap') | 0;
/** The HAL's `_exit` runs `cmpltui r0, r0, N` with one of these, then branches to itself. */
const EXIT_SUCCESS = 0x002af0b0;
const EXIT_FAILURE = 0x002af070;

const CYCLE_LIMIT: Stop = { reason: 'cycle-limit' };

export class Interpreter implements Engine {
  private readonly port: DataPort;

  constructor(private readonly cpu: Cpu) {
    this.port = new DataPort(cpu);
  }

  /** It decodes each word as it runs it, so there is nothing to forget. */
  storageChanged(): void {}

  // One long function, because its state must stay in local variables to be fast.
  run({ untilCycle, breakpoints, passStops }: RunLimits): Stop {
    const { cpu, port } = this;
    const { state, bus, registers: r } = cpu;
    const { operations, cycles, cyclesPerShiftedBit } = cpu.model;
    const { words } = bus.storage;
    let pc = state.pc | 0;
    let { cycle, instructions } = state;
    let stop = CYCLE_LIMIT;

    // The code window. It starts empty, so the first instruction opens one.
    let codeBase = 0;
    let codeSize = 0;
    let codeToOffset = 0;
    let codeStart = 0;
    let fetchWaits = 0;
    let sdram: Sdram | undefined;
    // No enabled interrupt line is high before this cycle.
    let quietUntil = Number.NEGATIVE_INFINITY;

    running: while (cycle < untilCycle) {
      if ((pc - codeBase) >>> 0 >= codeSize) {
        const address = (pc >>> 0) % 2 ** cpu.description.instructionAddressBits;
        const atBreakpoint = breakpoints?.has(address);
        const window = atBreakpoint ? undefined : codeWindowAt(bus, address, breakpoints);
        if (window || atBreakpoint) pc = address | 0;
        if (!window) {
          stop = { reason: atBreakpoint ? 'breakpoint' : 'fault' };
          break;
        }
        ({ base: codeBase, size: codeSize, toOffset: codeToOffset } = window);
        ({ start: codeStart, fetchWaits, sdram } = window.memory);
      }

      const offset = (pc + codeToOffset) | 0;
      const fetched = sdram === undefined ? cycle + fetchWaits : sdram.fetch(cycle, offset);
      let word = words[(codeStart + offset) >>> 2];
      if (fetched > quietUntil) {
        const enabled = cpu.enabledLines;
        if (enabled === 0) quietUntil = Number.POSITIVE_INFINITY;
        else if (bus.pendingLines(fetched + IRQ_SAMPLED, enabled)) word = TRAP;
        else quietUntil = bus.nextLineEvent(fetched + IRQ_SAMPLED, enabled);
      }

      const encoding = encodingOf(word);
      let operation: Operation = operations[encoding];
      let cost = cycles[encoding];
      let quirk: Lookalike['quirk'];
      if (operation === Operation.Unused) {
        cpu.warn('unused-encoding', pc, cycle, word);
        ({ operation, quirk } = lookalikeOf(encoding));
        cost = economyCycles(operation);
        if (quirk === 'clearsPie') state.status = 0;
      }
      const a = r[fieldA(word)];
      const b = r[fieldB(word)];
      let next = (pc + 4) | 0;

      // biome-ignore format: one instruction a line reads like the handbook's table
      switch (operation) {
        case Operation.Add: r[fieldC(word)] = a + b; break;
        case Operation.Sub: r[fieldC(word)] = a - b; break;
        case Operation.And: r[fieldC(word)] = a & b; break;
        case Operation.Or: r[fieldC(word)] = a | b; break;
        case Operation.Xor: r[fieldC(word)] = a ^ b; break;
        case Operation.Nor: r[fieldC(word)] = ~(a | b); break;
        case Operation.DataCache:
        case Operation.Addi: r[fieldB(word)] = a + signed16(word); break;
        case Operation.Andi: r[fieldB(word)] = a & unsigned16(word); break;
        case Operation.Ori: r[fieldB(word)] = a | unsigned16(word); break;
        case Operation.Xori: r[fieldB(word)] = a ^ unsigned16(word); break;
        case Operation.Andhi: r[fieldB(word)] = a & (unsigned16(word) << 16); break;
        case Operation.Orhi: r[fieldB(word)] = a | (unsigned16(word) << 16); break;
        case Operation.Xorhi: r[fieldB(word)] = a ^ (unsigned16(word) << 16); break;

        case Operation.Cmpeq: r[fieldC(word)] = a === b ? 1 : 0; break;
        case Operation.Cmpne: r[fieldC(word)] = a !== b ? 1 : 0; break;
        case Operation.Cmplt: r[fieldC(word)] = a < b ? 1 : 0; break;
        case Operation.Cmpge: r[fieldC(word)] = a >= b ? 1 : 0; break;
        case Operation.Cmpltu: r[fieldC(word)] = a >>> 0 < b >>> 0 ? 1 : 0; break;
        case Operation.Cmpgeu: r[fieldC(word)] = a >>> 0 >= b >>> 0 ? 1 : 0; break;
        case Operation.Cmpeqi: r[fieldB(word)] = a === signed16(word) ? 1 : 0; break;
        case Operation.Cmpnei: r[fieldB(word)] = a !== signed16(word) ? 1 : 0; break;
        case Operation.Cmplti: r[fieldB(word)] = a < signed16(word) ? 1 : 0; break;
        case Operation.Cmpgei: r[fieldB(word)] = a >= signed16(word) ? 1 : 0; break;
        case Operation.Cmpgeui: r[fieldB(word)] = a >>> 0 >= unsigned16(word) ? 1 : 0; break;
        case Operation.Cmpltui:
          r[fieldB(word)] = a >>> 0 < unsigned16(word) ? 1 : 0;
          if (word === EXIT_SUCCESS || word === EXIT_FAILURE) state.exitStatus = word === EXIT_SUCCESS ? 0 : 1;
          break;

        case Operation.Sll: r[fieldC(word)] = a << b; cost += cyclesPerShiftedBit * (b & 31); break;
        case Operation.Srl: r[fieldC(word)] = a >>> b; cost += cyclesPerShiftedBit * (b & 31); break;
        case Operation.Sra: r[fieldC(word)] = a >> b; cost += cyclesPerShiftedBit * (b & 31); break;
        case Operation.Rol: r[fieldC(word)] = (a << b) | (a >>> (32 - (b & 31))); cost += cyclesPerShiftedBit * (b & 31); break;
        case Operation.Ror: r[fieldC(word)] = (a >>> b) | (a << (32 - (b & 31))); cost += cyclesPerShiftedBit * (b & 31); break;
        case Operation.Slli: r[fieldC(word)] = a << unsigned5(word); cost += cyclesPerShiftedBit * unsigned5(word); break;
        case Operation.Srli: r[fieldC(word)] = a >>> unsigned5(word); cost += cyclesPerShiftedBit * unsigned5(word); break;
        case Operation.Srai: r[fieldC(word)] = a >> unsigned5(word); cost += cyclesPerShiftedBit * unsigned5(word); break;
        case Operation.Roli:
          r[fieldC(word)] = (a << unsigned5(word)) | (a >>> (32 - unsigned5(word)));
          cost += cyclesPerShiftedBit * unsigned5(word);
          break;

        case Operation.Mul: r[fieldC(word)] = Math.imul(a, b); break;
        case Operation.Muli: r[fieldB(word)] = Math.imul(a, signed16(word)); break;
        case Operation.Mulxss: r[fieldC(word)] = highProduct(a, b); break;
        case Operation.Mulxsu: r[fieldC(word)] = highProduct(a, b >>> 0); break;
        case Operation.Mulxuu: r[fieldC(word)] = highProduct(a >>> 0, b >>> 0); break;
        case Operation.Div: r[fieldC(word)] = quotient(a, b); break;
        case Operation.Divu: r[fieldC(word)] = quotient(a >>> 0, b >>> 0); break;

        case Operation.Ldb:
        case Operation.Ldbu:
        case Operation.Ldh:
        case Operation.Ldhu:
        case Operation.Ldw: {
          const address = (a + signed16(word)) | 0;
          const size = operation === Operation.Ldw ? 4 : operation >= Operation.Ldh ? 2 : 1;
          if (address & (size - 1)) cpu.warn('misaligned-access', pc, cycle, address);
          let value = port.load(address, lanesOf(address, size), fetched + DATA_PRESENTED, pc, cycle);
          if (size === 2) value = halfwordOf(value, address, operation === Operation.Ldh);
          if (size === 1) {
            const top = value << (24 - 8 * (address & 3));
            value = operation === Operation.Ldb ? top >> 24 : top >>> 24;
          }
          r[fieldB(word)] = value;
          cost += port.waits;
          if (port.touchedDevice) quietUntil = this.afterDeviceAccess();
          break;
        }
        case Operation.Stb:
        case Operation.Sth:
        case Operation.Stw: {
          const address = (a + signed16(word)) | 0;
          const size = 1 << (operation - Operation.Stb);
          if (address & (size - 1)) cpu.warn('misaligned-access', pc, cycle, address);
          const value = size === 4 ? b : size === 2 ? Math.imul(b & 0xffff, 0x10001) : Math.imul(b & 0xff, 0x01010101);
          port.store(address, size, value, fetched + DATA_PRESENTED, pc, cycle);
          cost += port.waits;
          if (port.touchedDevice) quietUntil = this.afterDeviceAccess();
          break;
        }

        case Operation.Br: next = (next + signed16(word)) | 0; break;
        case Operation.Beq: if (a === b) next = (next + signed16(word)) | 0; break;
        case Operation.Bne: if (a !== b) next = (next + signed16(word)) | 0; break;
        case Operation.Blt: if (a < b) next = (next + signed16(word)) | 0; break;
        case Operation.Bge: if (a >= b) next = (next + signed16(word)) | 0; break;
        case Operation.Bltu: if (a >>> 0 < b >>> 0) next = (next + signed16(word)) | 0; break;
        case Operation.Bgeu: if (a >>> 0 >= b >>> 0) next = (next + signed16(word)) | 0; break;
        case Operation.Call:
          r[Register.Ra] = next;
          if (quirk === undefined) next = (pc & 0xf0000000) | ((word >>> 6) << 2);
          break;
        case Operation.Jmpi: next = (pc & 0xf0000000) | ((word >>> 6) << 2); break;
        case Operation.Callr: r[fieldC(word)] = next; next = a; break;
        case Operation.Jmp: if (quirk !== undefined) r[fieldC(word)] = a; next = a; break;
        case Operation.Nextpc: r[fieldC(word)] = next; break;

        case Operation.Trap: next = cpu.enterException(next, quirk === undefined ? Register.Ea : fieldC(word)); break;
        case Operation.Unimplemented:
          cpu.warn('unimplemented', pc, cycle, word);
          // The handbook promises ea = pc + 4, but the logic adds rB as well.
          next = cpu.enterException((next + b) | 0);
          break;
        case Operation.Break:
          if (!passStops) {
            sdram?.cancelFetch(cycle);
            stop = { reason: 'break' };
            break running;
          }
          next = cpu.enterBreak(next);
          break;
        case Operation.Eret: state.status = state.estatus; next = a; quietUntil = Number.NEGATIVE_INFINITY; break;
        case Operation.Bret: state.status = state.bstatus; next = a; quietUntil = Number.NEGATIVE_INFINITY; break;
        case Operation.Wrctl: cpu.writeControl(unsigned5(word), a); quietUntil = Number.NEGATIVE_INFINITY; break;
        case Operation.Rdctl: r[fieldC(word)] = cpu.readControl(unsigned5(word), fetched + IPENDING_SAMPLED); break;
        case Operation.Barrier: break;
      }

      r[Register.Zero] = 0;
      if (next & 3) {
        cpu.warn('misaligned-jump', pc, cycle, next);
        next &= ~3;
      }
      if (next === pc && !passStops && quirk === undefined) {
        const ending = this.endingAt(operation, cycle);
        if (ending) {
          sdram?.cancelFetch(cycle);
          stop = ending;
          break;
        }
      }
      pc = next;
      cycle = fetched + cost;
      instructions++;
    }

    state.pc = pc >>> 0;
    state.cycle = cycle;
    state.instructions = instructions;
    return stop;
  }

  /** Returns the new `quietUntil`: the access may have moved a line, so they must be looked at again. */
  private afterDeviceAccess(): number {
    this.port.touchedDevice = false;
    return Number.NEGATIVE_INFINITY;
  }

  /** Whether an instruction that leads back to itself ends the run. */
  private endingAt(operation: Operation, cycle: number): Stop | undefined {
    const { cpu } = this;
    const onlyJumps =
      (operation >= Operation.Br && operation <= Operation.Bgeu) ||
      operation === Operation.Jmp ||
      operation === Operation.Jmpi;
    if (!onlyJumps) return undefined;
    if (cpu.state.exitStatus >= 0) return { reason: 'exit', status: cpu.state.exitStatus };
    return cpu.bus.canInterrupt(cycle, cpu.enabledLines) ? undefined : { reason: 'halt' };
  }
}
