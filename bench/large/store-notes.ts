import { type Database, openDatabase } from '../../lib/adapters/local/database.js';
import { SqliteTable } from '../../lib/adapters/local/sqlite-table.js';
import { chunks } from '../../lib/memory/collections.js';
import { indexEntries } from '../../lib/memory/inject/indexer.js';
import type { Memory } from '../../lib/memory/memory.js';
import type { Note } from '../../lib/memory/notes/note.js';
import { noteHeadKey } from '../../lib/memory/notes/note-store.js';
import { unsettledKey } from '../../lib/memory/notes/unsettled.js';
import { keyOf, type Row, TABLE_LIMITS, type Table, type Write } from '../../lib/memory/ports/table.js';
import { readOutbox } from '../../lib/memory/storage/outbox.js';
import { filesOf } from '../../lib/runtime/folder-files.js';
import type { History } from './notes.js';

const NOTES_A_COMMIT = 10_000;

/** A second connection to the folder's table, which trades safety in a power cut for speed. */
export function openBulkDatabase(folder: string): Database {
  const database = openDatabase(filesOf(folder).main);
  // Keys are hashes, so each batch touches pages all over the file.
  database.exec('PRAGMA synchronous = OFF; PRAGMA cache_size = -1000000; PRAGMA wal_autocheckpoint = 100000');
  return database;
}

/** @param table Must be on `database`. */
export async function commitTogether(
  table: Table,
  database: Database,
  transactions: readonly Write[][],
): Promise<void> {
  // This table does its work before it returns its promise, so all of it falls inside the one transaction.
  await Promise.all(database.transaction(() => transactions.map((writes) => table.transact(writes))));
}

/** Stores and indexes every version, as the core would, but with thousands of its transactions to one commit. */
export async function storeNotes(
  memory: Memory,
  database: Database,
  tenant: string,
  histories: readonly History[],
): Promise<void> {
  const table = new SqliteTable(database, memory.clock);
  const commit = (transactions: readonly Write[][]): Promise<void> => commitTogether(table, database, transactions);
  for (const batch of chunks(histories, NOTES_A_COMMIT)) {
    for (let round = 0; ; round++) {
      const notes = batch.flatMap((versions) => versions[round] ?? []);
      if (notes.length === 0) break;
      const before: (Row<Note> | undefined)[] =
        round === 0 ? [] : await table.get(notes.map(({ id }) => noteHeadKey(tenant, id)));
      await commit(notes.map((note, n) => settled(memory.notes.writes(tenant, before[n], note), tenant, note)));
    }
    const outbox = await readOutbox(table, Number.MAX_SAFE_INTEGER);
    await indexEntries(
      memory,
      outbox.map(({ value }) => value),
    );
    const deletions = outbox.map((row): Write => ({ delete: row }));
    await commit(chunks(deletions, TABLE_LIMITS.transactionWrites));
  }
}

/** Leaves the note off the list of those still to be compared with others, as the dreams of its time would have. */
function settled(writes: readonly Write[], tenant: string, note: Note): Write[] {
  const { partition } = unsettledKey(tenant, note);
  return writes.filter((write) => keyOf(write).partition !== partition);
}
