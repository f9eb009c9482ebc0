import { NOTE_KINDS, type NoteKind } from '../notes/note.js';
import type { NoteReach } from '../notes/note-store.js';
import type { SearchFilter } from '../ports/search-index.js';
import { audiencesOf, spaceKey } from '../scope.js';
import { isWithin } from './as-of.js';
import { type MemoryDocument, pastKind } from './documents.js';

export interface ItemFilter {
  readonly kinds?: readonly (NoteKind | 'passage')[];
  /** An item must have all of them. */
  readonly tags?: readonly string[];
  /** An ISO time. Only what held then passes. */
  readonly asOf?: string;
}

export function searchFilter(
  reach: NoteReach,
  { kinds = [...NOTE_KINDS, 'passage'], tags, asOf }: ItemFilter,
): SearchFilter {
  const within = reach.everyUser ? { space: spaceKey(reach) } : { audiences: audiencesOf(reach) };
  const past = asOf ? kinds.filter((kind) => kind !== 'passage').map(pastKind) : [];
  return { within, kinds: [...kinds, ...past], tags };
}

export function mayHaveHeld({ at, payload }: MemoryDocument, asOf: string | undefined): boolean {
  if (asOf === undefined) return true;
  return payload.type === 'note' ? isWithin(payload.lifetime ?? {}, asOf) : at <= asOf;
}
