import { type ReactNode, useEffect, useRef } from 'react';
import { Link, useNavigate, useParams } from 'react-router';
import { useList } from '../../api/queries.js';
import type { ShownReview } from '../../api/types.js';
import { useLinks } from '../../shell/links.js';
import { useSpace } from '../../shell/space.js';
import { useUrlState } from '../../shell/url-state.js';
import { ChoiceFilter, ClearFilters } from '../../ui/filters.js';
import { Page } from '../../ui/page.js';
import { Empty, Paged } from '../../ui/states.js';
import { ReviewDetail } from './review-detail.js';
import { ReviewRow, useReviewLink } from './review-row.js';
import { REVIEW_KIND_NAMES } from './review-words.js';
import { useShortcuts } from './use-shortcuts.js';

const STATES = { '': 'Waiting', approved: 'Approved', rejected: 'Rejected', dismissed: 'Dismissed', all: 'Any state' };

export function ReviewPage(): ReactNode {
  const { space } = useSpace();
  const [{ kind, state }] = useUrlState();
  const { id: named } = useParams();
  const links = useLinks();
  const linkTo = useReviewLink();
  const navigate = useNavigate();
  const queue = useRef<HTMLDivElement>(null);
  const reviews = useList<ShownReview>('/v1/reviews', { space, kind, state });
  const ids = reviews.data?.map(({ id }) => id) ?? [];
  const open = named ?? ids[0];
  const place = ids.indexOf(open ?? '');
  const go = (id: string | undefined): void => void navigate(linkTo(id), { replace: true });
  const step = (id: string | undefined): (() => void) | undefined => (id === undefined ? undefined : () => go(id));
  useShortcuts({ j: step(ids[place + 1]), k: step(ids[place - 1]) });

  const { hasNextPage, fetchNextPage } = reviews;
  const isLast = place >= 0 && place === ids.length - 1;
  useEffect(() => {
    if (isLast && hasNextPage) void fetchNextPage();
    if (place > 0) queue.current?.querySelector('li:has([aria-current])')?.scrollIntoView({ block: 'nearest' });
    else queue.current?.scrollTo(0, 0);
  }, [place, isLast, hasNextPage, fetchNextPage]);

  const filters = (
    <>
      <ChoiceFilter name="kind" label="Kind" names={{ '': 'Any kind', ...REVIEW_KIND_NAMES }} />
      <ChoiceFilter name="state" label="State" names={STATES} />
    </>
  );
  const empty =
    kind || state ? (
      <Empty title="No review matches" action={<ClearFilters names={['kind', 'state']} />} />
    ) : (
      <Empty
        title="Nothing waits for you"
        action={
          <Link className="button" to={links.to('/notes')}>
            Look through the notes
          </Link>
        }
      >
        Conflicts, quarantined content and mass changes will wait here. In review mode, every change does.
      </Empty>
    );
  const keys = (
    <span className="for-keyboards">
      <kbd>J</kbd> and <kbd>K</kbd> move. A decision’s letter asks, and <kbd>Enter</kbd> confirms.
    </span>
  );
  return (
    <Page title="Review" about={open && keys} actions={filters}>
      <div className={`review ${open ? 'split' : ''} ${named ? 'named' : ''}`}>
        <div className="card queue" ref={queue}>
          <Paged list={reviews} empty={empty}>
            {(items) => (
              <ul aria-label="Queue">
                {items.map((review) => (
                  <ReviewRow key={review.id} review={review} isOpen={review.id === open} />
                ))}
              </ul>
            )}
          </Paged>
        </div>
        {open && (
          <ReviewDetail
            key={open}
            id={open}
            listed={reviews.data?.[place]}
            onAsk={() => go(open)}
            onDecided={() => go(ids[place + 1] ?? ids[place - 1])}
          />
        )}
      </div>
    </Page>
  );
}
