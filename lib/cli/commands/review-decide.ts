import type { Command } from 'commander';
import { pathOf } from '../../client/http.js';
import { chunks, unique } from '../../memory/collections.js';
import type { Decided } from '../../memory/govern/review/decide.js';
import type { ShownReview } from '../../memory/govern/review/shown-review.js';
import { counted } from '../../wording/phrases.js';
import type { ApiClient } from '../api-client.js';
import { type Connection, withSomni } from '../connect.js';
import { CommandError, UsageError } from '../errors.js';
import { action, type CommonOptions, choiceOption, notEmpty, SPACE_NOT_NEEDED, withCommonOptions } from '../options.js';
import { unlessInterrupted } from '../process.js';
import { everySpace, hintAtSpaces } from '../spaces.js';
import { textOf } from '../standard-input.js';
import { print, printJson, say } from '../terminal.js';
import { decidedLine, REVIEW_KINDS } from '../views/review.js';
import { type ContentOptions, contentOf, withContentOptions } from './note-content.js';

const IDS_A_REQUEST = 100;
const FORCE = 'also where a note has changed since it was proposed';
const DECISIONS = {
  approve: 'apply what was proposed, or release what was quarantined',
  reject: 'refuse it, so that the same evidence does not propose it again',
  dismiss: 'close it, and leave every note as it is',
};

interface DecideOptions extends CommonOptions, ContentOptions {
  readonly kind?: string;
  readonly reason?: string;
  readonly all?: boolean;
  readonly force?: boolean;
}

export function addReviewDecisions(review: Command): void {
  for (const [decision, description] of Object.entries(DECISIONS)) {
    const command = review
      .command(decision)
      .description(description)
      .argument('[ids...]', "the reviews' ids")
      .option('--all', 'every pending review that --space, --user and --kind leave')
      .addOption(choiceOption('--kind <kind>', 'with --all: only this kind', REVIEW_KINDS))
      .option('--reason <text>', 'why, for the audit')
      .action(action((ids: string[], options: DecideOptions) => decideMany(decision, ids, options)));
    if (decision === 'approve') command.option('--force', FORCE);
    withCommonOptions(command, {
      space: 'with --all: only this space',
      user: 'with --all: only what concerns this user alone',
      examples: [
        `somni review ${decision} REVIEW_ID --reason "Checked."`,
        `somni review ${decision} --all --kind change`,
      ],
    });
  }
  const edit = withContentOptions(review.command('edit'))
    .description('approve a note in other words')
    .argument('<id>', "the review's id", notEmpty)
    .argument('[text]', "the note's text, or - for standard input")
    .option('--reason <text>', 'why, for the audit')
    .option('--force', FORCE)
    .action(action(editReview));
  withCommonOptions(edit, {
    space: SPACE_NOT_NEEDED,
    examples: ['somni review edit REVIEW_ID "Refunds under 50 euros need no approval."'],
  });
}

function decideMany(decision: string, named: string[], options: DecideOptions): Promise<void> {
  const { all = false, reason, force } = options;
  if (all === named.length > 0) throw new UsageError("Give either some reviews' ids, or --all.");
  return withSomni(options, 'use', async (connection) => {
    const { api } = connection;
    const results = new Map<string, Decided>();
    for (const some of chunks(all ? await pendingIds(api, options) : unique(named), IDS_A_REQUEST)) {
      // A request decides a limited number of changes.
      for (let ids = some; ids.length > 0; ) {
        const { items } = await api.post<{ items: Decided[] }>('/v1/reviews', { ids, decision, reason, force });
        for (const item of items) {
          results.set(item.id, { ...item, decided: item.decided + (results.get(item.id)?.decided ?? 0) });
        }
        const hasMoved = items.some(({ decided }) => decided > 0);
        ids = items.filter(({ waiting, problem }) => hasMoved && waiting > 0 && !problem).map(({ id }) => id);
      }
    }
    await report(connection, [...results.values()], options);
  });
}

/** Oldest first, which is the order that they were proposed in. */
async function pendingIds(api: ApiClient, { space: asked, user, kind }: DecideOptions): Promise<string[]> {
  const ids: string[] = [];
  for (const space of await everySpace(api, asked)) {
    ids.push(...(await api.list<ShownReview>('/v1/reviews', { space, user, kind })).map(({ id }) => id).reverse());
  }
  return ids;
}

async function editReview(id: string, text: string | undefined, options: DecideOptions): Promise<void> {
  const { reason, force } = options;
  const verdict = { ...contentOf(options), text: text && (await textOf(text)), decision: 'edit', reason, force };
  await withSomni(options, 'use', async (connection) => {
    await report(connection, [await connection.api.post<Decided>(pathOf('reviews', id), verdict)], options);
  });
}

async function report({ api, local }: Connection, items: readonly Decided[], options: DecideOptions): Promise<void> {
  if (options.json) printJson({ items });
  else print(items.map(decidedLine));
  if (items.length === 0) {
    say('Nothing waits for review.');
    await hintAtSpaces(api, options.space);
  }
  await unlessInterrupted(local?.finishIndexing());
  const left = items.filter(({ problem, waiting }) => problem || waiting > 0).length;
  if (left > 0) throw new CommandError(`${counted(left, 'review')} could not be decided.`);
}
