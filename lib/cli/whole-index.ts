import type { Config } from '../runtime/config.js';
import type { Rebuilt } from '../runtime/rebuild-index.js';
import { counted } from '../wording/phrases.js';
import { CommandError, causeOf } from './errors.js';
import { EXIT } from './exit-codes.js';
import type { CommonOptions } from './options.js';
import { interruption, unlessInterrupted } from './process.js';
import { withProgress } from './progress.js';
import { logger } from './settings.js';
import { commandLine } from './views/words.js';

/** Fills a folder's empty index, with progress. */
export async function buildWholeIndex(config: Config, options: CommonOptions): Promise<Rebuilt> {
  const { fillIndex } = await import('../runtime/rebuild-index.js');
  const rebuilt = await withProgress(async (report) => {
    const work = fillIndex(config, logger, (count) => report(`Indexing: ${counted(count, 'text')} embedded`));
    await unlessInterrupted(work);
    return work;
  }).catch((error: unknown) => {
    const cause = interruption.aborted ? 'Stopped.' : causeOf(error);
    const again = commandLine(['reindex', '--recreate'], options);
    throw new CommandError(`${cause} The data is whole, but its index is not. To finish: ${again}`);
  });
  if (rebuilt.unreadable > 0) process.exitCode = EXIT.skipped;
  return rebuilt;
}

export function contentsOfIndex({ spaces, sessions, notes }: Rebuilt): string {
  return `${counted(spaces, 'space')}, ${counted(sessions, 'session')} and ${counted(notes, 'note')}`;
}
