// The debugger on standard input and output. The program prints on standard output, and the
// debugger on standard error.
import { fstatSync } from 'node:fs';
import { createInterface, type Interface } from 'node:readline';
import type { Diagnostic } from '../../assembler/diagnostics/diagnostic.ts';
import { InputError } from '../../assembler/image/input-error.ts';
import type { CommandInterpreter } from '../debugger/command-interpreter.ts';
import type { Tone } from '../debugger/commands/command.ts';
import type { Target } from '../target/target.ts';
import { paint, printDiagnostic, type Style } from './style.ts';

const PROMPT = '(de1) ';
/** Starts each line of the program's, where both kinds of output share a terminal. */
const GUTTER = '│ ';
const HISTORY_LINES = 1000;
const TONES: Readonly<Record<Tone, Style | undefined>> = {
  plain: undefined,
  headline: 'bold',
  aside: 'dim',
  error: undefined,
};

function isSameFile(first: number, second: number): boolean {
  const [a, b] = [fstatSync(first), fstatSync(second)];
  return a.ino !== 0 && a.ino === b.ino && a.dev === b.dev;
}

export class DebugConsole {
  /** Whether commands are typed at a terminal. */
  readonly interactive = Boolean(process.stdin.isTTY && process.stderr.isTTY);
  private readonly sharesTerminal = Boolean(process.stdout.isTTY && process.stderr.isTTY);
  private readonly sharesFile = isSameFile(1, 2);
  private readonly decoder = new TextDecoder();
  /** The program's last line, if it has not ended it. */
  private openLine = '';
  /** Lines that were typed while the program ran. */
  private readonly typed: string[] = [];
  private readonly input: Uint8Array[] = [];
  private reader?: Interface;

  say(line: string, tone: Tone = 'plain'): void {
    const { stderr } = process;
    const style = TONES[tone];
    this.endLine();
    const prefix = tone === 'error' ? `${paint(stderr, ['bold', 'red'], 'error:')} ` : '';
    stderr.write(`${prefix}${style ? paint(stderr, style, line) : line}\n`);
  }

  warn(diagnostic: Diagnostic): void {
    this.endLine();
    printDiagnostic(diagnostic);
  }

  showOutput(bytes: Uint8Array): void {
    if (!this.sharesTerminal) {
      process.stdout.write(bytes);
      if (this.sharesFile) this.openLine = bytes.at(-1) === 10 ? '' : ' ';
      return;
    }
    for (const piece of this.decoder.decode(bytes, { stream: true }).split(/(?<=\n)/)) {
      const text = this.openLine || !piece ? piece : paint(process.stdout, 'cyan', GUTTER) + piece;
      process.stdout.write(text);
      this.openLine = text.endsWith('\n') ? '' : (this.openLine + text).slice(-process.stdout.columns || -80);
    }
  }

  /** Runs the commands on standard input, until they end or say `quit`. */
  async converse(interpreter: CommandInterpreter): Promise<void> {
    const { interactive } = this;
    const { core } = interpreter.session;
    const reader = createInterface({
      input: process.stdin,
      output: interactive ? process.stderr : undefined,
      terminal: interactive,
      crlfDelay: Number.POSITIVE_INFINITY,
      historySize: HISTORY_LINES,
      removeHistoryDuplicates: true,
      completer: (line: string) => interpreter.complete(line),
    });
    const commands: string[] = [];
    let busy = false;
    let ended = false;
    let wake = (): void => {};

    reader.on('line', (line) => {
      this.openLine = '';
      if (interactive && busy) this.typed.push(`${line}\n`);
      else commands.push(line);
      wake();
    });
    reader.on('close', () => {
      ended = true;
      if (interactive) core.interrupt();
      wake();
    });
    // Without a terminal, Ctrl-C comes as a signal. Between commands it ends the debugger.
    const leaveIfIdle = (): void => {
      if (!busy) reader.close();
    };
    process.on('SIGINT', leaveIfIdle);
    reader.on('SIGINT', () => {
      if (busy) return core.interrupt();
      reader.write(null, { ctrl: true, name: 'e' });
      reader.write(null, { ctrl: true, name: 'u' });
      process.stderr.write('\n');
      this.say("Type 'quit' or Ctrl-D to leave", 'aside');
      reader.prompt();
    });
    this.reader = reader;

    while (!interpreter.done && (commands.length || !ended)) {
      if (!commands.length) {
        this.endLine();
        reader.setPrompt(PROMPT);
        if (interactive) reader.prompt();
        await new Promise<void>((resolve) => {
          wake = resolve;
        });
        continue;
      }
      const line = commands.shift() as string;
      if (!interactive && line.trim()) this.say(`${PROMPT}${line.trim()}`, 'aside');
      busy = true;
      reader.setPrompt('');
      await (interactive && !line.trim() ? interpreter.repeat() : interpreter.execute(line));
      busy = false;
      // What was typed as the program stopped came too late for it, and is taken as commands.
      commands.push(...this.typed.splice(0));
    }
    if (interactive && ended) process.stderr.write('\n');
    process.off('SIGINT', leaveIfIdle);
    reader.close();
    process.stdin.destroy();
  }

  /** Makes standard input the program's, for when the commands come from elsewhere. */
  forwardInput(): void {
    process.stdin
      .on('error', () => {})
      .on('data', (bytes: Uint8Array) => {
        this.input.push(bytes);
        // The rest stays in the pipe until the program runs.
        process.stdin.pause();
      });
  }

  /** Hands a running program the lines that were typed meanwhile. */
  async feed(target: Target): Promise<void> {
    // Editing redraws the line from its prompt on, and the prompt is now the program's.
    this.reader?.setPrompt(this.openLine);
    if (this.input.length) process.stdin.resume();
    const bytes = Buffer.concat([...this.input.splice(0), Buffer.from(this.typed.splice(0).join(''))]);
    if (!bytes.length) return;
    await target.sendInput(bytes).catch((error: unknown) => {
      if (!(error instanceof InputError)) throw error;
      this.say(error.message, 'error');
    });
  }

  endLine(): void {
    if (this.openLine) process.stderr.write('\n');
    this.openLine = '';
  }
}
