import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { counted, details } from '../../../wording/phrases.js';
import { useList } from '../../api/queries.js';
import type { SessionState, SessionSummary } from '../../api/types.js';
import { useLinks } from '../../shell/links.js';
import { useSpace } from '../../shell/space.js';
import { useUrlState } from '../../shell/url-state.js';
import { Badge, StateBadge } from '../../ui/badge.js';
import { ChoiceFilter, ClearFilters } from '../../ui/filters.js';
import { Page } from '../../ui/page.js';
import { Empty, Paged } from '../../ui/states.js';
import { UserFilter } from '../../ui/suggesting-inputs.js';
import { Time } from '../../ui/time.js';
import { capitalized } from '../../ui/words.js';
import { LogDrop } from './log-drop.js';

const TOOLS_SHOWN = 3;
const STATES: Record<SessionState | '', string> = {
  '': 'Any state',
  received: 'Received',
  clean: 'Clean',
  dreamed: 'Dreamed',
  skipped: 'Skipped',
  quarantined: 'Quarantined',
  failed: 'Failed',
};

export function SessionsPage(): ReactNode {
  const { space } = useSpace();
  const [{ user, state }] = useUrlState();
  const sessions = useList<SessionSummary>('/v1/sessions', { space, user, state });
  const empty =
    user || state ? (
      <Empty title="No session matches" action={<ClearFilters names={['user', 'state']} />}>
        A user’s id must match in full.
      </Empty>
    ) : (
      <Empty title="No sessions yet">
        Drop a log file above, or let your agent post to <code>/v1/logs</code>.
      </Empty>
    );
  const filters = (
    <>
      <UserFilter />
      <ChoiceFilter name="state" label="State" names={STATES} />
    </>
  );
  return (
    <Page title="Sessions" about="What the agent sent, sanitized. The latest to arrive come first." actions={filters}>
      <LogDrop />
      <div className="card">
        <Paged list={sessions} empty={empty}>
          {(items) => (
            <ul>
              {items.map((item) => (
                <SessionRow key={JSON.stringify([item.user, item.session])} summary={item} />
              ))}
            </ul>
          )}
        </Paged>
      </div>
    </Page>
  );
}

function SessionRow({ summary }: { readonly summary: SessionSummary }): ReactNode {
  const { session, user, state, reason, eventCount, startedAt, receivedAt, tools, marks, tags } = summary;
  const links = useLinks();
  const more = tools.length - TOOLS_SHOWN;
  const isUsual = state === 'dreamed' || state === 'clean';
  return (
    <li className="row dated">
      <span className="muted sentence">
        <Time at={startedAt ?? receivedAt} />
      </span>
      <div>
        <Link className="row-link strong" to={links.session(summary)}>
          <bdi>{session}</bdi>
        </Link>
        <p className="muted small">
          {details(
            user !== undefined && `user ${user}`,
            counted(eventCount, 'event'),
            tools.slice(0, TOOLS_SHOWN).join(', ') + (more > 0 ? ` and ${more} more` : ''),
            tags.map((tag) => `#${tag}`).join(' '),
            !isUsual && reason,
          )}
        </p>
      </div>
      <span className="meta">
        {marks.map((mark) => (
          <Badge key={mark} tone="accent">
            {capitalized(mark)}
          </Badge>
        ))}
        <StateBadge state={state} />
      </span>
    </li>
  );
}
