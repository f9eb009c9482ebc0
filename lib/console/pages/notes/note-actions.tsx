import { ArchiveRestore, Ban, Check, Pencil, Pin, PinOff } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { pathOf } from '../../../client/http.js';
import { useChange } from '../../api/queries.js';
import { hasStatus, request } from '../../api/request.js';
import type { Page, ShownNote } from '../../api/types.js';
import { type Closable, Dialog, Opener } from '../../ui/dialog.js';
import { ReasonField, textOf } from '../../ui/fields.js';
import { Notice, Problem } from '../../ui/states.js';
import { Prose } from '../../ui/text.js';
import { toast } from '../../ui/toast.js';
import { AlikeInUse } from './alike-in-use.js';
import { changedContent, NoteFields } from './note-fields.js';
import { isInUse } from './note-words.js';

interface NoteProps {
  readonly note: ShownNote;
}

function patch({ id, version }: ShownNote, edit: object): Promise<ShownNote> {
  return request('PATCH', pathOf('notes', id), { body: { version, ...edit } });
}

export function NoteActions({ note }: NoteProps): ReactNode {
  const mark = useChange(async ({ edit, said }: { edit: object; said: string }) => {
    await patch(note, edit);
    toast(said);
  });
  const pin = {
    edit: { pinned: !note.pinned },
    said: note.pinned ? 'Unpinned.' : 'Pinned. It never expires, and no dream takes it out of use.',
  };
  const verify = { edit: { reason: 'Verified by a reviewer.' }, said: 'Verified. Dreams now leave its words alone.' };
  return (
    <>
      <Problem error={mark.error} />
      {note.status === 'hypothesis' && (
        <button type="button" className="button" onClick={() => mark.isPending || mark.mutate(verify)}>
          <Check />
          Verify
        </button>
      )}
      <Opener
        label={
          <>
            <Pencil />
            Edit
          </>
        }
      >
        {(props) => <EditDialog note={note} {...props} />}
      </Opener>
      {(isInUse(note) || note.pinned) && (
        <button type="button" className="button" onClick={() => mark.isPending || mark.mutate(pin)}>
          {note.pinned ? (
            <>
              <PinOff />
              Unpin
            </>
          ) : (
            <>
              <Pin />
              Pin
            </>
          )}
        </button>
      )}
      {!isInUse(note) && (
        <Opener
          label={
            <>
              <ArchiveRestore />
              Restore
            </>
          }
        >
          {(props) => <RestoreDialog note={note} {...props} />}
        </Opener>
      )}
      {note.status !== 'revoked' && (
        <Opener
          label={
            <>
              <Ban />
              Revoke
            </>
          }
        >
          {(props) => <RevokeDialog note={note} {...props} />}
        </Opener>
      )}
    </>
  );
}

function EditDialog({ note, onClose }: NoteProps & Closable): ReactNode {
  const [opened] = useState(note);
  const act = async (form: FormData): Promise<string> => {
    const edit = changedContent(form, opened);
    if (Object.keys(edit).length === 0) return 'Nothing was changed.';
    // After a conflict `note` is the newer version, which the dialog then shows.
    return `Saved as version ${(await patch(note, { ...edit, reason: textOf(form, 'reason') })).version}.`;
  };
  return (
    <Dialog title="Edit the note" confirm="Save" act={act} onClose={onClose}>
      <p className="muted">
        New words make it verified{isInUse(note) ? '' : ' and put it back in use'}. Its history is kept.
      </p>
      <NoteFields kind={opened.kind} note={opened} />
      {!isInUse(opened) && <AlikeInUse note={opened} />}
      <ReasonField />
      {note.version !== opened.version && (
        <Notice tone="warn">
          It has changed meanwhile, and is now {note.status}: <Prose text={note.text} /> Save again to put your edit on
          top.
        </Notice>
      )}
    </Dialog>
  );
}

function RevokeDialog({ note, onClose }: NoteProps & Closable): ReactNode {
  const act = async (form: FormData): Promise<string> => {
    await request('DELETE', pathOf('notes', note.id), { query: { reason: textOf(form, 'reason') } });
    return 'Revoked.';
  };
  return (
    <Dialog title="Revoke this note?" confirm="Revoke" danger act={act} onClose={onClose}>
      <p>
        Agents stop getting it at once, and the same evidence will not bring it back. It keeps its history, and you can
        restore it.
      </p>
      <ReasonField />
    </Dialog>
  );
}

/** From the archive; or else as it last was in use; or, if it never was, on the reviewer's word. */
async function restore(note: ShownNote, reason: string | undefined): Promise<unknown> {
  const { id, version, status } = note;
  if (status === 'expired') {
    try {
      return await request('POST', pathOf('notes', id, 'restore'), { body: { reason } });
    } catch (error) {
      // A note that was refuted has this status too, and is not in the archive.
      if (!hasStatus(error, 409)) throw error;
    }
  }
  const to = (await request<Page<ShownNote>>('GET', pathOf('notes', id, 'versions'))).items.find(isInUse)?.version;
  if (!to) return patch(note, { reason: reason ?? 'Put in use by a reviewer.' });
  return request('POST', pathOf('notes', id, 'rollback'), { body: { version, to, reason } });
}

function RestoreDialog({ note, onClose }: NoteProps & Closable): ReactNode {
  const act = (form: FormData): Promise<string> =>
    restore(note, textOf(form, 'reason')).then(() => 'It is back in use.');
  return (
    <Dialog title="Put this note back in use?" confirm="Restore" act={act} onClose={onClose}>
      <p>
        Agents are given it again. The note that superseded it, if any, gives way, unless that is pinned or a
        reviewer’s.
      </p>
      <AlikeInUse note={note} />
      <ReasonField />
    </Dialog>
  );
}
