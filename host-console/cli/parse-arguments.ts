import { type Command, type OptionTable, UsageError, type Values } from './command.ts';

export interface Parsed {
  readonly options: Values<OptionTable>;
  readonly operands: string[];
}

/** The settings of an option that `parsePlainly` honours. */
const PLAIN_SETTINGS = new Set([
  'type',
  'describe',
  'requiresArg',
  'alias',
  'array',
  'choices',
  'conflicts',
  'default',
  'demandOption',
]);

/**
 * Reads a correct command line in the usual style, which spares the time that yargs takes to load.
 * Returns undefined for any other, so every message and every rare form is yargs's.
 */
export function parsePlainly(table: OptionTable, args: readonly string[]): Parsed | undefined {
  const entries = Object.entries(table);
  if (entries.some(([, settings]) => Object.keys(settings).some((key) => !PLAIN_SETTINGS.has(key)))) return undefined;
  const options: Record<string, unknown> = {};
  const operands: string[] = [];
  for (let i = 0; i < args.length; i++) {
    const arg = args[i];
    if (!arg.startsWith('-')) {
      // yargs takes these for a flag's value, or for a request for help.
      if (['true', 'false', 'help'].includes(arg)) return undefined;
      operands.push(arg);
      continue;
    }
    const spelt = (name: unknown): boolean => typeof name === 'string' && arg === (name.length > 1 ? '--' : '-') + name;
    const entry = entries.find(([name, { alias }]) => spelt(name) || spelt(alias));
    if (!entry) return undefined;
    const [name, { type, array, choices }] = entry;
    if (type === 'boolean' && !array) {
      options[name] = true;
      continue;
    }
    const value = args[++i];
    if (type !== 'string' || !value || /^[-"']/.test(value) || choices?.includes(value) === false) return undefined;
    options[name] = array ? [...((options[name] as string[] | undefined) ?? []), value] : value;
  }
  for (const [name, { conflicts = [], demandOption, default: usual }] of entries) {
    if (usual !== undefined) options[name] ??= usual;
    if (demandOption && !(name in options)) return undefined;
    if (name in options && [conflicts].flat().some((other) => typeof other !== 'string' || other in options))
      return undefined;
  }
  return { options, operands };
}

/** Returns undefined if it printed the help instead. */
export async function parseWithYargs(
  name: string,
  summary: string,
  command: Command,
  args: readonly string[],
): Promise<Parsed | undefined> {
  const { default: yargs } = await import('yargs');
  // Makefiles write -Idir and -oFILE, which yargs would take for clusters of flags.
  const split = args.flatMap((arg) => (/^-[Io][^=]/.test(arg) ? [arg.slice(0, 2), arg.slice(2)] : [arg]));
  const options = await yargs(split)
    .locale('en')
    .parserConfiguration({
      'camel-case-expansion': false,
      'dot-notation': false,
      'greedy-arrays': false,
      'parse-positional-numbers': false,
    })
    .usage(`Usage: de1 ${name} ${command.usage}\n\n${summary}.`)
    .options(command.options)
    .strictOptions()
    .version(false)
    .alias('help', 'h')
    .exitProcess(false)
    .fail((message) => {
      throw new UsageError(message);
    })
    .parse();
  if (options.help) return undefined;

  // Of an option that is given twice, the last counts.
  for (const [option, { array }] of Object.entries(command.options)) {
    const value: unknown = options[option];
    if (!array && Array.isArray(value)) Object.assign(options, { [option]: value.at(-1) });
  }
  return { options, operands: options._.map(String) };
}

/** Returns undefined if it printed the help instead. */
export async function parseArguments(
  name: string,
  summary: string,
  command: Command,
  args: readonly string[],
): Promise<Parsed | undefined> {
  const parsed = parsePlainly(command.options, args) ?? (await parseWithYargs(name, summary, command, args));
  if (!parsed) return undefined;
  const { operands } = parsed;
  const [least, most] = command.operands;
  if (operands.length < least) throw new UsageError(`name a file: de1 ${name} ${command.usage}`);
  if (operands.length > most) throw new UsageError(`'${operands[most]}' is not an option of de1 ${name}`);
  return parsed;
}
