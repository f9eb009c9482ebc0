import { join } from 'node:path';
import type { DatabaseFile } from '../adapters/local/sqlite-faults.js';

/** Without `--recreate`, the command mends only its own key's tenant. */
export const REBUILD_INDEX = 'Stop the server, and run `somni reindex --recreate`.';

export interface FolderFiles {
  readonly main: DatabaseFile;
  /** A file of its own, as it can be rebuilt. */
  readonly index: DatabaseFile;
  /** A file of its own, to stay out of backups. */
  readonly sealingKeys: DatabaseFile;
}

export function filesOf(dataFolder: string): FolderFiles {
  return {
    main: { path: join(dataFolder, 'somni.db'), whenDamaged: 'Bring back a backup with `somni restore`.' },
    index: { path: join(dataFolder, 'index.db'), whenDamaged: REBUILD_INDEX },
    sealingKeys: {
      path: join(dataFolder, 'sealing-keys.db'),
      whenDamaged: 'Stop the server, and move it away. The raw log is then lost; evidence and notes stay.',
    },
  };
}
