import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { pathOf } from '../../../client/http.js';
import { uniqueBy } from '../../../memory/collections.js';
import { inDiffOrder } from '../../../wording/dreams.js';
import { isUnderWay } from '../../api/jobs.js';
import { useRead } from '../../api/queries.js';
import type { DiffEntry, Dream, Page } from '../../api/types.js';
import { useLinks } from '../../shell/links.js';
import { useSpace } from '../../shell/space.js';
import { StateBadge } from '../../ui/badge.js';
import { Card } from '../../ui/page.js';
import { Empty, Loaded } from '../../ui/states.js';
import { Time } from '../../ui/time.js';
import { ChangeRow, hasChanges } from '../dreams/change-row.js';
import { DreamProgress } from '../dreams/dream-progress.js';
import { useFollowing } from '../dreams/use-following.js';

const DREAMS_READ = 20;
const CHANGES_READ = 200;
const CHANGES_SHOWN = 4;

/** A dream that had nothing to read does not hide the one before it. */
function isNews(dream: Dream): boolean {
  return dream.state !== 'done' || dream.sessions.read > 0 || hasChanges(dream);
}

/** What was learned comes before what was only borne out or tidied, and no note comes twice. */
function highlightsOf(changes: readonly DiffEntry[]): DiffEntry[] {
  const weightOf = ({ type, kind }: DiffEntry): number =>
    Number(type === 'support' || type === 'merge') + Number(kind === 'episode');
  const ordered = inDiffOrder(changes).sort((a, b) => weightOf(a) - weightOf(b));
  return uniqueBy(ordered, ({ note }) => note).slice(0, CHANGES_SHOWN);
}

export function LastDream(): ReactNode {
  const { space } = useSpace();
  const links = useLinks();
  const dreams = useRead<Page<Dream>>('/v1/dreams', { space, limit: DREAMS_READ });
  useFollowing(dreams.data?.items, dreams.refetch);
  const dream = dreams.data?.items.find(isNews) ?? dreams.data?.items[0];
  const aside = dream && (
    <>
      {dream.state !== 'done' && <StateBadge state={dream.state} />}
      <Time at={dream.finishedAt ?? dream.createdAt} />
      <Link to={links.dream(dream.id)}>Read the dream</Link>
    </>
  );
  return (
    <Card title="The last dream" aside={aside} flush>
      <Loaded query={dreams}>
        {() =>
          dream ? (
            <Gist dream={dream} />
          ) : (
            <Empty title="No dream yet">
              Somni dreams when the space has gone quiet. To see what it learns at once, choose Dream now.
            </Empty>
          )
        }
      </Loaded>
    </Card>
  );
}

function Gist({ dream }: { readonly dream: Dream }): ReactNode {
  const changes = useRead<Page<DiffEntry>>(
    pathOf('dreams', dream.id, 'changes'),
    { limit: CHANGES_READ },
    { enabled: !isUnderWay(dream) },
  );
  const first = highlightsOf(changes.data?.items ?? []);
  return (
    <>
      <div className="row stack">
        <p className="lead">{dream.summary}</p>
        {isUnderWay(dream) && <DreamProgress dream={dream} />}
      </div>
      <ul>
        {first.map((change) => (
          <ChangeRow key={`${change.note} ${change.version}`} change={change} brief />
        ))}
      </ul>
    </>
  );
}
