import type { Key, Write } from '../ports/table.js';
import { isFactOrPreference, isLive, type Note } from './note.js';
import { notePartition } from './note-store.js';

const BY_SOMNI = /^(?:dream|job):/;

/** This row holds the time at which a person last decided that the note holds. */
export function keptKey(tenant: string, id: string): Key {
  return { partition: notePartition(tenant, id), sort: 'kept' };
}

/** @param ended When the note was to end. A log's clock may run ahead of ours. */
export function keepWrites(tenant: string, note: Pick<Note, 'id' | 'kind'>, now: string, ended = ''): Write[] {
  return isFactOrPreference(note) ? [{ put: keptKey(tenant, note.id), value: ended > now ? ended : now }] : [];
}

/** For a version by which a person pins a note, vouches for its words, or puts it back in use. */
export function decisionWrites(tenant: string, before: Note | undefined, after: Note): Write[] {
  if (!before || !isLive(after)) return [];
  const isVouchedFor = after.trust === 'reviewer' && (before.trust !== 'reviewer' || before.text !== after.text);
  const isBack = !isLive(before) && !BY_SOMNI.test(after.author);
  const isDecided = isVouchedFor || isBack || (after.pinned && !before.pinned);
  return isDecided ? keepWrites(tenant, after, after.updatedAt, before.validTo) : [];
}

/** Whether words were both said and received by the time of a decision, so that the decision answers them. */
export function isBeforeDecision(said: { at: string; receivedAt: string }, keptAt: string | undefined): boolean {
  return keptAt !== undefined && said.at <= keptAt && said.receivedAt <= keptAt;
}
