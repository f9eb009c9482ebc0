import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { ShownReview } from '../../api/types.js';
import { useLinks } from '../../shell/links.js';
import { useUrlState } from '../../shell/url-state.js';
import { Badge, StateBadge } from '../../ui/badge.js';
import { Prose } from '../../ui/text.js';
import { Time } from '../../ui/time.js';
import { kindWords, subjectOf } from './review-words.js';

/** Links keep the queue's filters. With no id, the queue itself. */
export function useReviewLink(): (id?: string) => string {
  const links = useLinks();
  const [{ kind, state }] = useUrlState();
  return (id) => links.to(id ? `/review/${encodeURIComponent(id)}` : '/review', { kind, state });
}

export function ReviewRow({ review, isOpen }: { readonly review: ShownReview; readonly isOpen?: boolean }): ReactNode {
  const { id, state, user, createdAt } = review;
  const linkTo = useReviewLink();
  return (
    <li className="row">
      <Link className="row-link clamp" to={linkTo(id)} aria-current={isOpen || undefined}>
        <Prose text={subjectOf(review)} />
      </Link>
      <p className="meta">
        <Badge tone={state === 'pending' ? 'warn' : 'plain'}>{kindWords(review)}</Badge>
        {state !== 'pending' && <StateBadge state={state} />}
        {user !== undefined && <span>user {user}</span>}
        <Time at={createdAt} only="day" />
      </p>
    </li>
  );
}
