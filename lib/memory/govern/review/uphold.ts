import { isDefined } from '../../collections.js';
import type { NoteChange } from '../../dream/versions.js';
import type { Memory } from '../../memory.js';
import { keepWrites } from '../../notes/kept.js';
import { isFactOrPreference, isLive } from '../../notes/note.js';
import { markWrites } from '../../notes/outdated.js';
import { isoTime } from '../../ports/clock.js';
import type { Write } from '../../ports/table.js';
import { writeInSteps } from '../../storage/rows.js';
import { liveSuccessor } from '../undo/displace.js';
import { yieldWrite } from '../undo/topic-holder.js';
import type { Inspection } from './inspect.js';
import { onPresentNote, signed } from './outcome.js';
import { addedEvidence } from './rebase.js';
import { type HeldChange, isGuarded, isRemoval, type Review, type Step } from './review.js';
import type { Ruling } from './verdict.js';

/** What a refusal commits. */
export interface Upholding {
  readonly changes: readonly NoteChange[];
  readonly writes: readonly Write[];
}

/**
 * Makes contexts follow a refusal: the note that was to go stays current, and what spoke against it does not.
 * @param lost The notes that the refusal revokes in any case.
 */
export async function uphold(
  memory: Memory,
  review: Review,
  step: Step,
  { rows, stale }: Inspection,
  ruling: Ruling,
  lost: readonly NoteChange[],
): Promise<Upholding> {
  const { tenant } = ruling.caller;
  const now = isoTime(memory.clock.now());
  const kept = step.changes.find((change, n) => isRemoval(change) && rows[n] && isLive(rows[n].value));
  const keeping = kept ? keepWrites(tenant, kept.draft, now, kept.draft.validTo) : [];
  if (stale === 'obsolete') return { changes: lost, writes: [] };
  if (ruling.decision === 'dismiss') {
    return { changes: lost, writes: kept?.rival ? [...keeping, ...keepWrites(tenant, kept.rival, now)] : [] };
  }

  const [first] = step.changes;
  const returning = review.kind === 'widening' ? undefined : await refuseReturn(memory, tenant, first, rows[0]);
  const rival = kept === first && lost.length === 0 ? await standingRival(memory, tenant, first) : undefined;
  const more = [returning, rival]
    .filter(isDefined)
    .map((change) => signed({ ...change, draft: { ...change.draft, status: 'revoked' } }, 'Rejected', review, ruling));
  const changes = [...lost, ...(lost.length === 0 ? more : [])];
  // The topic's row may name the rival, and must lead back to the note that stays.
  const yields = kept ? changes.map(({ draft }) => yieldWrite(tenant, draft.id, kept.draft.id)) : [];
  return { changes, writes: [...keeping, ...yields] };
}

/** A note that was not let back keeps the new quotes, which marks them. One that held once keeps its past instead. */
async function refuseReturn(
  memory: Memory,
  tenant: string,
  held: HeldChange,
  row: NoteChange['before'],
): Promise<NoteChange | undefined> {
  if (!row || !held.base || isLive(row.value) || !isLive(held.draft) || !isFactOrPreference(held.draft)) {
    return undefined;
  }
  if (row.value.status !== 'revoked' && !row.value.merged) {
    await writeInSteps(memory.table, markWrites(tenant, held.draft, addedEvidence(held)));
    return undefined;
  }
  const change = await onPresentNote(memory, tenant, held, row);
  return { ...change, draft: { ...change.draft, supersededBy: undefined, merged: undefined } };
}

/** The statement that came into use while the removal of the older one waited. */
async function standingRival(memory: Memory, tenant: string, held: HeldChange): Promise<NoteChange | undefined> {
  if (!isFactOrPreference(held.draft)) return undefined;
  const before = await liveSuccessor(memory, tenant, held.draft, held.rival?.id ?? held.draft.supersededBy);
  return before && !isGuarded(before.value) ? { type: 'retire', draft: before.value, before } : undefined;
}
