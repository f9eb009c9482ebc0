import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { details } from '../../../wording/phrases.js';
import { useList } from '../../api/queries.js';
import type { AuditItem } from '../../api/types.js';
import { useLinks } from '../../shell/links.js';
import { useSpace } from '../../shell/space.js';
import { useUrlState } from '../../shell/url-state.js';
import { ChoiceFilter, ClearFilters, TextFilter } from '../../ui/filters.js';
import { Empty, Paged } from '../../ui/states.js';
import { UserFilter } from '../../ui/suggesting-inputs.js';
import { Time } from '../../ui/time.js';

const FILTERS = ['action', 'author', 'target', 'user'];
const ACTIONS = {
  '': 'Any action',
  note: 'Notes’ versions',
  review: 'Reviews',
  dream: 'Dreams',
  rollback: 'Rollbacks',
  erasure: 'Erasures',
  policy: 'Policy',
  key: 'Keys',
  evidence: 'Reads of evidence',
};

export function Audit(): ReactNode {
  const { space } = useSpace();
  const [{ action, author, target, user }] = useUrlState();
  const entries = useList<AuditItem>('/v1/audit', { space, action, author, target, user });
  const empty =
    action || author || target || user ? (
      <Empty title="No entry matches" action={<ClearFilters names={FILTERS} />} />
    ) : (
      <Empty title="Nothing is recorded yet">Every change, and every read of evidence, will be listed here.</Empty>
    );
  return (
    <>
      <search className="filters">
        <ChoiceFilter name="action" label="Action" names={ACTIONS} />
        <TextFilter name="author" label="Author" />
        <TextFilter name="target" label="Id of a note, dream or key" className="wide" />
        <UserFilter />
      </search>
      <div className="card">
        <Paged list={entries} empty={empty}>
          {(items) => (
            <ul>
              {items.map((entry) => (
                <Entry key={entry.id} entry={entry} />
              ))}
            </ul>
          )}
        </Paged>
      </div>
    </>
  );
}

function Entry({ entry }: { readonly entry: AuditItem }): ReactNode {
  const { at, author, action, target, version, status, summary, user, session, reason, erased } = entry;
  const links = useLinks();
  const pages: Record<string, string> = { n: 'notes', d: 'dreams', r: 'review' };
  const page = !erased && pages[target?.split('_')[0] ?? ''];
  return (
    <li className="row dated">
      <span className="muted sentence">
        <Time at={at} />
      </span>
      <div>
        <p>
          <code>{action}</code> {details(summary, version !== undefined && `Version ${version}, ${status}`, reason)}
        </p>
        <p className="meta">
          <span>
            {details(
              author,
              user !== undefined && `user ${user}`,
              session !== undefined && `session ${session}`,
              erased && 'its words were erased',
            )}
          </span>
          {page ? <Link to={links.to(`/${page}/${target}`)}>{target}</Link> : target && <span>{target}</span>}
        </p>
      </div>
    </li>
  );
}
