import type { Command } from 'commander';
import type { Job } from '../../memory/govern/jobs/job.js';
import { awaitJob } from '../await-job.js';
import { withSomni } from '../connect.js';
import { action, type CommonOptions, ONE_SPACE, withCommonOptions } from '../options.js';
import { unlessInterrupted } from '../process.js';
import { hintAtSpaces, oneSpace } from '../spaces.js';
import { print, printJson, say } from '../terminal.js';
import { commandLine } from '../views/words.js';

interface ResanitizeOptions extends CommonOptions {
  readonly dryRun?: boolean;
}

export function addResanitize(program: Command): void {
  const command = program
    .command('resanitize')
    .description("apply the space's present masking and quarantine rules to all that it has stored")
    .option('--dry-run', 'only count what would change')
    .action(action(resanitize));
  withCommonOptions(command, {
    space: ONE_SPACE,
    details: 'Run it after adding a pattern with `somni policy`, or after an upgrade. Masking cannot be undone.',
    examples: ['somni resanitize --space shop --dry-run', 'somni resanitize --space shop'],
  });
}

function resanitize(options: ResanitizeOptions): Promise<void> {
  return withSomni(options, 'use', async ({ api, local }) => {
    const space = await oneSpace(api, options.space);
    const job = await awaitJob(api, await api.post<Job>('/v1/resanitize', { space, dryRun: options.dryRun }));
    await unlessInterrupted(local?.finishIndexing());
    if (options.json) printJson(job);
    else print([`Space ${space}: ${job.summary}`]);
    const { sessionsRead, ...changed } = job.counts;
    if (Object.keys(changed).length === 0) {
      if (!sessionsRead) await hintAtSpaces(api, options.space);
    } else if (options.dryRun) {
      say(`Nothing was changed. To rewrite them for good: ${commandLine(['resanitize', '--space', space], options)}`);
    }
  });
}
