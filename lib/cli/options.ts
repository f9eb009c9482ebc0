import { type Command, InvalidArgumentError, Option } from 'commander';
import { UsageError } from './errors.js';
import { repositorySpace } from './repository-space.js';

export interface CommonOptions {
  readonly data?: string;
  readonly space?: string;
  readonly user?: string;
  readonly json?: boolean;
}

interface CommandHelp {
  /** What `--space` means here. Without this, the command has no such option. */
  readonly space?: string;
  readonly user?: string;
  readonly details?: string;
  readonly examples: readonly string[];
}

export const ONE_SPACE = 'the space (default: the only one, or else "default")';
export const EVERY_SPACE = 'only this space (default: every space)';
export const SPACE_NOT_NEEDED = 'not needed: an id is enough';

/** Adds the options that commands share, and the rest of the help. */
export function withCommonOptions(command: Command, { space, user, details, examples }: CommandHelp): Command {
  if (space) {
    command
      .option('--space <name>', space, notEmpty)
      .addOption(new Option('--here', 'as --space, for the repository that you are in').conflicts('space'));
  }
  if (user) command.option('--user <id>', user, notEmpty);
  const exampleLines = examples.map((example) => `\n  ${example}`).join('');
  return command
    .option('--data <dir>', 'the data folder; it wins over SOMNI_URL', notEmpty)
    .option('--json', 'print the result as JSON')
    .addHelpText('after', `${details ? `\n${details}\n` : ''}\nExamples:${exampleLines}`);
}

/** Calls `run` with a command's arguments and then its options, including those typed before a subcommand's name. */
export function action<Values extends unknown[]>(run: (...values: Values) => Promise<void>): () => Promise<void> {
  return function (this: Command) {
    const { here, ...options } = this.optsWithGlobals();
    if (here) options.space = repositorySpace('.');
    return run(...([...this.processedArgs, options] as Values));
  };
}

export function choiceOption(flags: string, description: string, choices: readonly string[]): Option {
  return new Option(flags, description).choices(choices);
}

/** An unset shell variable must not quietly mean the default folder, or no user. */
export function notEmpty(value: string): string {
  if (value === '') throw new InvalidArgumentError('It must not be empty.');
  return value;
}

export function repeated(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value];
}

export function wholeNumber(least: number, most = Number.MAX_SAFE_INTEGER): (value: string) => number {
  const range = most === Number.MAX_SAFE_INTEGER ? `${least} or more` : `from ${least} to ${most}`;
  return (value) => {
    if (/^\d+$/.test(value) && Number(value) >= least && Number(value) <= most) return Number(value);
    throw new InvalidArgumentError(`It must be a whole number, ${range}.`);
  };
}

export function positiveNumber(value: string): number {
  if (Number(value) > 0 && Number.isFinite(Number(value))) return Number(value);
  throw new InvalidArgumentError('It must be a number above 0.');
}

/** The parser's own message quotes the text, which could hold a secret. */
export function parseJson(text: string, name: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new UsageError(`${name} is not valid JSON. Put double quotes inside it, and single quotes around it.`);
  }
}
