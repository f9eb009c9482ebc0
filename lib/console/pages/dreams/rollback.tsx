import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { pathOf } from '../../../client/http.js';
import { finished, isUnderWay } from '../../api/jobs.js';
import { request } from '../../api/request.js';
import type { DreamReport, Page, ShownOutcome } from '../../api/types.js';
import { useLinks } from '../../shell/links.js';
import { StateBadge } from '../../ui/badge.js';
import { type Closable, Dialog } from '../../ui/dialog.js';
import { ReasonField, textOf } from '../../ui/fields.js';
import { Card } from '../../ui/page.js';
import { Reason } from '../../ui/reason.js';
import { Loaded } from '../../ui/states.js';
import { Prose } from '../../ui/text.js';
import { Time } from '../../ui/time.js';

type Rollback = NonNullable<DreamReport['rollback']>;

const OUTCOMES_SHOWN = 20;

async function askForRollback(dream: string, body: { dryRun?: true; reason?: string }): Promise<Rollback> {
  return (await request<DreamReport>('POST', pathOf('dreams', dream, 'rollback'), { body })).rollback as Rollback;
}

async function rehearse(dream: string): Promise<Page<ShownOutcome> & { summary: string }> {
  const { id, summary } = await finished('jobs', await askForRollback(dream, { dryRun: true }));
  const query = { limit: OUTCOMES_SHOWN };
  return { summary, ...(await request<Page<ShownOutcome>>('GET', pathOf('rollbacks', id, 'notes'), { query })) };
}

/** Shows what the rollback would do, by a dry run, before it asks. */
export function RollbackDialog({ dream, onClose }: Closable & { readonly dream: string }): ReactNode {
  const plan = useQuery({
    queryKey: ['rollback', dream],
    queryFn: () => rehearse(dream),
    gcTime: 0,
    staleTime: 'static',
  });
  const act = async (form: FormData): Promise<undefined> => {
    await askForRollback(dream, { reason: textOf(form, 'reason') });
  };
  return (
    <Dialog title="Roll back this dream?" confirm="Roll back" danger disabled={!plan.data} act={act} onClose={onClose}>
      <p>
        Its sessions will not teach the same again without new evidence, and its waiting reviews are withdrawn. Notes
        keep their history, and can be restored one by one.
      </p>
      <ReasonField />
      <Loaded query={plan}>
        {({ summary, items, next }) => (
          <>
            <p className="strong">{summary.replace(/^Preview, with nothing stored:/, 'What it would do.')}</p>
            {items.length > 0 && (
              <div className="card scrolls">
                <Outcomes outcomes={items} />
              </div>
            )}
            {next && <p className="muted small">These are the first {items.length}.</p>}
          </>
        )}
      </Loaded>
    </Dialog>
  );
}

export function RollbackReport({ rollback }: { readonly rollback: Rollback }): ReactNode {
  const { summary, conflicts, author, createdAt } = rollback;
  return (
    <Card
      title="Rollback"
      aside={
        <>
          <Time at={createdAt} />
          <span>{author}</span>
        </>
      }
    >
      <p role="status">{summary}</p>
      {isUnderWay(rollback) && <progress aria-label="Rolling back" />}
      {conflicts.length > 0 && (
        <>
          <p className="muted">Later changes stand in the way of these. Open each one to edit, revoke or restore it.</p>
          <div className="card">
            <Outcomes outcomes={conflicts} />
          </div>
        </>
      )}
    </Card>
  );
}

function Outcomes({ outcomes }: { readonly outcomes: readonly ShownOutcome[] }): ReactNode {
  const links = useLinks();
  return (
    <ul>
      {outcomes.map(({ note, outcome, reason, now }) => (
        <li key={note} className="row">
          {now ? (
            <Link className="row-link" to={links.note(note)}>
              <Prose text={now.text} />
            </Link>
          ) : (
            <code>{note}</code>
          )}
          <p className="meta">
            <StateBadge state={outcome} />
            <span>
              <Reason text={reason} />
            </span>
          </p>
        </li>
      ))}
    </ul>
  );
}
