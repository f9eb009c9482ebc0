import { join } from 'node:path';
import type { DatabaseFile } from '../adapters/local/sqlite-faults.js';

/** Without `--recreate`, the command mends only its own key's tenant. */
export const REBUILD_INDEX = 'Stop the server, and run `somni reindex --recreate`.';
export const RESTORE_BACKUP = 'Bring back a backup with `somni restore`.';

export interface FolderFiles {
  readonly main: DatabaseFile;
  /** A file of its own, as it can be rebuilt. */
  readonly index: DatabaseFile;
  /** An empty file, there from the loss of the index until it has been built again for every tenant. */
  readonly indexLostMark: string;
  /** A file of its own, to stay out of backups. */
  readonly sealingKeys: DatabaseFile;
}

export function filesOf(dataFolder: string): FolderFiles {
  return {
    main: { path: join(dataFolder, 'somni.db'), whenDamaged: RESTORE_BACKUP },
    index: { path: join(dataFolder, 'index.db'), whenDamaged: REBUILD_INDEX },
    indexLostMark: join(dataFolder, 'index.lost'),
    sealingKeys: {
      path: join(dataFolder, 'sealing-keys.db'),
      whenDamaged: 'Stop the server, and move it away. The raw log is then lost; evidence and notes stay.',
    },
  };
}
