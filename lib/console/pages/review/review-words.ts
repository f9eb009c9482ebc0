import { counted } from '../../../wording/phrases.js';
import type { Decision, ReviewKind, ShownChange, ShownReview } from '../../api/types.js';
import { capitalized } from '../../ui/words.js';
import { isInUse } from '../notes/note-words.js';

/** The API stops counting here. */
const MOST_COUNTED = 100;

export const REVIEW_KIND_NAMES: Record<ReviewKind, string> = {
  conflict: 'Conflicts',
  quarantine: 'Quarantine',
  widening: 'Widening',
  mass_change: 'Mass changes',
  change: 'Changes',
};

export function reviewCount(count: number): string {
  return count >= MOST_COUNTED ? `${MOST_COUNTED - 1}+` : String(count);
}

/** Whether it would take a note out of use. */
export function isRemoval({ current, proposed }: ShownChange): boolean {
  return current !== undefined && isInUse(current) && !isInUse(proposed);
}

/** In review mode every item is a `change`, so what it would do tells more than its kind. */
export function kindWords({ kind, changes }: ShownReview): string {
  const [change] = changes;
  if (kind !== 'change' || !change) return capitalized(kind);
  if (changes.some(isRemoval)) return change.current ? 'Removal' : 'Replacement';
  return change.current ? 'Change' : 'New note';
}

/** The words that tell one review from the next. */
export function subjectOf({ kind, state, waiting, applied, events, changes: [change], reason }: ShownReview): string {
  if (kind !== 'mass_change')
    return (
      (kind === 'conflict' ? change?.rival?.text : undefined) ?? change?.proposed.text ?? events[0]?.text ?? reason
    );
  if (state === 'pending') return `${counted(waiting, 'note')} would go out of use`;
  return applied > 0 ? `${counted(applied, 'note')} went out of use` : 'Many notes were to go, and were kept';
}

export function consequenceOf(decision: Decision, { kind, events, waiting, changes }: ShownReview): string {
  if (decision === 'dismiss') return 'This closes it and changes no note, as when both sides hold.';
  if (decision === 'edit') return 'The note is in use in your words, verified, and dreams leave them alone.';
  const approves = decision === 'approve';
  if (events.length > 0) {
    return approves
      ? 'The content is released: agents can be given it at once, and the next dream reads it. Only erasing its session takes that back.'
      : 'The content stays in quarantine, and reaches no dream and no agent.';
  }
  const successors =
    'A fact or a preference that came into use to replace one is revoked; to keep both, dismiss this instead.';
  if (kind === 'mass_change')
    return `${counted(waiting, 'note')} ${approves ? 'will go out of use.' : `will stay in use. ${successors}`}`;
  if (!approves)
    return 'What stands is kept, what spoke against it is refused, and the same evidence will not propose this again.';
  return changes.every(isRemoval)
    ? 'The note goes out of use.'
    : 'The change is applied, and a note that it adds or rewords is verified.';
}
