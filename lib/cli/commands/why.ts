import type { Command } from 'commander';
import { pathOf } from '../../client/http.js';
import type { Explanation } from '../../memory/govern/why/explanation.js';
import type { ApiClient } from '../api-client.js';
import { withSomni } from '../connect.js';
import { UsageError } from '../errors.js';
import { action, type CommonOptions, notEmpty, SPACE_NOT_NEEDED, wholeNumber, withCommonOptions } from '../options.js';
import { print, printJson } from '../terminal.js';
import { explanationLines } from '../views/why.js';
import { commandLine } from '../views/words.js';

/** Of each note of an injection or a check. */
const QUOTES_SHOWN = 3;

interface WhyOptions extends CommonOptions {
  readonly atVersion?: number;
  readonly all?: boolean;
}

export function addWhy(program: Command): void {
  const command = program
    .command('why')
    .description('trace an injection, a check or a note to its dreams and evidence')
    .argument('<id>', 'the id of an injection, a check or a note', notEmpty)
    .option('--at-version <n>', 'explain this version of the note', wholeNumber(1))
    .option('--all', `print every quote, and not ${QUOTES_SHOWN} of each note that was offered`)
    .action(action(why));
  withCommonOptions(command, {
    space: SPACE_NOT_NEEDED,
    details: '`somni inject` and `somni check` print their ids. Each quote is checked against the stored evidence.',
    examples: ['somni why INJECTION_ID', 'somni why NOTE_ID --at-version 1'],
  });
}

async function why(id: string, options: WhyOptions): Promise<void> {
  if (id.startsWith('d_'))
    throw new UsageError(`That is a dream. Read it with: ${commandLine(['dream', 'show', id], options)}`);
  await withSomni(options, 'use', async ({ api }) => {
    const explanation = await wholeExplanation(api, id, options.atVersion);
    if (options.json) return printJson(explanation);
    const showsAll = options.all || explanation.type === 'note';
    print(explanationLines(explanation, showsAll ? Number.POSITIVE_INFINITY : QUOTES_SHOWN));
  });
}

async function wholeExplanation(api: ApiClient, id: string, version?: number): Promise<Explanation> {
  let whole = await api.get<Explanation>(pathOf('why', id), { version });
  while (whole.next) {
    const { notes, passages, next } = await api.get<Explanation>(pathOf('why', id), { cursor: whole.next });
    whole = { ...whole, notes: [...whole.notes, ...notes], passages: [...whole.passages, ...passages], next };
  }
  return whole;
}
