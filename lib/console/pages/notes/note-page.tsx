import type { ReactNode } from 'react';
import { Link, useParams } from 'react-router';
import { pathOf } from '../../../client/http.js';
import { givesFix } from '../../../client/warnings.js';
import { decimal, percent } from '../../../wording/amounts.js';
import { counted } from '../../../wording/phrases.js';
import { mayChange, useRights } from '../../access/rights.js';
import { useRead } from '../../api/queries.js';
import type { ShownNote } from '../../api/types.js';
import { useLinks } from '../../shell/links.js';
import { useSpace } from '../../shell/space.js';
import { useUrlState } from '../../shell/url-state.js';
import { useOwnSpace } from '../../shell/use-own-space.js';
import { Card, Facts, Page } from '../../ui/page.js';
import { Loaded, Notice } from '../../ui/states.js';
import { Prose } from '../../ui/text.js';
import { Time } from '../../ui/time.js';
import { capitalized } from '../../ui/words.js';
import { NoteActions } from './note-actions.js';
import { NoteBadges } from './note-list.js';
import { NoteEffect, TrackRecord } from './note-record.js';
import { NoteVersions } from './note-versions.js';
import { audienceOf, isInUse, TRUST_WORDS, triggerSentence } from './note-words.js';
import { Quotes } from './quotes.js';

interface NoteProps {
  readonly note: ShownNote;
}

export function NotePage(): ReactNode {
  const { id = '' } = useParams();
  const { space } = useSpace();
  const [{ user }] = useUrlState();
  const rights = useRights();
  const links = useLinks();
  const query = useRead<ShownNote>(pathOf('notes', id), { space, user });
  const note = query.error ? undefined : query.data;
  useOwnSpace(note?.visibility === 'tenant' ? undefined : note?.space);
  const about = note && (
    <span className="meta">
      <NoteBadges note={note} />
      <span>Version {note.version}</span>
      <code>{note.id}</code>
    </span>
  );
  const actions = query.data && mayChange(rights, query.data) && <NoteActions note={query.data} />;
  return (
    <Page
      title={capitalized(note?.kind ?? 'note')}
      about={about}
      back={{ name: 'Notes', to: links.back('/notes', { user }) }}
      actions={actions}
    >
      <Loaded query={query}>
        {(note) => (
          <div className="columns">
            <div className="stack">
              <Content note={note} />
              <Evidence note={note} />
              <NoteVersions note={note} />
            </div>
            <div className="stack">
              <TrackRecord note={note} />
              {rights.review && <NoteEffect note={note} />}
              <Details note={note} />
            </div>
          </div>
        )}
      </Loaded>
    </Page>
  );
}

function Content({ note }: NoteProps): ReactNode {
  const { text, fix, trigger, episode = {}, procedure, supersededBy, merged, status } = note;
  const links = useLinks();
  const parts = {
    Fix: givesFix(text, fix) ? undefined : fix,
    Warns: trigger && triggerSentence(trigger),
    Task: procedure?.task,
    Steps: procedure?.steps
      .map((tools, n) => `${n + 1}. ${tools.map((tool) => `\`${tool}\``).join(' and ')}`)
      .join('\n'),
    Fallback: procedure?.fallback,
    ...episode,
  };
  const facts = Object.entries(parts).flatMap(([name, words]) =>
    words ? [[capitalized(name), <Prose key={name} text={words} />]] : [],
  );
  const successor = supersededBy && (
    <Link to={links.note(supersededBy)}>
      {merged ? 'It was merged into this note' : 'Read the note that replaced it'}
    </Link>
  );
  return (
    <div className="card padded stack">
      <p className="lead">
        <Prose text={text} />
      </p>
      {facts.length > 0 && <Facts facts={Object.fromEntries(facts)} />}
      {!isInUse(note) && (
        <Notice>
          It is {status}, so agents are not given it. {successor}
        </Notice>
      )}
    </div>
  );
}

function Evidence({ note: { evidence, sources, trust } }: NoteProps): ReactNode {
  const unseen =
    sources > 0
      ? 'Its quotes are out of this key’s or this space’s reach, or are no longer kept.'
      : `No session is behind it: it rests on ${TRUST_WORDS[trust]}.`;
  return (
    <Card title="Evidence" aside={sources > 0 && `${counted(sources, 'session')} in support`}>
      {evidence.length > 0 ? <Quotes quotes={evidence} /> : <p className="muted">{unseen}</p>}
    </Card>
  );
}

function Details({ note }: NoteProps): ReactNode {
  const { trust, confidence, validFrom, validTo, expiresAt, deletesAt, tags, entities, model, share } = note;
  const links = useLinks();
  const linked = (names: readonly string[], to: (name: string) => string): ReactNode =>
    names.length > 0 && (
      <span className="chips">
        {names.map((name) => (
          <Link key={name} to={to(name)}>
            {name}
          </Link>
        ))}
      </span>
    );
  const facts = {
    For: <span className="sentence">{audienceOf(note)}</span>,
    'Rests on': capitalized(TRUST_WORDS[trust]),
    Confidence: decimal(confidence),
    'Worded by': model,
    Guidance: share ? `In ${percent(share)} of sessions` : undefined,
    'Holds from': <Time at={validFrom} />,
    'Held until': validTo && <Time at={validTo} />,
    Expires: expiresAt && (
      <>
        <Time at={expiresAt} only="day" />, unless used
      </>
    ),
    Deleted: deletesAt && <Time at={deletesAt} only="day" />,
    Tags: linked(tags, (tag) => links.to('/notes', { tag })),
    Entities: linked(entities, (entity) => links.to('/knowledge/graph', { entity, user: note.user })),
  };
  return (
    <Card title="Details">
      <Facts facts={facts} />
    </Card>
  );
}
