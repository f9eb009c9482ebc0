import { Quote } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { Link } from 'react-router';
import { dollars, duration, whole } from '../../../wording/amounts.js';
import { counted, details } from '../../../wording/phrases.js';
import { useLinks } from '../../shell/links.js';
import { Badge } from '../../ui/badge.js';
import { rangeOf } from '../../ui/spans.js';
import { Marked, Prose } from '../../ui/text.js';
import { momentOf, Time } from '../../ui/time.js';
import { capitalized } from '../../ui/words.js';
import type { Entry, SessionEvent } from './entries.js';

const FOLDED_CHARACTERS = 420;
const FOLDED_LINES = 6;
const VOICES: Partial<Record<SessionEvent['type'], string>> = { tool_call: 'Call', tool_result: 'Result' };

interface EventProps {
  readonly entry: Entry;
  readonly isTarget: boolean;
  readonly previousAt?: string;
}

export function EventRow({ entry, isTarget, previousAt }: EventProps): ReactNode {
  const { event, parts, tool, isError, citations } = entry;
  const row = useRef<HTMLLIElement>(null);
  const quotes = citations.flatMap(({ quote }) => placed(quote, entry));
  const isCited = citations.length > 0;
  useEffect(() => {
    if (isTarget) ((isCited && row.current?.querySelector('mark')) || row.current)?.scrollIntoView({ block: 'center' });
  }, [isTarget, isCited]);
  const { type, at = '', durationMs, tokens, costUsd } = event;
  const cost = details(
    durationMs !== undefined && duration(durationMs),
    tokens !== undefined && counted(tokens, 'token'),
    costUsd !== undefined && dollars(costUsd),
  );
  const isNewDay = !previousAt || new Date(previousAt).toDateString() !== new Date(at).toDateString();
  return (
    <li ref={row} className={`event ${type} ${isError ? 'error' : ''}`} aria-current={isTarget || undefined}>
      <div className="voice">
        <span className="strong">{('speaker' in event && event.speaker) || VOICES[type] || capitalized(type)}</span>
        {(!previousAt || momentOf(previousAt) !== momentOf(at)) && (
          <Time at={at} only={isNewDay ? undefined : 'clock'} />
        )}
      </div>
      <div className="stack tight">
        <p className="meta">
          {tool && <code>{tool}</code>}
          <Flags entry={entry} />
          {cost && <span>{cost}</span>}
        </p>
        {parts.map(({ name, text }) => (
          <Part key={name ?? ''} name={name} text={text} quotes={quotes} isWanted={isTarget} />
        ))}
        {isCited && <Citations entry={entry} />}
      </div>
    </li>
  );
}

/** A quote of a whole call spans its fields, and stands for each value that it holds. */
function placed(quote: string, { event, parts }: Entry): string[] {
  if (parts.some(({ text }) => rangeOf(text, quote))) return [quote];
  const isHeld = ({ name, text }: Entry['parts'][number]): boolean =>
    [text, JSON.stringify(text)].some((value) => quote.includes(`${JSON.stringify(name)}:${value}`));
  return event.type === 'tool_call' ? parts.filter(isHeld).map(({ text }) => text) : [];
}

function Flags({ entry: { event, isError } }: Pick<EventProps, 'entry'>): ReactNode {
  const verdict =
    event.type === 'outcome'
      ? isError
        ? 'Failed'
        : 'Succeeded'
      : event.type === 'feedback'
        ? event.rating
        : isError && 'Error';
  return (
    <>
      {verdict && <Badge tone={isError ? 'bad' : 'good'}>{capitalized(verdict)}</Badge>}
      {event.type === 'tool_result' && event.blocked && <Badge tone="warn">Blocked</Badge>}
      {event.denied && <Badge tone="warn">Denied by the user</Badge>}
      {event.important && <Badge tone="accent">Important</Badge>}
      {event.quarantined && (
        <>
          <Badge tone="warn">Quarantined</Badge>
          <span>{event.quarantined}</span>
        </>
      )}
    </>
  );
}

interface PartProps {
  readonly name?: string;
  readonly text: string;
  readonly quotes: readonly string[];
  readonly isWanted: boolean;
}

/** A long text is folded, unless that would hide a quote. */
function Part({ name, text, quotes, isWanted }: PartProps): ReactNode {
  const [isUnfolded, setUnfolded] = useState<boolean>();
  const opening = text
    .slice(0, FOLDED_CHARACTERS)
    .split('\n')
    .slice(0, FOLDED_LINES)
    .join('\n')
    .replace(/\[[\w:]*$/, '')
    .trimEnd()
    .toWellFormed();
  const isLong = text.length > opening.length + FOLDED_CHARACTERS / 4;
  const isWhole =
    !isLong || (isUnfolded ?? (isWanted || quotes.some((quote) => (rangeOf(text, quote)?.[1] ?? 0) > opening.length)));
  return (
    <p className="said">
      {name !== undefined && <span className="muted">{name}: </span>}
      <bdi>
        <Marked text={isWhole ? text : `${opening}…`} quotes={quotes} />
      </bdi>{' '}
      {isLong && (
        <button type="button" className="link" aria-expanded={isWhole} onClick={() => setUnfolded(!isWhole)}>
          {isWhole ? 'Show less' : `Show all ${whole(text.length)} characters`}
        </button>
      )}
    </p>
  );
}

function Citations({ entry }: Pick<EventProps, 'entry'>): ReactNode {
  const links = useLinks();
  const { citations } = entry;
  const unplaced = new Set(citations.map(({ quote }) => quote).filter((quote) => placed(quote, entry).length === 0));
  return (
    <>
      {[...unplaced].map((quote) => (
        <p key={quote} className="said">
          <span className="muted">quoted: </span>
          <mark>{quote}</mark>
        </p>
      ))}
      {[...new Map(citations.map((citation) => [citation.note.id, citation])).values()].map(({ note, stance }) => (
        <Link key={note.id} className="cited" to={links.note(note.id)}>
          <Quote />
          <span className="clip">
            {stance === 'for' ? 'Cited by' : 'Speaks against'}: <Prose text={note.text} />
          </span>
        </Link>
      ))}
    </>
  );
}
