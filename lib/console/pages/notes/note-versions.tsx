import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { pathOf } from '../../../client/http.js';
import { mayChange, useRights } from '../../access/rights.js';
import { useList } from '../../api/queries.js';
import { request } from '../../api/request.js';
import type { ShownNote } from '../../api/types.js';
import { useLinks } from '../../shell/links.js';
import { useSpace } from '../../shell/space.js';
import { useUrlState } from '../../shell/url-state.js';
import { StateBadge } from '../../ui/badge.js';
import { type Closable, Dialog, Opener } from '../../ui/dialog.js';
import { ReasonField, textOf } from '../../ui/fields.js';
import { Card } from '../../ui/page.js';
import { Reason } from '../../ui/reason.js';
import { Empty, Paged } from '../../ui/states.js';
import { Reworded } from '../../ui/text.js';
import { Time } from '../../ui/time.js';

const VERSIONS_A_PAGE = 10;

export function NoteVersions({ note }: { readonly note: ShownNote }): ReactNode {
  const { space } = useSpace();
  const [{ user }] = useUrlState();
  const isChangeable = mayChange(useRights(), note);
  const versions = useList<ShownNote>(pathOf('notes', note.id, 'versions'), { space, user, limit: VERSIONS_A_PAGE });
  return (
    <Card title="Versions" flush>
      <Paged list={versions} empty={<Empty title="Its history is not kept here" />}>
        {(items) => (
          <ol>
            {items.map((shown, n) => {
              const { version, status, reason, text, author, updatedAt } = shown;
              const before = items[n + 1]?.text ?? text;
              return (
                <li key={version} className="row version">
                  <span className="muted">v{version}</span>
                  <div>
                    <p>
                      <Reason text={reason} />
                    </p>
                    {before !== text && (
                      <p>
                        <Reworded before={before} after={text} />
                      </p>
                    )}
                    <p className="meta">
                      <StateBadge state={status} />
                      <Author author={author} />
                      <Time at={updatedAt} />
                    </p>
                  </div>
                  {isChangeable && version !== note.version && (
                    <Opener className="quiet" label={`Return to v${version}`}>
                      {(props) => <ReturnDialog note={note} to={shown} {...props} />}
                    </Opener>
                  )}
                </li>
              );
            })}
          </ol>
        )}
      </Paged>
    </Card>
  );
}

function Author({ author }: { readonly author: string }): ReactNode {
  const links = useLinks();
  const { oversee } = useRights();
  const dream = /^dream:(.+)/.exec(author)?.[1];
  return dream && oversee ? (
    <Link to={links.dream(dream)}>By a dream</Link>
  ) : (
    <span>By {dream ? 'a dream' : author}</span>
  );
}

function ReturnDialog({
  note,
  to,
  onClose,
}: Closable & { readonly note: ShownNote; readonly to: ShownNote }): ReactNode {
  const act = async (form: FormData): Promise<string> => {
    const body = { version: note.version, to: to.version, reason: textOf(form, 'reason') };
    await request('POST', pathOf('notes', note.id, 'rollback'), { body });
    return `It is as it was at version ${to.version}.`;
  };
  return (
    <Dialog title={`Return to version ${to.version}?`} confirm="Return to it" act={act} onClose={onClose}>
      <p>
        <Reworded before={note.text} after={to.text} />
      </p>
      <p className="muted">
        A new version gets its words, its quotes and its status, {to.status}. The history is kept.
      </p>
      <ReasonField />
    </Dialog>
  );
}
