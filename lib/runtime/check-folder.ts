import { openDatabase } from '../adapters/local/database.js';
import type { DatabaseFile } from '../adapters/local/sqlite-faults.js';
import { SqliteTable } from '../adapters/local/sqlite-table.js';
import { unique } from '../memory/collections.js';
import { loggable } from '../memory/errors.js';
import { lastIfUndone } from '../memory/govern/erase/ledger.js';
import { SpaceStore } from '../memory/govern/space-store.js';
import { type Check, type CheckRequest, check } from '../memory/inject/check.js';
import { UseStore } from '../memory/inject/use-store.js';
import type { Json } from '../memory/json.js';
import type { Memory } from '../memory/memory.js';
import { fieldsOf } from '../memory/notes/call-input.js';
import { NoteStore } from '../memory/notes/note-store.js';
import { type Pitfall, PitfallStore } from '../memory/notes/pitfall-store.js';
import type { EarlierCallPattern } from '../memory/notes/trigger.js';
import { compileTrigger } from '../memory/notes/trigger-match.js';
import type { Logger } from '../memory/ports/logger.js';
import { retryOnConflict } from '../memory/storage/retry.js';
import { filesOf } from './folder-files.js';

/** That of a folder's admin key, which the command uses. */
const TENANT = 'default';
const LOCK_PATIENCE_MS = 500;
const clock = { now: Date.now };

export type AskedCall = Omit<CheckRequest, 'tenant' | 'after'>;

export interface WholeCall {
  readonly tool: string;
  readonly input?: Json;
}

/**
 * The warnings of `POST /v1/check`, for a process that asks once and exits: the same use case, with neither the API
 * nor the index loaded. The files are left for the exit to close, which spares a checkpoint.
 * @param readEarlier Gives the session's earlier calls. It is asked only when they can change the answer.
 */
export async function checkInFolder(
  dataFolder: string,
  logger: Logger,
  { tool, input, error, ...asker }: AskedCall,
  readEarlier: () => readonly WholeCall[] | undefined,
): Promise<Check['warnings']> {
  const table = openTable(filesOf(dataFolder).main);
  // All that a check uses. `createMemory` would load the other stages too.
  const stores = { spaces: new SpaceStore(table), notes: new NoteStore(table), pitfalls: new PitfallStore(table) };
  const memory = { table, clock, logger, ...stores, uses: new UseStore(table) } as Partial<Memory> as Memory;
  const scope = { ...asker, tenant: TENANT };
  const pitfalls = await memory.pitfalls.visibleTo({ ...scope, withTenant: true }, tool);
  if (pitfalls.length === 0) return [];

  const sanitizer = await memory.spaces.sanitizer(scope);
  const request = sanitizer.request(scope, { tool, input, error });
  const patterns = openPatterns(pitfalls, request.input);
  const earlier = patterns.length > 0 ? readEarlier() : undefined;
  const { warnings } = await check(
    memory,
    sanitizer.request(request, { after: earlier && bearingOn(patterns, earlier) }),
  );
  if (warnings.length > 0) {
    const sealingKeys = openTable(filesOf(dataFolder).sealingKeys);
    if (await lastIfUndone({ ...memory, sealingKeys })) {
      throw new Error('the folder was restored from before an erasure, which the next prompt or command repeats');
    }
  }
  await memory.uses
    .saveRecords()
    .then(() => retryOnConflict(() => memory.uses.saveCounts()))
    .catch((cause: unknown) => logger.warn('The record of a check was not saved.', { cause: loggable(cause) }));
  return warnings;
}

/** It waits neither long for a dream's lock nor for the disk. A power cut can lose the last records of use. */
function openTable(file: DatabaseFile): SqliteTable {
  const database = openDatabase(file);
  database.exec(`PRAGMA busy_timeout = ${LOCK_PATIENCE_MS}; PRAGMA synchronous = NORMAL`);
  return new SqliteTable(database, clock);
}

/** What the triggers that fit this input ask of earlier calls. */
function openPatterns(pitfalls: readonly Pitfall[], input: Json): EarlierCallPattern[] {
  return pitfalls.flatMap(({ trigger: { tool, when, after, unlessAfter } }) => {
    const patterns = [after ?? [], unlessAfter ?? []].flat();
    return patterns.length > 0 && compileTrigger({ tool, when }).before({ fields: fieldsOf(input) }) ? patterns : [];
  });
}

/** Sanitizing takes time, so a call keeps its input only if some pattern reads it. */
function bearingOn(patterns: readonly EarlierCallPattern[], calls: readonly WholeCall[]): (string | WholeCall)[] {
  const read = new Set(patterns.flatMap((pattern) => (typeof pattern === 'string' ? [] : pattern.tool)));
  return unique(calls.map((call) => (read.has(call.tool) ? call : call.tool)));
}
