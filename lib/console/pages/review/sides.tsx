import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { counted, details } from '../../../wording/phrases.js';
import type { ShownReview } from '../../api/types.js';
import { useLinks } from '../../shell/links.js';
import { Badge, StateBadge } from '../../ui/badge.js';
import { Card } from '../../ui/page.js';
import { Prose, Reworded } from '../../ui/text.js';
import { capitalized } from '../../ui/words.js';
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
