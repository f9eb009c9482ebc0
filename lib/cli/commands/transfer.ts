import { type Command, Option } from 'commander';
import type { Job } from '../../memory/govern/jobs/job.js';
import { awaitJob } from '../await-job.js';
import { withSomni } from '../connect.js';
import { requireData } from '../data-folder.js';
import { EXIT } from '../exit-codes.js';
import { action, type CommonOptions, EVERY_SPACE, notEmpty, ONE_SPACE, withCommonOptions } from '../options.js';
import { readFolderSettings } from '../settings.js';
import { everySpace, hintAtSpaces } from '../spaces.js';
import { print, printJson } from '../terminal.js';
import type { ExportOptions } from '../transfer/export.js';
import { buildWholeIndex, contentsOfIndex } from '../whole-index.js';

const EXPORT_DETAILS = `The file holds every user's sanitized words and the space's masking key, with
which a guess at a masked value can be tested. Keep it as you keep the data.`;

const IMPORT_DETAILS = `It adds what the space lacks and overwrites nothing, so it is safe to run again,
and that finishes one that was stopped. The file may be gzipped.

Exit codes: 0 all is there, 3 some records were skipped, 1 or 2 it was refused.`;

const REINDEX_DETAILS = `Run it after changing the embedding model, or when index.db is lost or stale.
No note changes, and nothing is dreamed. Searches miss what it has not reached.
When index.db is damaged, stop the server and add --recreate.`;

export function addTransfer(program: Command): void {
  const exporter = program
    .command('export')
    .description('write a whole space as JSON Lines, or its notes as Markdown')
    .argument('[file]', 'where to write; .gz is gzipped (default: standard output)', notEmpty)
    .option('--markdown <dir>', 'write the notes in use to this folder instead', notEmpty)
    .option('--all', 'with --markdown, also the notes that are out of use')
    .action(
      action(async (file: string | undefined, options: ExportOptions) =>
        (await import('../transfer/export.js')).runExport(file, options),
      ),
    );
  withCommonOptions(exporter, {
    space: ONE_SPACE,
    details: EXPORT_DETAILS,
    examples: ['somni export shop.jsonl --space shop', 'somni export --markdown notes/ --space shop'],
  });

  const importer = program
    .command('import')
    .description('add a space from the file that `somni export` wrote')
    .argument('[file]', 'the export, or - for standard input', notEmpty)
    .action(
      action(async (file: string | undefined, options: CommonOptions) =>
        (await import('../transfer/import.js')).runImport(file, options),
      ),
    );
  withCommonOptions(importer, {
    space: 'the name to import it under (default: the one in the file)',
    details: IMPORT_DETAILS,
    examples: ['somni import shop.jsonl', 'somni export --space shop | somni import - --space shop-staging'],
  });

  const reindexer = program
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
  withCommonOptions(reindexer, {
    space: EVERY_SPACE,
    details: REINDEX_DETAILS,
    examples: ['somni reindex', 'somni reindex --space shop'],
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
  (await import('../../runtime/rebuild-index.js')).dropIndex(config.dataFolder);
  const rebuilt = await buildWholeIndex(config, options);
  if (options.json) printJson(rebuilt);
  else print([`Indexed ${contentsOfIndex(rebuilt)}.`]);
}
