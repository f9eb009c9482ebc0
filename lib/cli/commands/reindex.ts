import { type Command, Option } from 'commander';
import type { Job } from '../../memory/govern/jobs/job.js';
import { awaitJob } from '../await-job.js';
import { withSomni } from '../connect.js';
import { requireData } from '../data-folder.js';
import { EXIT } from '../exit-codes.js';
import { action, type CommonOptions, EVERY_SPACE, withCommonOptions } from '../options.js';
import { readFolderSettings } from '../settings.js';
import { everySpace, hintAtSpaces } from '../spaces.js';
import { print, printJson } from '../terminal.js';
import { buildWholeIndex, contentsOfIndex } from '../whole-index.js';

const DETAILS = `Run it after changing the embedding model.
When index.db is lost, stale or damaged, stop the server and add --recreate.
No note changes, and nothing is dreamed. Searches miss what it has not reached.`;

export function addReindex(program: Command): void {
  const command = program
    .command('reindex')
    .description('build the search index again from the notes and the evidence')
    .addOption(
      new Option('--recreate', "drop a folder's index first, and build it for every tenant").conflicts([
        'space',
        'here',
      ]),
    )
    .action(
      action((options: CommonOptions & { recreate?: boolean }) =>
        options.recreate ? recreate(options) : reindex(options),
      ),
    );
  withCommonOptions(command, {
    space: EVERY_SPACE,
    details: DETAILS,
    examples: ['somni reindex', 'somni reindex --space shop', 'somni reindex --recreate'],
  });
}

async function reindex(options: CommonOptions): Promise<void> {
  await withSomni(options, 'use', async ({ api }) => {
    const jobs: Job[] = [];
    for (const space of await everySpace(api, options.space)) {
      const job = await awaitJob(api, await api.post<Job>('/v1/reindex', { space }));
      jobs.push(job);
      if (!options.json) print([`${space}: ${job.summary}`]);
    }
    if (options.json) printJson({ items: jobs });
    else if (jobs.length === 0) print(['There is nothing to index. Start with `somni ingest`.']);
    if (jobs.every(({ counts }) => !counts.notes && !counts.sessions)) await hintAtSpaces(api, options.space);
    if (jobs.some(({ counts }) => counts.unreadable)) process.exitCode = EXIT.skipped;
  });
}

async function recreate(options: CommonOptions): Promise<void> {
  const config = await readFolderSettings(options.data);
  requireData(config.dataFolder);
  const { dropIndex, requireReadableData } = await import('../../runtime/rebuild-index.js');
  requireReadableData(config.dataFolder);
  dropIndex(config.dataFolder);
  const rebuilt = await buildWholeIndex(config, options);
  if (options.json) printJson(rebuilt);
  else print([`Indexed ${contentsOfIndex(rebuilt)}.`]);
}
