import { type Dream, isFinished } from '../../dream/dream.js';
import { dreamPartition, previewList } from '../../dream/dream-store.js';
import type { Memory } from '../../memory.js';
import type { SpaceRef } from '../../scope.js';
import { deleteKeys, deletePartition, queryAll } from '../../storage/rows.js';
import { type Eraser, isWholeSpace } from '../erase/target.js';
import { hasMarksKey } from './spent-evidence.js';

const DROPPED = 'Its diff was deleted, as it may have held words that are now erased or masked. Preview again.';

export const erasePreviews: Eraser = async (memory, target) => {
  if (!isWholeSpace(target)) return dropPreviewDiffs(memory, target);
  const pointers = await queryAll<string>(memory.table, previewList(target));
  for (const { value: id } of pointers) await deletePartition(memory.table, dreamPartition({ ...target, id }));
  await deleteKeys(memory.table, [...pointers, hasMarksKey(target)]);
};

/**
 * A preview's notes never existed, so nothing says whose words they hold, and every diff of the space goes.
 * Call it under the space's lease.
 */
export async function dropPreviewDiffs(memory: Memory, ref: SpaceRef): Promise<void> {
  for (const { value: id } of await queryAll<string>(memory.table, previewList(ref))) {
    const ticket = { tenant: ref.tenant, id };
    const preview = await memory.dreams.get(ticket);
    if (!preview || preview.summary === DROPPED) continue;
    await deletePartition(memory.table, dreamPartition(ticket), ({ sort }) => sort !== 'head');
    const emptied: Dream = { ...preview, reasons: [], summary: isFinished(preview) ? DROPPED : preview.summary };
    await memory.table.transact([memory.dreams.write(ref.tenant, emptied)]);
  }
}
