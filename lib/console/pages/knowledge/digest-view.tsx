import { keepPreviousData } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { whole } from '../../../wording/amounts.js';
import { counted } from '../../../wording/phrases.js';
import { useRead } from '../../api/queries.js';
import type { Digest } from '../../api/types.js';
import { useLinks } from '../../shell/links.js';
import { useSpace } from '../../shell/space.js';
import { useUrlState } from '../../shell/url-state.js';
import { Badge } from '../../ui/badge.js';
import { BudgetField, useBudget } from '../../ui/budget-field.js';
import { CopyButton } from '../../ui/copy-button.js';
import { Checkbox } from '../../ui/fields.js';
import { Card, Facts } from '../../ui/page.js';
import { Empty, Loaded } from '../../ui/states.js';
import { Prose } from '../../ui/text.js';

const DEFAULT_BUDGET = 25_600;
const RISK_MARK = /^\[high risk[^\]]*\] /;

export function DigestView(): ReactNode {
  const { space } = useSpace();
  const [{ user, exact }, setUrl] = useUrlState();
  const budgetBytes = useBudget(DEFAULT_BUDGET);
  const query = useRead<Digest>('/v1/digest', { space, user, budgetBytes }, { placeholderData: keepPreviousData });
  const digest = query.data;
  return (
    <div className="columns aside-first" aria-busy={query.isPlaceholderData}>
      <Card title="Digest" aside={digest?.context && <CopyButton text={digest.context} />} flush>
        <Loaded query={query}>
          {(digest) =>
            !digest.context ? (
              <Nothing digest={digest} />
            ) : exact ? (
              <pre className="exact">{digest.context}</pre>
            ) : (
              <Lines digest={digest} />
            )
          }
        </Loaded>
      </Card>
      <div className="card padded stack sticky">
        <Facts figures facts={{ Notes: whole(digest?.notes.length ?? 0), Bytes: whole(digest?.bytes ?? 0) }} />
        <BudgetField fallback={DEFAULT_BUDGET} />
        <Checkbox
          label="Show the exact text"
          checked={Boolean(exact)}
          onChange={({ target }) => setUrl({ exact: target.checked ? '1' : undefined })}
        />
        {digest?.truncated && (
          <p className="muted small">Some notes did not fit the budget, or the limit of 200 lines.</p>
        )}
        {digest?.inTrial ? (
          <p className="muted small">The holdout is testing {counted(digest.inTrial, 'note')}, left out here.</p>
        ) : null}
      </div>
    </div>
  );
}

function Nothing({ digest: { truncated, inTrial } }: { readonly digest: Digest }): ReactNode {
  if (inTrial)
    return (
      <Empty title="The digest is empty">
        The holdout is testing its notes, so only an injection gives them. With a holdout of 0 they return.
      </Empty>
    );
  if (truncated) return <Empty title="Nothing fits">Raise the budget.</Empty>;
  return (
    <Empty title="The digest is empty">
      It holds facts, pitfalls and procedures of the whole space. Name a user to add their own facts and preferences.
    </Empty>
  );
}

/** Stored text never starts a line of the digest, and its notes are listed in the order of their lines. */
function Lines({ digest: { context, notes } }: { readonly digest: Digest }): ReactNode {
  const links = useLinks();
  const ids = notes.values();
  let part = '';
  return (
    <div className="digest">
      {context.split('\n').map((line) => {
        const [, mark, text = ''] = /^(#|##|-) (.*)$/s.exec(line) ?? [];
        if (mark === '#') part = text;
        if (mark !== '-')
          return mark && (mark === '#' ? <h3 key={line}>{text}</h3> : <h4 key={part + line}>{text}</h4>);
        const id = ids.next().value ?? '';
        const words = text.replace(RISK_MARK, '');
        return (
          <Link key={id} to={links.note(id)}>
            <Prose text={words} /> {words !== text && <Badge tone="bad">High risk</Badge>}
          </Link>
        );
      })}
    </div>
  );
}
