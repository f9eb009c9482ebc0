import { existsSync, realpathSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import type { Command } from 'commander';
import { filesOf } from '../../runtime/folder-files.js';
import { holdsData, prepareFolder, requireData } from '../data-folder.js';
import { CommandError, causeOf, UsageError } from '../errors.js';
import { action, type CommonOptions, notEmpty, withCommonOptions } from '../options.js';
import { readFolderSettings } from '../settings.js';
import { print, printJson, say } from '../terminal.js';
import { shellWord } from '../views/words.js';
import { buildWholeIndex, contentsOfIndex } from '../whole-index.js';

const BACKUP_DETAILS = `It can run while a server does. The file holds every tenant's data as of one
instant, and not the keys to the raw log. Erasure does not reach it.`;

const RESTORE_DETAILS = `Stop the server first. Leave sealing-keys.db in the folder, if you still have it:
it records the erasures since the backup, which are then done again.`;

interface RestoreOptions extends CommonOptions {
  readonly replace?: boolean;
}

export function addBackup(program: Command): void {
  const backer = program
    .command('backup')
    .description('copy the data folder to one file')
    .argument('<file>', 'where to write', notEmpty)
    .action(action(backup));
  withCommonOptions(backer, { details: BACKUP_DETAILS, examples: ['somni backup /backups/somni-monday.db'] });

  const restorer = program
    .command('restore')
    .description('put a backup in the data folder, and index it')
    .argument('<file>', 'what `somni backup` wrote', notEmpty)
    .option('--replace', 'give up what the folder holds now')
    .action(action(restore));
  withCommonOptions(restorer, {
    details: RESTORE_DETAILS,
    examples: ['somni restore somni-monday.db --data ./copy', 'somni restore somni-monday.db --replace'],
  });
}

async function backup(named: string, options: CommonOptions): Promise<void> {
  const { dataFolder } = await readFolderSettings(options.data);
  // An empty backup that succeeded could take the place of a good one.
  requireData(dataFolder);
  const file = resolve(named);
  const { backUp } = await import('../../runtime/backup.js');
  try {
    if (statSync(file, { throwIfNoEntry: false })?.isFile() === false) throw new Error('it is not an ordinary file');
    if (isIn(dataFolder, file)) throw new Error('it is in the data folder itself');
    backUp(dataFolder, file);
  } catch (error) {
    throw new CommandError(`Cannot back up to ${named}: ${sentenceEnd(error)}`);
  }
  const bytes = statSync(file).size;
  if (options.json) return printJson({ file, bytes });
  print([
    `Wrote ${named} (${(bytes / 1e6).toFixed(1)} MB). It holds users' words, so keep it as you keep the data.`,
    `To bring it back: somni restore ${shellWord(named)}`,
  ]);
}

async function restore(named: string, options: RestoreOptions): Promise<void> {
  const config = await readFolderSettings(options.data);
  const { dataFolder } = config;
  if (holdsData(dataFolder) && !options.replace) {
    throw new UsageError(`${dataFolder} holds data. Add --replace to give that up, or name a new folder with --data.`);
  }
  const { putBack } = await import('../../runtime/backup.js');
  const knowsErasures = existsSync(filesOf(dataFolder).sealingKeys.path);
  prepareFolder(dataFolder);
  try {
    if (!statSync(named).isFile()) throw new Error('it is not an ordinary file');
    if (isIn(dataFolder, named)) throw new Error('it is in the data folder itself');
    putBack(named, dataFolder);
  } catch (error) {
    throw new CommandError(`Cannot restore ${named}: ${sentenceEnd(error)} Nothing was changed.`);
  }
  const restored = await buildWholeIndex(config, options);
  if (options.json) printJson({ data: dataFolder, ...restored, knowsErasures });
  else print([`Restored ${contentsOfIndex(restored)} to ${dataFolder}.`]);
  if (!knowsErasures) say('The folder had no sealing-keys.db, so an erasure since the backup must be asked for again.');
  say('A key that was revoked since the backup works again. Check `somni keys list`.');
}

function isIn(folder: string, file: string): boolean {
  return realpathSync(dirname(file)) === realpathSync(folder);
}

function sentenceEnd(error: unknown): string {
  return causeOf(error).replace(/\.?$/, '.');
}
