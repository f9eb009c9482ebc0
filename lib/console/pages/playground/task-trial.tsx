import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { decimal, whole } from '../../../wording/amounts.js';
import { counted, details } from '../../../wording/phrases.js';
import { useRights } from '../../access/rights.js';
import type { InjectedItem, Injection } from '../../api/types.js';
import { useLinks } from '../../shell/links.js';
import { useUrlState } from '../../shell/url-state.js';
import { Badge, StateBadge } from '../../ui/badge.js';
import { BudgetField, useBudget } from '../../ui/budget-field.js';
import { CopyButton } from '../../ui/copy-button.js';
import { Field } from '../../ui/fields.js';
import { useUrlField } from '../../ui/filters.js';
import { Card } from '../../ui/page.js';
import { Empty, Loaded, Notice } from '../../ui/states.js';
import { Prose } from '../../ui/text.js';
import { capitalized } from '../../ui/words.js';
import { AsUser, useTrial } from './trial.js';

const DEFAULT_BUDGET = 4096;

export function TaskTrial(): ReactNode {
  const [{ task }] = useUrlState();
  const budgetBytes = useBudget(DEFAULT_BUDGET);
  const isAsked = Boolean(task?.trim());
  const trial = useTrial<Injection>('/v1/inject', isAsked ? { task, budgetBytes } : undefined);
  return (
    <>
      <div className="card padded trial-form">
        <Field label="Task">
          <textarea rows={2} placeholder="What the user asks the agent to do" {...useUrlField('task')} />
        </Field>
        <div>
          <AsUser />
        </div>
        <div className="across">
          <BudgetField fallback={DEFAULT_BUDGET} />
        </div>
      </div>
      {isAsked ? (
        <Loaded query={trial}>
          {(injection) => <Answer injection={injection} budgetBytes={budgetBytes} isBusy={trial.isFetching} />}
        </Loaded>
      ) : (
        <Empty title="Type a task">You will see its context, why each item is there, and what was left out.</Empty>
      )}
    </>
  );
}

function Answer({
  injection,
  budgetBytes,
  isBusy,
}: {
  readonly injection: Injection;
  readonly budgetBytes: number;
  readonly isBusy: boolean;
}): ReactNode {
  const { context, bytes, items, omitted, degraded, explanation } = injection;
  const { items: reasons = [], leftOut = [] } = explanation ?? {};
  const [{ user }] = useUrlState();
  const { caller } = useRights();
  const isNobody = (user ?? caller.user) === undefined;
  const nothing =
    omitted > 0
      ? 'Nothing fits. Raise the budget.'
      : `Nothing bears on this task.${isNobody ? ' Much is one user’s own, so try it as a user.' : ' Try other words.'}`;
  return (
    <div className="columns even" aria-busy={isBusy}>
      <div className="stack">
        {degraded && (
          <Notice tone="warn">The index or the embedder was slow or failed, so something may be missing.</Notice>
        )}
        <Card
          title="Context"
          aside={
            <>
              <span role="status">
                {whole(bytes)} of {whole(budgetBytes)} bytes
              </span>
              {context && <CopyButton text={context} />}
            </>
          }
          flush
        >
          {context ? (
            <pre className="exact">{context}</pre>
          ) : (
            <Empty title="The agent would be given nothing">{nothing}</Empty>
          )}
        </Card>
      </div>
      <div className="stack">
        {items.length > 0 && (
          <Card title="Why each item is there" aside={counted(items.length, 'item')} flush>
            <ul>
              {items.map((item, n) => (
                <ItemRow key={item.id} item={item} bytes={reasons[n]?.bytes} why={reasons[n]?.reasons.join(' ')} />
              ))}
            </ul>
          </Card>
        )}
        <Card title="Left out" aside={omitted > 0 && `${whole(omitted)} did not fit`} flush>
          {leftOut.length === 0 && <p className="row muted">Nothing else was found.</p>}
          <ul>
            {leftOut.map((item) => (
              <ItemRow key={item.id} item={item} bytes={item.bytes} why={item.reason} />
            ))}
          </ul>
        </Card>
      </div>
    </div>
  );
}

function ItemRow({
  item,
  bytes,
  why,
}: {
  readonly item: InjectedItem;
  readonly bytes?: number;
  readonly why?: string;
}): ReactNode {
  const { kind, text, score, standing, source, guidance, confirm } = item;
  const links = useLinks();
  const { review } = useRights();
  const to = 'note' in source ? links.note(source.note) : review && links.session(source);
  return (
    <li className="row">
      {to ? (
        <Link className="row-link clamp" to={to}>
          <Prose text={text} />
        </Link>
      ) : (
        <p className="clamp">
          <Prose text={text} />
        </p>
      )}
      <p className="meta">
        {standing !== 'said' && <StateBadge state={standing} />}
        {guidance && <Badge tone="accent">Guidance</Badge>}
        {confirm && <Badge tone="bad">High risk</Badge>}
        <span>
          {details(capitalized(kind), `score ${decimal(score)}`, bytes !== undefined && counted(bytes, 'byte'))}
        </span>
      </p>
      <p className="why">
        <Prose text={why ?? ''} />
      </p>
    </li>
  );
}
