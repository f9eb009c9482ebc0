import { type ReactNode, useState } from 'react';
import { useNavigate } from 'react-router';
import { KINDS } from '../../../wording/notes.js';
import { useRights } from '../../access/rights.js';
import { request } from '../../api/request.js';
import type { NoteKind, ShownNote } from '../../api/types.js';
import { useLinks } from '../../shell/links.js';
import { useSpace } from '../../shell/space.js';
import { type Closable, Dialog } from '../../ui/dialog.js';
import { Field, idOf, Options } from '../../ui/fields.js';
import { UserInput } from '../../ui/suggesting-inputs.js';
import { capitalized } from '../../ui/words.js';
import { changedContent, NoteFields } from './note-fields.js';

const KIND_NAMES = Object.fromEntries(KINDS.map((kind) => [kind, capitalized(kind)]));

export function NewNoteDialog({ onClose }: Closable): ReactNode {
  const { space } = useSpace();
  const { review, caller } = useRights();
  const links = useLinks();
  const navigate = useNavigate();
  const [kind, setKind] = useState<NoteKind>('fact');
  const act = async (form: FormData): Promise<string> => {
    const body = { space, kind, user: idOf(form, 'user'), ...changedContent(form) };
    const { id, user } = await request<ShownNote>('POST', '/v1/notes', { body });
    navigate(links.to(`/notes/${id}`, { user: review ? undefined : user }));
    return 'The note is written.';
  };
  return (
    <Dialog title="New note" confirm="Save" act={act} onClose={onClose}>
      <p className="muted">
        {review
          ? 'It is verified, and dreams leave its words alone.'
          : 'It is a hypothesis, for the next dream to test.'}
      </p>
      <Field label="Kind">
        <select value={kind} onChange={({ target }) => setKind(target.value as NoteKind)}>
          <Options names={KIND_NAMES} />
        </select>
      </Field>
      <NoteFields kind={kind} />
      {caller.user === undefined && (
        <Field label="User" hint="Leave it empty for a note of the whole space.">
          <UserInput name="user" />
        </Field>
      )}
    </Dialog>
  );
}
