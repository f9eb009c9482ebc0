import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { useRead } from '../../api/queries.js';
import type { Page, ShownReview } from '../../api/types.js';
import { useLinks, withQuery } from '../../shell/links.js';
import { useSpace, useSpaces } from '../../shell/space.js';
import { Card } from '../../ui/page.js';
import { Empty, Loaded } from '../../ui/states.js';
import { ReviewRow } from '../review/review-row.js';
import { reviewCount } from '../review/review-words.js';

const REVIEWS_SHOWN = 3;
const SPACES_SHOWN = 5;

export function Waiting(): ReactNode {
  const { space, reviews } = useSpace();
  const links = useLinks();
  const latest = useRead<Page<ShownReview>>('/v1/reviews', { space, limit: REVIEWS_SHOWN });
  const elsewhere = useSpaces().data?.filter((other) => other.reviews && other.space !== space) ?? [];
  const aside = reviews && <Link to={links.to('/review')}>Review {reviewCount(reviews)}</Link>;
  return (
    <Card title="Waits for you" aside={aside} flush>
      <Loaded query={latest}>
        {({ items }) =>
          items.length > 0 ? (
            <ul>
              {items.map((review) => (
                <ReviewRow key={review.id} review={review} />
              ))}
            </ul>
          ) : (
            <Empty title="Nothing to review">Conflicts, quarantined content and mass changes will wait here.</Empty>
          )
        }
      </Loaded>
      {elsewhere.length > 0 && (
        <p className="row meta">
          In other spaces:
          {elsewhere.slice(0, SPACES_SHOWN).map(({ space, reviews = 0 }) => (
            <Link key={space} to={withQuery('/review', { space })}>
              {space} ({reviewCount(reviews)})
            </Link>
          ))}
        </p>
      )}
    </Card>
  );
}
