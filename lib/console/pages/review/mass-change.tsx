import type { ReactNode } from 'react';
import { pathOf } from '../../../client/http.js';
import { details } from '../../../wording/phrases.js';
import { useRead } from '../../api/queries.js';
import type { ShownReview } from '../../api/types.js';
import { useUrlState } from '../../shell/url-state.js';
import { Card } from '../../ui/page.js';
import { Loaded } from '../../ui/states.js';
import { ChangeRow } from '../dreams/change-row.js';
import { Quotes } from '../notes/quotes.js';

export function MassChange({ review }: { readonly review: ShownReview }): ReactNode {
  const [{ of, cursor }, setUrl] = useUrlState();
  const from = of === review.id ? cursor : undefined;
  const page = useRead<ShownReview>(pathOf('reviews', review.id), { cursor: from });
  const turn = (cursor?: string): void => setUrl({ of: cursor && review.id, cursor });
  return (
    <Card
      title="Changes"
      aside={details(
        review.waiting > 0 && `${review.waiting} waiting`,
        review.applied > 0 && `${review.applied} applied`,
      )}
      flush
    >
      {from && (
        <button type="button" className="more" onClick={() => turn()}>
          Back to the first
        </button>
      )}
      <Loaded query={page}>
        {({ changes, next }) => (
          <>
            <ul>
              {changes.map(({ type, note, current, proposed, rival, stale, outcome }) => {
                const reason = details(
                  outcome,
                  stale && `${stale} since`,
                  rival ? `Against it: ${rival.text}` : proposed.reason,
                );
                const against = rival?.evidence ?? proposed.evidence.filter(({ stance }) => stance === 'against');
                const quotes = [
                  ...(current?.evidence.slice(-1) ?? []),
                  ...against.slice(-1).map((quote) => ({ ...quote, stance: 'against' as const })),
                ];
                return (
                  <ChangeRow
                    key={note}
                    change={{ ...proposed, type, note, before: current, reason }}
                    tentative={outcome !== 'applied'}
                  >
                    <Quotes quotes={quotes} />
                  </ChangeRow>
                );
              })}
            </ul>
            {next && (
              <button type="button" className="more" onClick={() => turn(next)}>
                Show the next
              </button>
            )}
          </>
        )}
      </Loaded>
    </Card>
  );
}
