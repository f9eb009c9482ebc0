import { type ReactNode, useState } from 'react';
import { Link } from 'react-router';
import { useRights } from '../../access/rights.js';
import type { Citation } from '../../api/types.js';
import { useLinks } from '../../shell/links.js';
import { Badge } from '../../ui/badge.js';
import { Marked } from '../../ui/text.js';
import { Time } from '../../ui/time.js';

const FIRST_SHOWN = 6;

/** Each leads to its place in its session. Those against come first, so that they are never out of sight. */
export function Quotes({ quotes }: { readonly quotes: readonly Citation[] }): ReactNode {
  const links = useLinks();
  const { review } = useRights();
  const [showsAll, setShowsAll] = useState(false);
  const ordered = quotes.toSorted((a, b) => a.stance.localeCompare(b.stance));
  return (
    <>
      <ul className="quotes">
        {ordered.slice(0, showsAll ? undefined : FIRST_SHOWN).map((citation) => {
          const { stance, quote, session, user, event, at, corrected } = citation;
          return (
            <li key={JSON.stringify([stance, user, session, event, quote])} className={stance}>
              <blockquote>
                <Marked text={quote} />
              </blockquote>
              <p className="meta">
                {stance === 'against' && <Badge tone="bad">{corrected ? 'Corrected' : 'Against'}</Badge>}
                {review ? <Link to={links.session(citation)}>Session {session}</Link> : <span>Session {session}</span>}
                {user !== undefined && <span>user {user}</span>}
                <Time at={at} />
              </p>
            </li>
          );
        })}
      </ul>
      {!showsAll && quotes.length > FIRST_SHOWN && (
        <button type="button" className="button start" onClick={() => setShowsAll(true)}>
          Show all {quotes.length} quotes
        </button>
      )}
    </>
  );
}
