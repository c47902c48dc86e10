import type { Program } from '../../assembler/image/program.ts';
import { LinkedBoards } from '../../emulator/linked-boards.ts';
import { Machine } from '../../emulator/machine.ts';
import { JtagChannel } from '../link/jtag-channel.ts';
import { describeStop } from '../run/messages.ts';
import { type GameOptions, openingCommands, Seat } from './seat.ts';

/** One emulated board, or two joined by a cable, each running the firmware with a seat at its console. */
export class EmulatedGame {
  readonly machines: readonly Machine[];
  readonly seats: readonly Seat[];
  readonly cable?: LinkedBoards;
  private readonly consoles: readonly JtagChannel[];

  constructor(
    private readonly firmware: Program,
    players: readonly GameOptions[],
  ) {
    this.machines = players.map(() => new Machine());
    for (const machine of this.machines) machine.load(firmware);
    this.consoles = this.machines.map((machine) => new JtagChannel(machine));
    this.seats = players.map((options, index) => new Seat(this.consoles[index], openingCommands(options)));
    if (players.length === 2) this.cable = new LinkedBoards([this.machines[0], this.machines[1]]);
  }

  get cycle(): number {
    return (this.cable ?? this.machines[0]).cycle;
  }

  run(untilCycle: number): void {
    const [first] = this.machines;
    const ended = this.cable ? this.cable.run(untilCycle) : { board: first, stop: first.run({ untilCycle }) };
    for (const channel of this.consoles) channel.flush();
    if (ended && ended.stop.reason !== 'cycle-limit') {
      throw new Error(`the game's firmware stopped: ${describeStop(ended.stop, ended.board, this.firmware)}`);
    }
  }
}
