import { rmSync } from 'node:fs';
import { createPrivateFile, openAsItIs } from '../adapters/local/database.js';
import { isInUse, removeDatabase } from '../adapters/local/database-files.js';
import { type ReindexProgress, reindex } from '../memory/inject/reindex.js';
import type { Logger } from '../memory/ports/logger.js';
import type { Config } from './config.js';
import { filesOf } from './folder-files.js';
import { openLocal } from './local.js';

export type Rebuilt = Omit<ReindexProgress, 'next'>;

/** An index must not be given up for data that cannot fill it again. */
export function requireReadableData(dataFolder: string): void {
  openAsItIs(filesOf(dataFolder).main).close();
}

/** Removes the index, whatever state it is in. */
export function dropIndex(dataFolder: string): void {
  const { index, indexLostMark, sealingKeys } = filesOf(dataFolder);
  // Whoever uses the folder has this file open, and it is the least likely to be damaged.
  if (isInUse(sealingKeys)) throw new Error(`Another process is using ${dataFolder}. Stop it first.`);
  createPrivateFile(indexLostMark);
  removeDatabase(index.path);
}

/** Fills the index for every tenant, and repeats any erasures that a restore has undone. */
export async function fillIndex(config: Config, logger: Logger, onEmbedded: (count: number) => void): Promise<Rebuilt> {
  const somni = openLocal(config, { logger, fillsIndex: true });
  try {
    const rebuilt = await reindex(somni.memory);
    rmSync(filesOf(config.dataFolder).indexLostMark, { force: true });
    await somni.repeatErasures();
    await somni.finishIndexing(onEmbedded);
    return rebuilt;
  } finally {
    await somni.close();
  }
}
