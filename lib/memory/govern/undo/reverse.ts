import { unique } from '../../collections.js';
import { latestEvidence } from '../../dream/reconcile.js';
import { canonicalJson } from '../../json.js';
import { isLive, MAX_INLINE_EVIDENCE, type Note } from '../../notes/note.js';
import { standingOf, withTests } from '../../notes/standing.js';
import { isArchived } from '../forget/lifetime.js';
import { missingFrom } from '../review/rebase.js';

/** Versions of a note that one dream made in a row. */
export interface Span {
  /** Absent when the dream added the note. */
  readonly before?: Note;
  readonly made: Note;
  /** One of them is a reviewer's edit of what the dream proposed. */
  readonly edited?: boolean;
}

export function sameContent(a: Note, b: Note): boolean {
  // A note's expiry moves with the clock, and is no one's edit.
  const contentOf = (note: Note): string =>
    canonicalJson({ ...note, version: 0, updatedAt: 0, author: 0, reason: 0, expiresAt: 0 });
  return contentOf(a) === contentOf(b);
}

/** A pin and a mark of risk are a reviewer's standing orders, whichever version the note goes back to. */
export function withMarksOf({ pinned, risk }: Note, version: Note): Note {
  return { ...version, pinned, risk, ...(pinned && { demoted: undefined, expiresAt: undefined }) };
}

/** What was done to the note since, if undoing the span would lose it. Support, tests and ageing are no such thing. */
export function laterEdit({ before, made, edited }: Span, now: Note): string | undefined {
  if (edited) return 'edited in review';
  if (before && wordingOf(before) === wordingOf(made) && stateOf(before) === stateOf(made)) return undefined;
  if (wordingOf(now) !== wordingOf(made)) return 'reworded';
  if (stateOf(now) !== stateOf(made) && !(isLive(made) && isArchived(now)))
    return isLive(now) ? 'put back in use' : now.status;
  if (now.pinned && !made.pinned) return 'pinned';
  return now.trust === 'reviewer' && (made.trust !== 'reviewer' || now.risk !== made.risk) ? 'confirmed' : undefined;
}

/** Whether someone has already done what undoing the span would. */
export function isAlreadyUndone({ before, made }: Span, now: Note): boolean {
  if (before)
    return sameContent(before, now) || (before.risk === made.risk && sameContent(withMarksOf(now, before), now));
  // To archive one that is revoked or quarantined would let new evidence bring it back.
  return (
    now.status === 'revoked' ||
    now.status === 'quarantined' ||
    (now.status === 'expired' && now.validTo === now.validFrom)
  );
}

/**
 * Takes a span's changes out of the note as it is now, and leaves what came later.
 * @param sources How many of the sessions that the note counts the span brought.
 */
export function reverse({ before, made }: Span, now: Note, sources: number): Note {
  if (!before) return takenOut(now);
  if (sameContent(made, now)) return before;

  const fields = unique([...Object.keys(before), ...Object.keys(made)]) as (keyof Note)[];
  const untouched = fields.filter((field) => canonicalJson([now[field]]) === canonicalJson([made[field]]));
  const reverted: Note = { ...now, ...Object.fromEntries(untouched.map((field) => [field, before[field]])) };
  const brought = missingFrom(before.evidence, made.evidence);
  const without = (list: 'tags' | 'entities'): string[] =>
    untouched.includes(list)
      ? before[list]
      : now[list].filter((item) => before[list].includes(item) || !made[list].includes(item));
  const note = {
    ...reverted,
    tags: without('tags'),
    entities: without('entities'),
    sources: Math.max(0, now.sources - sources),
    evidence: latestEvidence([...missingFrom(brought, now.evidence), ...missingFrom(made.evidence, before.evidence)]),
    record: untouched.includes('record') ? before.record : recordWithout({ before, made }, now),
  };
  if (!isLive(note)) return note;
  const { status, confidence } = standingOf(note);
  return { ...note, status: status === 'verified' ? status : 'hypothesis', confidence };
}

/** It is archived as having held at no time, and not revoked, so that new evidence can teach it again. */
export function takenOut(note: Note): Note {
  return {
    ...note,
    status: 'expired',
    validTo: note.validFrom,
    supersededBy: undefined,
    merged: undefined,
    share: undefined,
  };
}

function recordWithout({ before, made }: Required<Omit<Span, 'edited'>>, now: Note): Note['record'] {
  const brought = missingFrom(before.evidence, made.evidence);
  // A rollback of the note may have taken the tests out already, and their quotes with them.
  const areGone =
    brought.length > 0 &&
    now.evidence.length < MAX_INLINE_EVIDENCE &&
    missingFrom(now.evidence, brought).length === brought.length;
  if (areGone || !now.record) return now.record;
  const less = (count: 'borneOut' | 'contradicted'): number =>
    -Math.min(now.record?.[count] ?? 0, (made.record?.[count] ?? 0) - (before.record?.[count] ?? 0));
  return withTests(now, less('borneOut'), less('contradicted')).record;
}

function wordingOf({ text, trigger, fix, action }: Note): string {
  return canonicalJson({ text, trigger, fix, action });
}

function stateOf(note: Note): string {
  return isLive(note) ? 'live' : `${note.status} ${note.supersededBy}`;
}
