import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { ShownReview } from '../../api/types.js';
import { useLinks } from '../../shell/links.js';
import { Card } from '../../ui/page.js';
import { Marked } from '../../ui/text.js';
import { Time } from '../../ui/time.js';
import { capitalized } from '../../ui/words.js';

export function HeldEvents({ review: { events, user } }: { readonly review: ShownReview }): ReactNode {
  const links = useLinks();
  if (events.length === 0) return null;
  return (
    <Card title="Held back">
      <ul className="quotes">
        {events.map(({ session, id, type, at, text, cut }) => (
          <li key={`${session} ${id}`} className="against">
            <blockquote>
              <Marked text={cut ? `${text}…` : text} />
            </blockquote>
            <p className="meta">
              <span>{capitalized(type)}</span>
              <Time at={at} />
              <Link to={links.session({ session, user, event: id })}>Session {session}</Link>
            </p>
          </li>
        ))}
      </ul>
    </Card>
  );
}
