import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { duration } from '../../../wording/amounts.js';
import { counted, details } from '../../../wording/phrases.js';
import { isUnderWay } from '../../api/jobs.js';
import { useList } from '../../api/queries.js';
import type { Dream } from '../../api/types.js';
import { useLinks } from '../../shell/links.js';
import { useSpace } from '../../shell/space.js';
import { useUrlState } from '../../shell/url-state.js';
import { StateBadge } from '../../ui/badge.js';
import { Page, Tabs } from '../../ui/page.js';
import { Empty, Paged } from '../../ui/states.js';
import { Time } from '../../ui/time.js';
import { ChangeCounts } from './change-row.js';
import { DreamButtons } from './dream-buttons.js';
import { costWords, pendingWords } from './dream-words.js';
import { useFollowing } from './use-following.js';

export function DreamsPage(): ReactNode {
  const { space, pending } = useSpace();
  const links = useLinks();
  const isPreviews = useUrlState()[0].show === 'previews';
  const dreams = useList<Dream>('/v1/dreams', { space, dryRun: isPreviews });
  useFollowing(dreams.data, dreams.refetch);
  const tabs = [
    { name: 'Dreams', to: links.to('/dreams'), isPresent: !isPreviews },
    { name: 'Previews', to: links.to('/dreams', { show: 'previews' }), isPresent: isPreviews },
  ];
  const empty = isPreviews ? (
    <Empty title="No previews">Choose Preview to see what a dream would change. Previews are kept for 7 days.</Empty>
  ) : (
    <Empty title="No dreams yet">
      Somni dreams when a space has gone quiet. Once it has sessions, you can also choose Dream now.
    </Empty>
  );
  return (
    <Page title="Dreams" about={pendingWords(pending)} actions={<DreamButtons />}>
      <Tabs label="Kind of dream" tabs={tabs} />
      <div className="card">
        <Paged list={dreams} empty={empty}>
          {(items) => (
            <ul>
              {items.map((dream) => (
                <DreamRow key={dream.id} dream={dream} />
              ))}
            </ul>
          )}
        </Paged>
      </div>
    </Page>
  );
}

function DreamRow({ dream }: { readonly dream: Dream }): ReactNode {
  const { id, createdAt, summary, state, cause, usage } = dream;
  const links = useLinks();
  return (
    <li className="row dated">
      <span className="muted sentence">
        <Time at={createdAt} />
      </span>
      <div>
        <Link className="row-link" to={links.dream(id)}>
          {summary}
        </Link>
        <p className="muted small">
          {details(
            cause === 'schedule' ? 'Scheduled' : 'On request',
            !isUnderWay(dream) && duration(1000 * usage.seconds),
            usage.modelCalls > 0 && `${counted(usage.tokens, 'token')} · ${costWords(usage)}`,
          )}
        </p>
      </div>
      <span className="meta">
        <ChangeCounts counts={dream.counts} />
        {state !== 'done' && <StateBadge state={state} />}
      </span>
    </li>
  );
}
