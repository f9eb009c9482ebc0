import type { Command } from 'commander';
import type { Injection } from '../../memory/inject/injection.js';
import { KINDS } from '../../wording/notes.js';
import { counted } from '../../wording/phrases.js';
import { withSomni } from '../connect.js';
import {
  action,
  type CommonOptions,
  choiceOption,
  notEmpty,
  ONE_SPACE,
  repeated,
  wholeNumber,
  withCommonOptions,
} from '../options.js';
import { unlessInterrupted } from '../process.js';
import { hintAtSpaces, oneSpace } from '../spaces.js';
import { textOf } from '../standard-input.js';
import { printContext, printJson, say } from '../terminal.js';
import { injectionExplanationLines } from '../views/explanation.js';
import { whyLine } from '../views/offered.js';

const SCRATCHPAD_HINTS = {
  shortened: 'The scratchpad was shortened to fit the budget.',
  omitted: 'The budget is too small for the scratchpad.',
  missing: 'There is no such scratchpad for this space and user. It may have expired.',
};

interface InjectOptions extends CommonOptions {
  readonly budget?: number;
  readonly kind?: string[];
  readonly tag?: string[];
  readonly scratchpad?: string;
  readonly asOf?: string;
  readonly session?: string;
  readonly dryRun?: boolean;
  readonly explain?: boolean;
}

export function addInject(program: Command): void {
  const command = program
    .command('inject')
    .description('print the context that an agent would get for a task')
    .argument('<task...>', 'the task, or - for standard input')
    .option('--budget <bytes>', 'the most bytes of context (default: 4096; at most 25600)', wholeNumber(0, 25_600))
    .addOption(
      choiceOption('--kind <kind>', 'only this kind; may be repeated', [...KINDS, 'passage']).argParser(repeated),
    )
    .option('--tag <tag>', 'only items with this tag; may be repeated', repeated)
    .option('--scratchpad <name>', 'put this scratchpad first, to resume its task', notEmpty)
    .option('--as-of <time>', 'answer with what held at this ISO 8601 time', notEmpty)
    .option('--session <id>', 'the session that asks, so that its outcome tests the notes', notEmpty)
    .option('--dry-run', 'answer as for a real request, and record nothing')
    .option('--explain', 'say why each item is there, and what was left out')
    .action(action(inject));
  withCommonOptions(command, {
    space: ONE_SPACE,
    user: "ask as this user, to get that user's own memory too",
    examples: [
      'somni inject "Report last week\'s revenue"',
      'somni inject - --user u7 --budget 1024 < task.txt',
      'somni inject continue --scratchpad refund',
      'somni inject "Refund order 7" --dry-run --explain',
    ],
  });
}

async function inject(words: string[], options: InjectOptions): Promise<void> {
  const task = await textOf(words.join(' '));
  await withSomni(options, 'use', async ({ api, local }) => {
    await unlessInterrupted(local?.ready());
    const { user, budget: budgetBytes, kind: kinds, tag: tags, scratchpad, asOf, session, dryRun, explain } = options;
    const space = await oneSpace(api, options.space);
    const request = { space, user, session, task, budgetBytes, kinds, tags, scratchpad, asOf, dryRun, explain };
    const injection = await api.post<Injection>('/v1/inject', request);
    const { context, omitted, degraded } = injection;
    if (options.json) printJson(injection);
    else printContext(context);
    if (!options.json) injectionExplanationLines(injection).forEach(say);
    if (injection.scratchpad && injection.scratchpad !== 'whole') say(SCRATCHPAD_HINTS[injection.scratchpad]);
    if (degraded) say('Search was slow or partly failed, so something may be missing.');
    // Neither a dry run nor an answer about the past is recorded.
    if (injection.items.length > 0 && !asOf && !dryRun && !options.json) say(whyLine(injection.id, options));
    if (context) return;
    if (omitted > 0) return say(`The budget is too small for any of ${counted(omitted, 'relevant item')}.`);
    say(`Nothing in "${space}" bears on this task.${user === undefined ? " A user's own memory needs --user." : ''}`);
    await hintAtSpaces(api, options.space);
  });
}
