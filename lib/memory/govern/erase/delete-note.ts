import { digestWrites } from '../../inject/digest-writes.js';
import type { Memory } from '../../memory.js';
import { recordGrowth } from '../../notes/growth.js';
import type { Note } from '../../notes/note.js';
import { noteHeadKey, notePartition, pointersOf } from '../../notes/note-store.js';
import { outdatedWrites } from '../../notes/outdated.js';
import { pitfallWrites } from '../../notes/pitfall-store.js';
import { unsettledKey } from '../../notes/unsettled.js';
import { outboxWrite } from '../../storage/outbox.js';
import { retryOnConflict } from '../../storage/retry.js';
import { deletePartition } from '../../storage/rows.js';
import { pointersToTrial } from '../rollout/trial-store.js';

/**
 * Deletes a note with its versions, its pointers and its place in the index. Safe to repeat.
 * @param spared Rows of its partition that outlive it.
 */
export function deleteNote(
  memory: Memory,
  tenant: string,
  { id }: Pick<Note, 'id'>,
  spared: readonly string[] = [],
): Promise<void> {
  const { table } = memory;
  return retryOnConflict(async () => {
    const row = await memory.notes.get(tenant, id);
    await deletePartition(table, notePartition(tenant, id), ({ sort }) => sort !== 'head' && !spared.includes(sort));
    if (!row) return;
    const note = row.value;
    // A status that is in no list but its own, and marks no passage.
    const unlisted: Note = { ...note, status: 'quarantined' };
    await table.transact([
      { delete: noteHeadKey(tenant, id), expect: row.stamp },
      ...[
        ...pointersOf(tenant, note),
        unsettledKey(tenant, note),
        ...pointersToTrial({ tenant, space: note.space }, id),
      ].map((key) => ({ delete: key })),
      ...pitfallWrites(tenant, note, unlisted),
      ...digestWrites(tenant, note, unlisted),
      ...outdatedWrites(tenant, note, unlisted),
      outboxWrite({ type: 'note', tenant, id }, memory.clock.now()),
    ]);
    recordGrowth(memory.metrics, note, unlisted);
  });
}
