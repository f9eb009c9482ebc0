import { lazy, type ReactNode, Suspense } from 'react';
import { Link } from 'react-router';
import { useLinks } from '../../shell/links.js';
import { useSpace, useSpaces } from '../../shell/space.js';
import { Page } from '../../ui/page.js';
import { Empty, Skeleton } from '../../ui/states.js';
import { DreamButtons } from '../dreams/dream-buttons.js';
import { pendingWords } from '../dreams/dream-words.js';
import { LastDream } from './last-dream.js';
import { Waiting } from './waiting.js';

// The chart library is as large as the rest of the console.
const Trends = lazy(async () => ({ default: (await import('./trends.js')).Trends }));

export function OverviewPage(): ReactNode {
  const { space, pending } = useSpace();
  const links = useLinks();
  const spaces = useSpaces().data;
  if (spaces?.length === 0) {
    const action = (
      <Link className="button primary" to={links.to('/sessions')}>
        Import a log
      </Link>
    );
    return (
      <Page title="Overview">
        <div className="card">
          <Empty title={`Nothing has been sent to ${space} yet`} action={action}>
            Drop a log file on the Sessions page, run <code>somni ingest FILE</code>, or let your agent post to{' '}
            <code>/v1/logs</code>. After the first dream, this page shows what it learned.
          </Empty>
        </div>
      </Page>
    );
  }
  return (
    <Page title="Overview" about={pendingWords(pending)} actions={<DreamButtons />}>
      <div className="columns level">
        <LastDream />
        <Waiting />
      </div>
      <Suspense fallback={<Skeleton />}>
        <Trends />
      </Suspense>
    </Page>
  );
}
