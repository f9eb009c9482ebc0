import { ChevronLeft } from 'lucide-react';
import { type ReactNode, useRef, useState } from 'react';
import { Link } from 'react-router';
import { pathOf } from '../../../client/http.js';
import { useRights } from '../../access/rights.js';
import { useRead } from '../../api/queries.js';
import type { Decision, ShownReview } from '../../api/types.js';
import { useLinks } from '../../shell/links.js';
import { useOwnSpace } from '../../shell/use-own-space.js';
import { Loaded, Notice } from '../../ui/states.js';
import { Time } from '../../ui/time.js';
import { capitalized } from '../../ui/words.js';
import { DecisionDialog } from './decision-dialog.js';
import { HeldEvents } from './held-events.js';
import { MassChange } from './mass-change.js';
import { useReviewLink } from './review-row.js';
import { kindWords } from './review-words.js';
import { Sides } from './sides.js';
import { useShortcuts } from './use-shortcuts.js';

const STALE = {
  changed: 'A note has changed since this was proposed. Read it as it is now before you approve.',
  obsolete: 'Its note or its evidence is gone, so it cannot be approved. Dismiss it.',
};

interface DetailProps {
  readonly id: string;
  /** As the queue has it. It shows until the whole is read, so that a key pressed at once is not lost. */
  readonly listed?: ShownReview;
  /** From then on it must stay open, whatever becomes of the queue. */
  onAsk(): void;
  onDecided(): void;
}

export function ReviewDetail({ id, listed, onAsk, onDecided }: DetailProps): ReactNode {
  const [asked, setAsked] = useState<Decision>();
  const section = useRef<HTMLElement>(null);
  const ask = (decision: Decision): void => {
    // A narrow window shows the queue alone, and nothing is decided unseen.
    if (section.current?.offsetParent) setAsked(decision);
    onAsk();
  };
  const query = useRead<ShownReview>(pathOf('reviews', id), {}, { placeholderData: listed });
  const linkTo = useReviewLink();
  useOwnSpace(query.data?.space);
  return (
    <section ref={section} className="stack review-detail" aria-label="Open review">
      <Link className="back" to={linkTo()}>
        <ChevronLeft />
        Queue
      </Link>
      <Loaded query={query}>
        {(review) => (
          <>
            <Heading review={review} />
            {review.stale && review.state === 'pending' && <Notice tone="warn">{STALE[review.stale]}</Notice>}
            {review.kind === 'mass_change' ? <MassChange review={review} /> : <Sides review={review} />}
            <HeldEvents review={review} />
            {review.state === 'pending' && <Decisions review={review} ask={ask} />}
            {asked && (
              <DecisionDialog
                review={review}
                decision={asked}
                onDecided={onDecided}
                onClose={() => setAsked(undefined)}
              />
            )}
          </>
        )}
      </Loaded>
    </section>
  );
}

function Heading({ review }: { readonly review: ShownReview }): ReactNode {
  const { reason, user, dream, createdAt, state, decided } = review;
  const links = useLinks();
  const { oversee } = useRights();
  return (
    <>
      <div>
        <h2 className="lead">{reason.replaceAll('`', '')}</h2>
        <p className="meta">
          <span>{kindWords(review)}</span>
          {user !== undefined && <span>user {user}</span>}
          <Time at={createdAt} />
          {dream && oversee && <Link to={links.dream(dream)}>The dream that proposed it</Link>}
        </p>
      </div>
      {decided && (
        <Notice>
          {capitalized(state)} by {decided.author}, <Time at={decided.at} />. {decided.reason}
        </Notice>
      )}
    </>
  );
}

function Decisions({ review, ask }: { readonly review: ShownReview; ask(decision: Decision): void }): ReactNode {
  const mayApply = review.stale !== 'obsolete';
  const mayEdit = mayApply && review.changes.length > 0 && review.kind !== 'mass_change';
  const offered = (['approve', 'edit', 'reject', 'dismiss'] as const).filter(
    (decision) => (decision !== 'approve' || mayApply) && (decision !== 'edit' || mayEdit),
  );
  useShortcuts(Object.fromEntries(offered.map((decision) => [decision.charAt(0), () => ask(decision)])));
  return (
    <div className="actions pinned decisions">
      {offered.map((decision) => {
        const name = capitalized(decision);
        return (
          <button
            key={decision}
            type="button"
            className={`button ${decision === 'approve' ? 'primary' : ''}`}
            aria-keyshortcuts={name.charAt(0)}
            onClick={() => ask(decision)}
          >
            {name}
            <kbd className="for-keyboards" aria-hidden>
              {name.charAt(0)}
            </kbd>
          </button>
        );
      })}
    </div>
  );
}
