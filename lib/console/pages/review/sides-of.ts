import type { NoteStatus, ShownChange, ShownReview } from '../../api/types.js';
import { isInUse } from '../notes/note-words.js';

export interface Side {
  readonly title: string;
  readonly note: ShownChange['proposed'];
  /** Its present words, where the change gives it others. */
  readonly was?: string;
  readonly exists: boolean;
  /** Its status after an approval, where that differs. */
  readonly fate?: NoteStatus;
}

/** What stands first, and then what is proposed or speaks against it. Each note shows once. */
export function sidesOf({ changes, state }: ShownReview): Side[] {
  const changed = new Set(changes.map(({ note }) => note));
  const sides = changes.flatMap((change) => sidesOfChange(change, changed, state === 'pending'));
  return [
    ...sides.filter(({ exists, note }) => exists && isInUse(note)),
    ...sides.filter(({ exists, note }) => !exists || !isInUse(note)),
  ];
}

function sidesOfChange(
  { current, proposed, rival }: ShownChange,
  changed: ReadonlySet<string>,
  isPending: boolean,
): Side[] {
  const fate = isPending ? (isInUse(proposed) ? 'verified' : proposed.status) : undefined;
  const other = rival && !changed.has(rival.id) ? [{ title: 'The other side', note: rival, exists: true }] : [];
  if (!current) return [{ title: 'Proposed', note: proposed, exists: false, fate }, ...other];
  const title = isInUse(current) ? (isPending ? 'In use now' : 'In use then') : 'Not in use';
  const said = ({ text, fix, trigger }: Side['note']): string => JSON.stringify([text, fix, trigger]);
  if (said(current) !== said(proposed)) {
    return [
      { title, note: current, exists: true },
      { title: 'Proposed', note: proposed, was: current.text, exists: false, fate },
      ...other,
    ];
  }
  // The proposal holds the quotes that speak against the note, too.
  return [{ title, note: { ...proposed, status: current.status }, exists: true, fate }, ...other];
}
