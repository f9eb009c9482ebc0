import { existsSync, statSync } from 'node:fs';
import { createPrivateFile } from '../adapters/local/database.js';
import type { Logger } from '../memory/ports/logger.js';
import { filesOf, REBUILD_INDEX, RESTORE_BACKUP } from './folder-files.js';

/** For before a folder is opened, which puts an empty database in the place of a lost one. */
export function warnOfLostFiles(dataFolder: string, logger: Logger): void {
  const { main, index, indexLostMark, sealingKeys } = filesOf(dataFolder);
  // A folder that another process is just creating has no sealing keys yet either, as they are opened last.
  const isLost = (path: string): boolean =>
    existsSync(sealingKeys.path) && !statSync(path, { throwIfNoEntry: false })?.size;
  if (isLost(main.path)) {
    logger.warn(`somni.db is missing or empty, so this folder starts again with no data. ${RESTORE_BACKUP}`);
  } else if (existsSync(indexLostMark)) {
    logger.warn(`index.db has not been built again in full, so searches may miss what is stored. ${REBUILD_INDEX}`);
  } else if (isLost(index.path)) {
    logger.warn(`index.db is missing, so searches will find nothing that was stored. ${REBUILD_INDEX}`);
    createPrivateFile(indexLostMark);
  }
}
