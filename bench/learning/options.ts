import { Command, InvalidArgumentError, Option } from 'commander';
import { wholeNumber } from '../../lib/cli/options.js';

const ARM_CHOICES = ['none', 'history', 'somni'] as const;
export type ArmChoice = (typeof ARM_CHOICES)[number];

export interface Options {
  readonly database: string;
  readonly questions?: string;
  readonly arms: readonly ArmChoice[];
  readonly out: string;
  readonly dreamModel: 'same' | 'none';
  readonly dreamEvery: number;
  readonly budgetBytes: number;
  readonly stopAfter?: number;
  readonly report?: boolean;
}

export function readOptions(argv: readonly string[]): Options {
  return new Command('npm run bench:learning --')
    .description('Measures how an agent, SOMNI_MODEL, learns over a run of questions about a SQLite file.')
    .option('--database <file>', 'the SQLite file, which is only read', '../shared/data/chinook.sqlite')
    .option('--questions <file>', 'a JSON list of {text, sql, feedback} (default: 40 questions about Chinook)')
    .option('--arms <names>', 'the arms to run, with commas between', armsIn, [...ARM_CHOICES])
    .option('--out <folder>', 'where results are kept, and resumed from', 'node_modules/.cache/somni-learning')
    .addOption(
      new Option('--dream-model <which>', 'with none, only the miners dream, and the arm is named somni-miners')
        .choices(['same', 'none'])
        .default('same'),
    )
    .option('--dream-every <questions>', 'how often Somni dreams', wholeNumber(1), 1)
    .option('--budget-bytes <bytes>', "the size of Somni's context", wholeNumber(1), 1024)
    .option('--stop-after <question>', 'pause each arm after this question', wholeNumber(1))
    .option('--report', 'run nothing, and report what the folder holds')
    .parse(argv, { from: 'user' })
    .opts();
}

function armsIn(list: string): ArmChoice[] {
  return list.split(',').map((name) => {
    const arm = ARM_CHOICES.find((choice) => choice === name.trim());
    if (!arm) throw new InvalidArgumentError(`The arms are ${ARM_CHOICES.join(', ')}.`);
    return arm;
  });
}
