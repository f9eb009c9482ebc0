import type { ReactNode } from 'react';
import { pathOf } from '../../../client/http.js';
import { counted } from '../../../wording/phrases.js';
import { request } from '../../api/request.js';
import type { Decided, Decision, ShownReview } from '../../api/types.js';
import { type Closable, Dialog } from '../../ui/dialog.js';
import { ReasonField, textOf } from '../../ui/fields.js';
import { Notice } from '../../ui/states.js';
import { capitalized } from '../../ui/words.js';
import { changedContent, NoteFields } from '../notes/note-fields.js';
import { consequenceOf, isRemoval } from './review-words.js';

interface DecisionProps extends Closable {
  readonly review: ShownReview;
  readonly decision: Decision;
  onDecided(): void;
}

/** A request decides at most 100 steps of a mass change. */
async function decideWhole(id: string, body: object): Promise<Decided> {
  for (;;) {
    const result = await request<Decided>('POST', pathOf('reviews', id), { body });
    if (result.problem) throw new Error(`${result.problem} ${counted(result.waiting, 'change')} left to decide.`);
    if (result.waiting === 0 || result.decided === 0) return result;
  }
}

export function DecisionDialog({ review, decision, onDecided, onClose }: DecisionProps): ReactNode {
  const [first] = review.changes;
  const note = decision === 'edit' ? first?.proposed : undefined;
  const force = review.stale === 'changed' && (decision === 'approve' || decision === 'edit');
  const act = async (form: FormData): Promise<string> => {
    const content = note && { text: note.text, ...changedContent(form, note) };
    const { state } = await decideWhole(review.id, {
      decision,
      reason: textOf(form, 'reason'),
      force: force || undefined,
      ...content,
    });
    onDecided();
    return `${capitalized(state)}.`;
  };
  // To reword a note that was to go is to keep it, which is the opposite of approving.
  const edit = first && isRemoval(first) ? 'keep it' : 'approve';
  const deed = note ? `Save and ${edit}` : capitalized(decision);
  return (
    <Dialog
      title={note ? `${capitalized(edit)} in your words` : `${deed} this?`}
      confirm={deed}
      danger={decision === 'reject'}
      act={act}
      onClose={onClose}
    >
      <p>{consequenceOf(decision, review)} The review cannot be opened again.</p>
      {force && <Notice tone="warn">This overrides the change that was made since it was proposed.</Notice>}
      {note && <NoteFields kind={note.kind} note={note} />}
      <ReasonField />
    </Dialog>
  );
}
