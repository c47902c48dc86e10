// altera_avalon_performance_counter. Each section has four words: a 64-bit count of cycles, and a
// count of starts. Section 0 is the global one, and the others count only while it runs.
import { QuietDevice } from './quiet-device.ts';

const SECTION_BYTES = 16;

const enum Offset {
  TimeLowOrStop = 0,
  TimeHighOrStart = 4,
  Events = 8,
}

interface Section {
  running: boolean;
  /** The count in the cycle `since`. */
  time: number;
  events: number;
}

interface State {
  since: number;
  sections: Section[];
}

export class PerformanceCounter extends QuietDevice<State> {
  state: State = { since: 0, sections: [] };

  /** `count` includes the global section. */
  constructor(private readonly count: number) {
    super();
    this.reset(0);
  }

  peek(cycle: number, offset: number): number {
    const section: Section | undefined = this.state.sections[Math.floor(offset / SECTION_BYTES)];
    const register: Offset = offset % SECTION_BYTES;
    if (!section || register > Offset.Events) return 0;
    if (register === Offset.Events) return section.events | 0;
    return (this.timeOf(section, cycle) / (register === Offset.TimeLowOrStop ? 1 : 2 ** 32)) | 0;
  }

  write(cycle: number, offset: number, value: number): void {
    const { state } = this;
    for (const section of state.sections) section.time = this.timeOf(section, cycle);
    state.since = cycle;
    const section: Section | undefined = state.sections[Math.floor(offset / SECTION_BYTES)];
    const register: Offset = offset % SECTION_BYTES;
    if (offset === 0 && value & 1) this.reset(cycle);
    else if (section && register === Offset.TimeLowOrStop) section.running = false;
    else if (section && register === Offset.TimeHighOrStart) {
      section.running = true;
      if (state.sections[0].running) section.events++;
    }
  }

  override nextEvent(cycle: number): number {
    return this.state.sections[0].running ? cycle + 1 : Number.POSITIVE_INFINITY;
  }

  reset(cycle: number): void {
    const sections = Array.from({ length: this.count }, () => ({ running: false, time: 0, events: 0 }));
    this.state = { since: cycle, sections };
  }

  private timeOf(section: Section, cycle: number): number {
    const { since, sections } = this.state;
    return section.time + (section.running && sections[0].running ? Math.max(0, cycle - since) : 0);
  }
}
