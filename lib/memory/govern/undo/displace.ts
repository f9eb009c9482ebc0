import { type Draft, supersedeNote } from '../../dream/reconcile.js';
import type { Memory } from '../../memory.js';
import { recordGrowth } from '../../notes/growth.js';
import { isFactOrPreference, isLive, type Note } from '../../notes/note.js';
import type { Row } from '../../ports/table.js';
import { retryOnConflict } from '../../storage/retry.js';
import { standingAgain } from '../erase/rejudge.js';
import { isGuarded } from '../review/review.js';
import { yieldWrite } from './topic-holder.js';

const MAX_SUCCESSORS = 100;

interface Change {
  readonly before: Row<Note>;
  readonly draft: Draft;
}

/** The note of the same owner that now holds in the place of `note`, starting from its first successor. */
export async function liveSuccessor(
  memory: Memory,
  tenant: string,
  note: Draft,
  first: string | undefined,
): Promise<Row<Note> | undefined> {
  let id = first;
  for (let hops = 0; id !== undefined && id !== note.id && hops < MAX_SUCCESSORS; hops++) {
    const row = await memory.notes.get(tenant, id);
    if (!row || row.value.user !== note.user || row.value.visibility !== note.visibility) return undefined;
    if (isLive(row.value)) return row;
    id = row.value.supersededBy;
  }
  return undefined;
}

/**
 * When a person puts a replaced statement back in use, it replaces its successor in turn, unless that is guarded.
 * When they undo this, the successor returns.
 */
export async function displaceSuccessor(memory: Memory, tenant: string, was: Note, now: Note): Promise<void> {
  if (isLive(was) === isLive(now) || was.merged || was.text !== now.text || !isFactOrPreference(now)) return;
  await retryOnConflict(async () => {
    const change = await (isLive(now) ? displaced(memory, tenant, was, now) : reinstated(memory, tenant, now));
    if (!change) return;
    const { before, draft } = change;
    const { updatedAt, author } = now;
    const after = { ...before.value, ...draft, version: before.value.version + 1, updatedAt, author };
    const [loser, winner] = isLive(now) ? [after, now] : [now, after];
    await memory.table.transact([
      ...memory.notes.writes(tenant, before, after),
      yieldWrite(tenant, loser.id, winner.id),
    ]);
    recordGrowth(memory.metrics, before.value, after);
  });
}

async function displaced(memory: Memory, tenant: string, was: Note, back: Note): Promise<Change | undefined> {
  const before = await liveSuccessor(memory, tenant, back, was.supersededBy);
  if (!before || isGuarded(before.value)) return undefined;
  const { draft } = supersedeNote(before.value, back, 'supersede');
  // Only evidence after `validTo` revives a note, so the same sessions cannot.
  return { before, draft: { ...draft, validTo: draft.supportedAt } };
}

async function reinstated(memory: Memory, tenant: string, { id, supersededBy }: Note): Promise<Change | undefined> {
  const before = supersededBy === undefined ? undefined : await memory.notes.get(tenant, supersededBy);
  if (before?.value.status !== 'superseded' || before.value.supersededBy !== id) return undefined;
  return { before, draft: standingAgain(before.value, `It holds again, as ${id} was rolled back.`) };
}
