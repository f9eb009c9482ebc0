import { Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link, useParams } from 'react-router';
import { pathOf } from '../../../client/http.js';
import { chunks } from '../../../memory/collections.js';
import { duration, whole } from '../../../wording/amounts.js';
import { inDiffOrder, reasonSentence } from '../../../wording/dreams.js';
import { counted } from '../../../wording/phrases.js';
import { isUnderWay } from '../../api/jobs.js';
import { useList, useRead } from '../../api/queries.js';
import type { DiffEntry, DreamReport } from '../../api/types.js';
import { useLinks } from '../../shell/links.js';
import { useOwnSpace } from '../../shell/use-own-space.js';
import { StateBadge } from '../../ui/badge.js';
import { Opener } from '../../ui/dialog.js';
import { Card, Facts, Page } from '../../ui/page.js';
import { Empty, Loaded, Notice, Paged } from '../../ui/states.js';
import { momentOf } from '../../ui/time.js';
import { ChangeCounts, ChangeRow, hasChanges } from './change-row.js';
import { DreamButtons } from './dream-buttons.js';
import { DreamProgress } from './dream-progress.js';
import { costWords } from './dream-words.js';
import { RollbackDialog, RollbackReport } from './rollback.js';
import { useFollowing } from './use-following.js';

const CHANGES_A_PAGE = 200;

export function DreamPage(): ReactNode {
  const { id = '' } = useParams();
  const links = useLinks();
  const query = useRead<DreamReport>(pathOf('dreams', id));
  const dream = query.data;
  useFollowing([dream, dream?.rollback], query.refetch);
  useOwnSpace(dream?.space);
  const title = dream ? `${dream.dryRun ? 'Preview' : 'Dream'} of ${momentOf(dream.createdAt)}` : 'Dream';
  const about = dream && (
    <span className="meta">
      <StateBadge state={dream.state} />
      <span>{dream.cause === 'schedule' ? 'Scheduled' : 'On request'}</span>
      <code>{dream.id}</code>
    </span>
  );
  const back = { name: 'Dreams', to: links.to('/dreams', { show: dream?.dryRun ? 'previews' : undefined }) };
  return (
    <Page title={title} about={about} back={back} actions={dream && <Actions dream={dream} />}>
      <Loaded query={query}>
        {(dream) => (
          <>
            {dream.dryRun && (
              <Notice tone="accent">This is a preview, and nothing has changed. To keep it, choose Dream now.</Notice>
            )}
            {dream.rollback && <RollbackReport rollback={dream.rollback} />}
            <Report dream={dream} />
            {!isUnderWay(dream) && <Diff dream={dream} />}
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Actions({ dream }: { readonly dream: DreamReport }): ReactNode {
  if (isUnderWay(dream) || isUnderWay(dream.rollback)) return null;
  if (dream.dryRun) return <DreamButtons />;
  const isUndone = dream.state === 'rolled_back' && !dream.rollback?.conflicts.length;
  if (isUndone || !hasChanges(dream)) return null;
  return (
    <Opener
      label={
        <>
          <Undo2 />
          Roll back
        </>
      }
    >
      {(props) => <RollbackDialog dream={dream.id} {...props} />}
    </Opener>
  );
}

function Report({ dream }: { readonly dream: DreamReport }): ReactNode {
  const { summary, sessions, claims, usage, model, reasons, deleted, state } = dream;
  const figures = {
    Read: whole(sessions.read),
    Skipped: whole(sessions.skipped),
    Failed: sessions.failed > 0 && whole(sessions.failed),
    'Left pending': sessions.pending > 0 && whole(sessions.pending),
    Claims: whole(claims.proposed),
    Refused: whole(claims.refused),
    Time: duration(1000 * usage.seconds),
    Tokens: usage.modelCalls > 0 && whole(usage.tokens),
    Cost: costWords(usage),
  };
  const remarks = [
    ...reasons.map(reasonSentence),
    model &&
      `${model.name} was called ${counted(usage.modelCalls, 'time')}, and proposed ${counted(model.claims.proposed, 'claim')}.`,
    deleted &&
      `Retention deleted ${counted(deleted.notes, 'note')} and ${counted(deleted.sessions, 'session')} for good.`,
    state === 'failed' && 'What it changed before it failed stands. The next dream reads the sessions that are left.',
  ].filter((remark) => typeof remark === 'string');
  return (
    <div className="card padded stack">
      <p className="lead" role="status">
        {summary}
      </p>
      {isUnderWay(dream) ? <DreamProgress dream={dream} /> : <Facts figures facts={figures} />}
      {remarks.length > 0 && (
        <ul className="muted">
          {remarks.map((remark) => (
            <li key={remark}>{remark}</li>
          ))}
        </ul>
      )}
    </div>
  );
}

function Diff({ dream }: { readonly dream: DreamReport }): ReactNode {
  const links = useLinks();
  const changes = useList<DiffEntry>(pathOf('dreams', dream.id, 'changes'), { limit: CHANGES_A_PAGE });
  const { held, dryRun, counts, state } = dream;
  const empty = Object.values(counts).some(Boolean) ? (
    <Empty title="Its changes are no longer kept">The notes that it changed were erased or deleted.</Empty>
  ) : (
    <Empty title="No note changed">
      Notes come of errors that were fixed, corrections, outcomes and what users state.
    </Empty>
  );
  const toReview = !dryRun && (
    <Link className="button" to={links.to('/review')}>
      Review
    </Link>
  );
  return (
    <>
      {held && state !== 'rolled_back' ? (
        <Notice tone="warn" action={toReview}>
          It {dryRun ? 'would leave' : 'left'} {counted(held, 'change')} for a person to decide.
        </Notice>
      ) : null}
      <Card title="Changes" aside={<ChangeCounts counts={counts} />} flush>
        <Paged list={changes} empty={empty}>
          {(items) => (
            <ul>
              {pageByPage(items).map((change) => (
                <ChangeRow
                  key={`${change.note} ${change.version}`}
                  change={change}
                  unlinked={dryRun && !change.before}
                  tentative={dryRun}
                />
              ))}
            </ul>
          )}
        </Paged>
      </Card>
    </>
  );
}

/** So that more changes join the end, and none moves. */
function pageByPage(changes: readonly DiffEntry[]): DiffEntry[] {
  return chunks(changes, CHANGES_A_PAGE).flatMap((page) => inDiffOrder(page));
}
