import type { Command } from 'commander';
import { pathOf } from '../../client/http.js';
import type { Dream } from '../../memory/dream/dream.js';
import { inDiffOrder } from '../../wording/dreams.js';
import { withEveryChange } from '../await-dream.js';
import { withSomni } from '../connect.js';
import {
  action,
  type CommonOptions,
  EVERY_SPACE,
  notEmpty,
  SPACE_NOT_NEEDED,
  wholeNumber,
  withCommonOptions,
} from '../options.js';
import { everySpace, hintAtSpaces } from '../spaces.js';
import { print, printJson, say } from '../terminal.js';
import { changeLines, dreamTable, nextSteps, reportLines } from '../views/dream.js';
import { paragraphs } from '../views/layout.js';
import { rollbackLines } from '../views/rollback.js';

export function addDreamHistory(dream: Command): void {
  const list = dream
    .command('list')
    .description('list dreams, newest first')
    .option('--limit <n>', 'at most this many in each space', wholeNumber(1))
    .option('--previews', 'list previews in place of dreams')
    .action(action(listDreams));
  withCommonOptions(list, { space: EVERY_SPACE, examples: ['somni dream list --limit 5'] });
  const show = dream
    .command('show')
    .description("print a dream's report and its whole diff")
    .argument('<id>', "the dream's id", notEmpty)
    .action(action(showDream));
  withCommonOptions(show, { space: SPACE_NOT_NEEDED, examples: ['somni dream show DREAM_ID | less'] });
}

function listDreams(options: CommonOptions & { limit?: number; previews?: boolean }): Promise<void> {
  return withSomni(options, 'use', async ({ api }) => {
    const lists: Dream[][] = [];
    for (const space of await everySpace(api, options.space)) {
      lists.push(await api.list<Dream>('/v1/dreams', { space, dryRun: options.previews }, options.limit));
    }
    const items = lists.flat().sort((a, b) => b.createdAt.localeCompare(a.createdAt));
    if (options.json) printJson({ items });
    else if (items.length > 0) print(dreamTable(items));
    else say(options.previews ? 'No preview is kept. `somni dream --dry-run` makes one.' : 'No dreams yet.');
    if (items.length === 0) await hintAtSpaces(api, options.space);
  });
}

function showDream(id: string, options: CommonOptions): Promise<void> {
  return withSomni(options, 'use', async ({ api }) => {
    const report = await withEveryChange(api, await api.get<Dream>(pathOf('dreams', id)));
    if (options.json) printJson(report);
    else {
      const diff = inDiffOrder(report.changes).flatMap((change) => changeLines(change, true));
      const rollback = report.rollback ? rollbackLines(report.id, report.rollback, report.rollback.conflicts) : [];
      print(paragraphs([reportLines(report), diff, rollback, nextSteps(report, options)]));
    }
  });
}
