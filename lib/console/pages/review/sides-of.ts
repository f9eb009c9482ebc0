import type { NoteStatus, ShownChange, ShownReview } from '../../api/types.js';
import { isInUse } from '../notes/note-words.js';
import { isRemoval } from './review-words.js';

type Note = ShownChange['proposed'];

export interface Side {
  readonly title: string;
  readonly note: Note;
  /** Its present words, where the change gives it others. */
  readonly was?: string;
  readonly exists: boolean;
  /** The next side is the same note in other words. */
  readonly isReplaced?: boolean;
  /** Its status after each decision, where that changes it. */
  readonly approved?: NoteStatus;
  readonly rejected?: NoteStatus;
}

/** What stands first, and then what is proposed or speaks against it. Each note shows once. */
export function sidesOf(review: ShownReview): Side[] {
  const sides = review.changes.flatMap((change) => [...ownSides(change, review), ...otherSide(change, review)]);
  const stands = ({ exists, note }: Side): number => Number(exists && isInUse(note));
  return sides.sort((a, b) => stands(b) - stands(a));
}

function ownSides(change: ShownChange, { kind, state }: ShownReview): Side[] {
  const { current, proposed, rival } = change;
  const approved = isInUse(proposed) ? 'verified' : proposed.status;
  if (!current) {
    return [
      {
        title: 'Proposed',
        note: proposed,
        exists: false,
        approved,
        rejected: kind === 'widening' ? undefined : 'revoked',
      },
    ];
  }
  const title = isInUse(current) ? (state === 'pending' ? 'In use now' : 'In use then') : 'Not in use';
  const said = ({ text, fix, trigger }: Note): string => JSON.stringify([text, fix, trigger]);
  if (said(current) !== said(proposed)) {
    return [
      { title, note: current, exists: true, isReplaced: true },
      { title: 'Proposed', note: proposed, was: current.text, exists: false, approved },
    ];
  }
  const rejected = kind === 'quarantine' || rival?.visibility === 'tenant' ? 'revoked' : undefined;
  const named = state === 'pending' && kind !== 'conflict' && isRemoval(change) ? 'In use now, and would go' : title;
  // The proposal holds the quotes that speak against the note, too.
  return [{ title: named, note: { ...proposed, status: current.status }, exists: true, approved, rejected }];
}

function otherSide({ rival }: ShownChange, { kind, changes }: ShownReview): Side[] {
  if (!rival || changes.some(({ note }) => note === rival.id)) return [];
  const mayLose = kind === 'conflict' && !rival.pinned && rival.trust !== 'reviewer';
  return [{ title: 'The other side', note: rival, exists: true, rejected: mayLose ? 'revoked' : undefined }];
}
