import { type ReactNode, useState } from 'react';
import { finished } from '../../api/jobs.js';
import { request } from '../../api/request.js';
import type { Erasure } from '../../api/types.js';
import { forgetTrail } from '../../shell/trail.js';
import { type Closable, Dialog } from '../../ui/dialog.js';
import { Field, ReasonField, textOf } from '../../ui/fields.js';

export interface ErasureTarget {
  readonly space?: string;
  readonly user?: string;
  readonly session?: string;
}

function targetWords({ space, user, session }: ErasureTarget): string {
  if (session !== undefined) return `the session “${session}”`;
  if (user === undefined) return `the whole space “${space}”`;
  return `the user “${user}” in ${space === undefined ? 'every space' : `the space “${space}”`}`;
}

export function EraseDialog({
  target,
  onErased,
  onClose,
}: Closable & { readonly target: ErasureTarget; onErased(erasure: Erasure): void }): ReactNode {
  const [typed, setTyped] = useState('');
  const name = target.session === undefined ? (target.user ?? target.space) : undefined;
  const act = async (form: FormData): Promise<string> => {
    const body = { ...target, reason: textOf(form, 'reason') };
    const erasure = await finished('erasures', await request<Erasure>('POST', '/v1/erasures', { body }));
    forgetTrail();
    onErased(erasure);
    return erasure.summary;
  };
  return (
    <Dialog
      title={`Erase ${targetWords(target)}?`}
      confirm="Erase for good"
      danger
      disabled={name !== undefined && typed !== name}
      act={act}
      onClose={onClose}
    >
      <p>
        The logs, their quotes, and the notes that rest on them alone are destroyed, with every version.{' '}
        <span className="strong">This cannot be undone.</span>
      </p>
      {name !== undefined && (
        <Field label={`Type “${name}” to confirm`}>
          <input
            value={typed}
            autoComplete="off"
            autoCapitalize="off"
            onChange={({ target }) => setTyped(target.value)}
          />
        </Field>
      )}
      <ReasonField />
    </Dialog>
  );
}
