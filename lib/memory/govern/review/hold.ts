import { unique } from '../../collections.js';
import { prevails } from '../../dream/reconcile.js';
import { canonicalJson } from '../../json.js';
import type { Memory } from '../../memory.js';
import { standingOf } from '../../notes/standing.js';
import { isoTime } from '../../ports/clock.js';
import type { Write } from '../../ports/table.js';
import { hashKey, type SpaceRef } from '../../scope.js';
import { firstOfEachKey } from '../../storage/rows.js';
import { releaseWrites } from './dream-record.js';
import { addedEvidence, isStale, missingFrom, withFindingsOf } from './rebase.js';
import { ends, type HeldChange, notesOf, type Review, type Step } from './review.js';
import { addStepWrites, newReview, reviewWrites, stepKey, waitingOn } from './review-store.js';

/** These keep a step within one row, however long it waits. */
const MAX_SOURCES = 2000;
const MAX_WRITES = 400;

/** Why a step waits. */
export type Cause = Pick<Review, 'kind' | 'reason' | 'widens' | 'against'>;

export interface Hold {
  readonly writes: readonly Write[];
  /** How many more steps its dream has waiting. */
  readonly held: number;
}

export function subjectOf(note: string, about: 'end' | 'write'): string {
  return hashKey(note, about);
}

/** Rival answers to one question share a subject, so that only the one that prevails waits. */
export function stepOf(changes: Step['changes'], rest: Omit<Step, 'changes' | 'subject'>): Step {
  const [first] = changes;
  const ended = changes.find((change) => ends(change) && (change === first || first.type === 'support'));
  const own = ended ? subjectOf(ended.draft.id, 'end') : subjectOf(first.draft.id, 'write');
  const topic = first.base && !changes.some(ends) ? undefined : rest.topic;
  return { ...rest, changes, subject: topic && !ended ? hashKey(topic.partition) : own };
}

/** The writes that put a step before a person. One that waits on the same subject takes it in. */
export async function hold(memory: Memory, ref: SpaceRef, step: Step, cause: Cause): Promise<Hold> {
  const joining = await join(memory, ref, step, cause);
  if (joining) return joining;
  const createdAt = isoTime(memory.clock.now());
  const review = newReview({ ...cause, space: ref.space, user: ownerOf(step), dream: step.dream, createdAt });
  return { writes: addStepWrites(ref.tenant, undefined, review, step), held: 1 };
}

/** Gives nothing unless a step already waits on the subject. */
export async function join(memory: Memory, ref: SpaceRef, step: Step, cause?: Cause): Promise<Hold | undefined> {
  const waiting = await waitingOn(memory.table, ref, step.subject);
  if (!waiting) return undefined;
  const [review, earlier] = [waiting.review.value, waiting.step.value];
  const next = joined(earlier, step);
  if (next === earlier) return { writes: [], held: 0 };
  const isHandedOn = earlier.dream !== step.dream;
  const about = review.kind === 'mass_change' ? {} : { ...cause, user: ownerOf(next), dream: step.dream };
  return {
    writes: [
      ...reviewWrites(ref.tenant, waiting.review, { ...review, ...about }),
      { put: stepKey(ref.tenant, review.id, next), value: next },
      ...(isHandedOn ? await releaseWrites(memory, ref.tenant, earlier.dream) : []),
    ],
    held: Number(isHandedOn),
  };
}

/** One step from two on a subject. It is the earlier itself if the later brings nothing. */
export function joined(earlier: Step, later: Step): Step {
  const [[was], [now, ...rest]] = [earlier.changes, later.changes];
  if (was.draft.id !== now.draft.id) return prevails(now.draft, was.draft) ? later : earlier;
  const brought = addedEvidence(now);
  const news = missingFrom(was.draft.evidence, brought);
  const sources = unique([...(was.sources ?? []), ...(now.sources ?? [])]).slice(-MAX_SOURCES);
  const outline = ({ changes }: Step): string =>
    canonicalJson(changes.map(({ draft, rival }) => [draft.id, rival?.id]));
  const hasMoved =
    outline(earlier) !== outline(later) || earlier.changes.some((change, n) => isStale(change, later.changes[n]?.base));
  if (news.length === 0 && sources.length === (was.sources?.length ?? 0) && !hasMoved) return earlier;

  // A test that both have seen is in the later draft's record already.
  const carried = news.length < brought.length ? { ...was, draft: { ...was.draft, record: was.base?.record } } : was;
  const first = { ...now, sources, draft: withFindingsOf(carried, now.draft) };
  const writes = firstOfEachKey([...later.writes, ...earlier.writes]);
  return { ...later, changes: [now.base ? first : gathered(was, first), ...rest], writes: writes.slice(0, MAX_WRITES) };
}

/** A note that does not exist yet gains support as it waits, and a person's statement keeps its first wording. */
function gathered({ draft: earlier }: HeldChange, change: HeldChange): HeldChange {
  const { draft } = change;
  const times = [earlier.validFrom, earlier.supportedAt, draft.validFrom, draft.supportedAt].sort();
  const counted = {
    ...(draft.trust === 'user' ? { ...earlier, evidence: draft.evidence } : draft),
    sources: change.sources?.length ?? draft.sources,
    validFrom: times[0] ?? draft.validFrom,
    supportedAt: times.at(-1) ?? draft.supportedAt,
  };
  return { ...change, draft: { ...counted, confidence: standingOf(counted).confidence } };
}

function ownerOf(step: Step): string | undefined {
  const [user, ...others] = unique(notesOf(step).map((note) => note.user));
  return others.length === 0 ? user : undefined;
}
