import { Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { pathOf } from '../../../client/http.js';
import { DAY } from '../../../memory/ports/clock.js';
import { details } from '../../../wording/phrases.js';
import { useRights } from '../../access/rights.js';
import { useList } from '../../api/queries.js';
import { request } from '../../api/request.js';
import type { ApiKey, IssuedKey } from '../../api/types.js';
import { Badge } from '../../ui/badge.js';
import { CopyButton } from '../../ui/copy-button.js';
import { type Closable, Dialog, Opener } from '../../ui/dialog.js';
import { Field, idOf, listOf, Options, ReasonField, textOf } from '../../ui/fields.js';
import { Card } from '../../ui/page.js';
import { Empty, Notice, Paged } from '../../ui/states.js';
import { UserInput } from '../../ui/suggesting-inputs.js';
import { momentOf } from '../../ui/time.js';
import { capitalized } from '../../ui/words.js';

const ROLES = {
  agent: 'Agent: sends logs, and is given memory',
  reviewer: 'Reviewer: also evidence, reviews and dreams',
  admin: 'Admin: also keys, policy and erasure',
};
const LIFETIMES = { '': 'Never', 7: 'In 7 days', 30: 'In 30 days', 90: 'In 90 days', 365: 'In a year' };
const GRACES = { 0: 'Stops at once', 3600: 'Works for an hour', 86400: 'Works for a day' };

interface Issuing {
  onIssued(key: IssuedKey): void;
}

export function Keys(): ReactNode {
  const keys = useList<ApiKey>('/v1/keys');
  const [issued, setIssued] = useState<IssuedKey>();
  const create = (
    <Opener
      label={
        <>
          <Plus />
          New key
        </>
      }
    >
      {(props) => <NewKeyDialog onIssued={setIssued} {...props} />}
    </Opener>
  );
  const empty = (
    <Empty title="No keys but the first">
      Give each agent and each reviewer a key of their own, so that the audit can tell them apart.
    </Empty>
  );
  return (
    <div className="narrow stack">
      {issued && (
        <Notice
          tone="good"
          action={
            <>
              <CopyButton text={issued.key} />
              <button type="button" className="button" onClick={() => setIssued(undefined)}>
                Done
              </button>
            </>
          }
        >
          <p role="alert">Copy the secret of {issued.name ?? issued.id} now. It is not shown again.</p>
          <code className="secret">{issued.key}</code>
        </Notice>
      )}
      <Card title="Keys" aside={create} flush>
        <Paged list={keys} empty={empty}>
          {(items) => (
            <ul>
              {items.map((key) => (
                <KeyRow key={key.id} apiKey={key} onIssued={setIssued} />
              ))}
            </ul>
          )}
        </Paged>
      </Card>
    </div>
  );
}

function KeyRow({ apiKey, onIssued }: Issuing & { readonly apiKey: ApiKey }): ReactNode {
  const { id, name, role, spaces, user, createdAt, expiresAt } = apiKey;
  const isOwn = useRights().caller.author === `key:${id}`;
  const hasExpired = expiresAt !== undefined && Date.parse(expiresAt) < Date.now();
  const rotate = async (form: FormData): Promise<undefined> =>
    void onIssued(
      await request('POST', pathOf('keys', id, 'rotate'), {
        body: { graceSeconds: Number(form.get('grace')), reason: textOf(form, 'reason') },
      }),
    );
  const revoke = (form: FormData): Promise<string> =>
    request('DELETE', pathOf('keys', id), { query: { reason: textOf(form, 'reason') } }).then(
      () => 'The key is revoked.',
    );
  // Signed out at once, the person would never see their own new secret.
  const graces = Object.fromEntries(Object.entries(GRACES).slice(Number(isOwn)));
  return (
    <li className="row spread wraps">
      <div>
        <p className="meta">
          <span className="strong">{name ?? id}</span>
          <Badge>{capitalized(role)}</Badge>
          {isOwn && <Badge tone="accent">Yours</Badge>}
          {hasExpired && <Badge tone="bad">Expired</Badge>}
        </p>
        <p className="muted small">
          {details(
            name && id,
            spaces ? `spaces ${spaces.join(', ')}` : 'every space',
            user !== undefined && `user ${user}`,
            `made ${momentOf(createdAt)}`,
            expiresAt && `until ${momentOf(expiresAt)}`,
          )}
        </p>
      </div>
      <div className="actions">
        {!hasExpired && (
          <Opener label="Rotate">
            {(props) => (
              <Dialog title={`Give ${name ?? id} a new secret?`} confirm="Rotate" danger act={rotate} {...props}>
                <Field label="The old secret">
                  <select name="grace">
                    <Options names={graces} />
                  </select>
                </Field>
                <ReasonField />
              </Dialog>
            )}
          </Opener>
        )}
        <Opener label="Revoke">
          {(props) => (
            <Dialog title={`Revoke ${name ?? id}?`} confirm="Revoke" danger act={revoke} {...props}>
              <p>
                {isOwn ? 'This is your own key, so you will be signed out.' : 'Whatever uses it is refused at once.'}{' '}
                This cannot be undone.
              </p>
              <ReasonField />
            </Dialog>
          )}
        </Opener>
      </div>
    </li>
  );
}

function NewKeyDialog({ onIssued, onClose }: Issuing & Closable): ReactNode {
  const act = async (form: FormData): Promise<undefined> => {
    const [spaces, days] = [listOf(textOf(form, 'spaces')), Number(form.get('days'))];
    const expiresAt = days > 0 ? new Date(Date.now() + days * DAY).toISOString() : undefined;
    const rights = { role: form.get('role'), spaces: spaces.length > 0 ? spaces : undefined, user: idOf(form, 'user') };
    onIssued(await request('POST', '/v1/keys', { body: { name: textOf(form, 'name'), ...rights, expiresAt } }));
  };
  return (
    <Dialog title="New key" confirm="Create" act={act} onClose={onClose}>
      <Field label="Name">
        <input name="name" maxLength={200} autoComplete="off" required />
      </Field>
      <Field label="Role">
        <select name="role">
          <Options names={ROLES} />
        </select>
      </Field>
      <Field label="Spaces" hint="With commas between them. With none, every space.">
        <input name="spaces" autoComplete="off" />
      </Field>
      <Field label="User" hint="With one, the key always acts as that user.">
        <UserInput name="user" />
      </Field>
      <Field label="Expires">
        <select name="days" defaultValue="">
          <Options names={LIFETIMES} />
        </select>
      </Field>
    </Dialog>
  );
}
