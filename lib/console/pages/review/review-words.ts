import type { Decision, ReviewKind, ShownReview } from '../../api/types.js';
import { counted } from '../../ui/words.js';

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

/** The words that tell one review from the next. */
export function subjectOf({ kind, waiting, applied, events, changes: [change], reason }: ShownReview): string {
  if (kind === 'mass_change') return `${counted(waiting || applied, 'note')} would go out of use`;
  return change?.rival?.text ?? change?.proposed.text ?? events[0]?.text ?? reason;
}

export function consequenceOf(decision: Decision, { kind, events, waiting }: ShownReview): string {
  if (decision === 'dismiss') return 'This closes it and changes no note, as when both sides hold.';
  if (decision === 'edit') return 'The note is kept in your words, verified, and dreams leave them alone.';
  const approves = decision === 'approve';
  if (events.length > 0) {
    return approves
      ? 'The content is released: agents can be given it at once, and the next dream reads it. Only erasing its session takes that back.'
      : 'The content stays in quarantine, and reaches no dream and no agent.';
  }
  if (kind === 'mass_change')
    return `${counted(waiting, 'note')} ${approves ? 'will go out of use' : 'will stay in use'}.`;
  return approves
    ? 'The change is applied, and a note that it adds or rewords is verified.'
    : 'What stands is kept, and the same evidence will not propose this again.';
}
