import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { recordWords } from '../../../wording/notes.js';
import { counted, details } from '../../../wording/phrases.js';
import type { ShownNote } from '../../api/types.js';
import { useLinks } from '../../shell/links.js';
import { Badge, StateBadge } from '../../ui/badge.js';
import { Prose } from '../../ui/text.js';
import { Time } from '../../ui/time.js';
import { capitalized } from '../../ui/words.js';
import { audienceOf } from './note-words.js';

export function NoteList({ notes }: { readonly notes: readonly ShownNote[] }): ReactNode {
  const links = useLinks();
  return (
    <ul>
      {notes.map((note) => (
        <li key={note.id} className="row">
          <Link className="row-link clamp" to={links.note(note.id)}>
            <Prose text={note.text} />
          </Link>
          <p className="meta">
            <NoteBadges note={note} />
            <span>
              {details(
                capitalized(note.kind),
                audienceOf(note),
                note.sources > 0 && counted(note.sources, 'session'),
                recordWords(note.record),
                note.tags.map((tag) => `#${tag}`).join(' '),
              )}
            </span>
            <span className="last">
              <Time at={note.updatedAt} only="day" />
            </span>
          </p>
        </li>
      ))}
    </ul>
  );
}

export function NoteBadges({ note }: { readonly note: ShownNote }): ReactNode {
  return (
    <>
      <StateBadge state={note.status} />
      {note.pinned && <Badge tone="accent">Pinned</Badge>}
      {note.action === 'block' && <Badge tone="bad">Blocks</Badge>}
      {note.risk === 'high' && <Badge tone="bad">High risk</Badge>}
      {note.demoted && <Badge>Demoted</Badge>}
    </>
  );
}
