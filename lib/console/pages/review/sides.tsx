import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { useRead } from '../../api/queries.js';
import { pathOf } from '../../api/request.js';
import type { ShownReview } from '../../api/types.js';
import { useLinks } from '../../shell/links.js';
import { useUrlState } from '../../shell/url-state.js';
import { Badge, StateBadge } from '../../ui/badge.js';
import { Card } from '../../ui/page.js';
import { Loaded } from '../../ui/states.js';
import { Marked, Prose, Reworded } from '../../ui/text.js';
import { Time } from '../../ui/time.js';
import { capitalized, counted, details } from '../../ui/words.js';
import { ChangeRow } from '../dreams/change-row.js';
import { audienceOf, TRUST_WORDS, triggerSentence } from '../notes/note-words.js';
import { Quotes } from '../notes/quotes.js';
import { type Side, sidesOf } from './sides-of.js';

export function Sides({ review }: { readonly review: ShownReview }): ReactNode {
  const sides = sidesOf(review);
  return (
    sides.length > 0 && (
      <div className="sides">
        {sides.map((side) => (
          <SideCard key={`${side.title} ${side.note.id}`} side={side} isPending={review.state === 'pending'} />
        ))}
      </div>
    )
  );
}

function SideCard({ side, isPending }: { readonly side: Side; readonly isPending: boolean }): ReactNode {
  const { title, note, was, exists, approved, rejected, isReplaced } = side;
  const fate = (status: Side['approved'], otherwise: string): ReactNode =>
    status ? <StateBadge state={status} /> : <Badge>{otherwise}</Badge>;
  const links = useLinks();
  const { id, kind, text, fix, trigger, trust, sources, pinned, evidence } = note;
  return (
    <Card title={title} aside={exists && <Link to={links.note(id)}>Open the note</Link>}>
      <p className="lead">
        <Reworded before={was ?? text} after={text} />
      </p>
      {fix && (
        <p>
          Fix: <Prose text={fix} />
        </p>
      )}
      {trigger && (
        <p>
          Warns: <Prose text={triggerSentence(trigger)} />
        </p>
      )}
      <p className="muted small">
        {details(
          capitalized(kind),
          audienceOf(note),
          `rests on ${TRUST_WORDS[trust]}`,
          sources > 0 && counted(sources, 'session'),
          pinned && 'pinned',
        )}
      </p>
      {evidence.length > 0 ? (
        <Quotes quotes={evidence} />
      ) : (
        <p className="muted small">It has no quotes{trust === 'reviewer' ? ': a reviewer wrote it' : ''}.</p>
      )}
      {isPending && !isReplaced && (
        <p className="meta fates">
          <span>If you approve: {fate(approved, 'Unchanged')}</span>
          <span>If you reject: {fate(rejected, exists ? 'Unchanged' : 'Dropped')}</span>
        </p>
      )}
    </Card>
  );
}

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
