import type { Command } from 'commander';
import { pathOf } from '../../client/http.js';
import type { ShownReview } from '../../memory/govern/review/shown-review.js';
import type { ApiClient } from '../api-client.js';
import { withSomni } from '../connect.js';
import {
  action,
  type CommonOptions,
  choiceOption,
  EVERY_SPACE,
  notEmpty,
  SPACE_NOT_NEEDED,
  wholeNumber,
  withCommonOptions,
} from '../options.js';
import { everySpace, hintAtSpaces } from '../spaces.js';
import { print, printJson, say } from '../terminal.js';
import { paragraphs } from '../views/layout.js';
import { queueLines, REVIEW_KINDS, reviewLines } from '../views/review.js';
import { commandLine } from '../views/words.js';
import { addReviewDecisions } from './review-decide.js';

interface ListOptions extends CommonOptions {
  readonly kind?: string;
  readonly state?: string;
  readonly limit?: number;
}

export function addReview(program: Command): void {
  const review = asList(program.command('review').description('see what waits for a person, and decide it'));
  asList(review.command('list').description('list what waits; the same as `somni review`'));
  const show = review
    .command('show')
    .description('print a review with both sides and their evidence')
    .argument('<id>', "the review's id", notEmpty)
    .action(action(showReview));
  withCommonOptions(show, { space: SPACE_NOT_NEEDED, examples: ['somni review show REVIEW_ID'] });
  addReviewDecisions(review);
}

function asList(command: Command): Command {
  const states = ['pending', 'approved', 'rejected', 'dismissed', 'all'];
  command
    .addOption(choiceOption('--kind <kind>', 'only this kind', REVIEW_KINDS))
    .addOption(choiceOption('--state <state>', 'only this state; without it, those that are pending', states))
    .option('--limit <n>', 'at most this many in each space (default: all)', wholeNumber(1))
    .action(action(listReviews));
  return withCommonOptions(command, {
    space: EVERY_SPACE,
    user: 'only what concerns this user alone',
    examples: ['somni review', 'somni review --kind conflict --space shop', 'somni review --state rejected'],
  });
}

function listReviews(options: ListOptions): Promise<void> {
  return withSomni(options, 'use', async ({ api }) => {
    const { user, kind, state, limit } = options;
    const queues = new Map<string, ShownReview[]>();
    for (const space of await everySpace(api, options.space)) {
      queues.set(space, await api.list<ShownReview>('/v1/reviews', { space, user, kind, state }, limit));
    }
    const items = [...queues.values()].flat();
    if (options.json) printJson({ items });
    else print(paragraphs([...queues].map(([space, reviews]) => queueLines(space, reviews))));
    const first = items.find((review) => review.state === 'pending');
    if (first && !options.json) {
      const next = commandLine(['review', 'show', first.id], options);
      say(`See the evidence with \`${next}\`, and then approve, edit, reject or dismiss.`);
    }
    if (items.length > 0) return;
    const isFiltered = Boolean(user || kind || state);
    say(isFiltered ? 'No review matches.' : 'Nothing waits for review. Add --state all to see what was decided.');
    await hintAtSpaces(api, options.space);
  });
}

function showReview(id: string, options: CommonOptions): Promise<void> {
  return withSomni(options, 'use', async ({ api }) => {
    const review = await wholeReview(api, id);
    if (options.json) printJson(review);
    else print(reviewLines(review, true));
  });
}

async function wholeReview(api: ApiClient, id: string): Promise<ShownReview> {
  let review = await api.get<ShownReview>(pathOf('reviews', id));
  while (review.next) {
    const page = await api.get<ShownReview>(pathOf('reviews', id), { cursor: review.next });
    review = { ...page, stale: review.stale ?? page.stale, changes: [...review.changes, ...page.changes] };
  }
  return review;
}
