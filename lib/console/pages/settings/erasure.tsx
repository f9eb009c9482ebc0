import { type ReactNode, useState } from 'react';
import { useRights } from '../../access/rights.js';
import type { Erasure as Receipt } from '../../api/types.js';
import { useSpace } from '../../shell/space.js';
import { Checkbox, Field, submitting } from '../../ui/fields.js';
import { Card, Facts } from '../../ui/page.js';
import { Notice } from '../../ui/states.js';
import { UserInput } from '../../ui/suggesting-inputs.js';
import { Time } from '../../ui/time.js';
import { EraseDialog, type ErasureTarget } from './erase-dialog.js';

export function Erasure(): ReactNode {
  const { space } = useSpace();
  const { caller, govern } = useRights();
  const [target, setTarget] = useState<ErasureTarget>();
  const [done, setDone] = useState<Receipt>();
  const eraseUser = (form: FormData): void =>
    setTarget({ user: String(form.get('user')), space: form.has('everywhere') ? undefined : space });
  return (
    <div className="narrow stack">
      {done && <ErasureReceipt erasure={done} />}
      <Card title="Erase a user">
        <form key={done?.id} className="stack" onSubmit={submitting(eraseUser)}>
          <p className="muted">
            Their sessions and their notes go, and so does their share of the space’s notes. To erase one session, open
            it.
          </p>
          <Field label="User">
            <UserInput name="user" defaultValue={caller.user} readOnly={caller.user !== undefined} required />
          </Field>
          {!caller.spaces && <Checkbox name="everywhere" label={`In every space, and not only in ${space}`} />}
          <button type="submit" className="button wary start">
            Erase the user…
          </button>
        </form>
      </Card>
      {govern && (
        <Card title="Erase this space">
          <p className="muted">
            Every session, note, dream and figure of {space} goes. To keep a copy, run <code>somni export</code> first.
          </p>
          <button type="button" className="button wary start" onClick={() => setTarget({ space })}>
            Erase the space…
          </button>
        </Card>
      )}
      {target && <EraseDialog target={target} onErased={setDone} onClose={() => setTarget(undefined)} />}
    </div>
  );
}

function ErasureReceipt({ erasure: { id, summary, receipt, counts } }: { readonly erasure: Receipt }): ReactNode {
  if (!Object.values(counts).some(Boolean)) {
    return (
      <Notice tone="warn">
        Nothing was found to erase. An id must match in full, in case too: check it on the Sessions page.
      </Notice>
    );
  }
  const lapse = receipt?.backupsLapseAt;
  const facts = {
    Erased: receipt && <Time at={receipt.erasedAt} />,
    Backups: lapse ? (
      <>
        The last that may hold it lapses <Time at={lapse} />
      </>
    ) : (
      'Somni keeps none here. Copies of your own still hold it.'
    ),
    Id: <code>{id}</code>,
  };
  return (
    <Card title="Receipt">
      <p className="lead">{summary}</p>
      <Facts facts={facts} />
    </Card>
  );
}
