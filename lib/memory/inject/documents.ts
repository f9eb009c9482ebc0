import { unique } from '../collections.js';
import { nodesOf } from '../notes/graph.js';
import { isLive, type Note } from '../notes/note.js';
import type { SearchDocument } from '../ports/search-index.js';
import type { SessionEvidence } from '../sanitize/evidence-store.js';
import { audienceKey, hashKey, noteAudience, spaceKey } from '../scope.js';
import { normalized } from '../text.js';
import { lifetimeOf, type Span } from './as-of.js';
import { lessonTermsOf } from './lessons.js';
import { dateTermsOf } from './text/dates.js';
import { splitText } from './text/split.js';
import { indexTermsOf, termsOf } from './text/terms.js';
import { type Changes, changesIn } from './withdrawals/read.js';
import { changeTermsOf } from './withdrawals/search.js';

const NODE_TERM = 'node:';
/** This much of a sentence tells which piece of a long turn it is in. */
const SENTENCE_START = 40;

export type NotePayload = {
  readonly type: 'note';
  readonly note: string;
  readonly confidence: number;
  /** Absent from documents that were indexed without it. */
  readonly lifetime?: Span;
  readonly demoted?: boolean;
};

export type PassagePayload = Partial<Changes> & {
  readonly type: 'passage';
  readonly sessionKey: string;
  /** Tells the session from a later one of the same name. */
  readonly sessionCreatedAt: string;
  readonly event: string;
  readonly role: 'user' | 'assistant';
  readonly speaker?: string;
};

export type Payload = NotePayload | PassagePayload;
export type MemoryDocument = SearchDocument<Payload>;
export type Passage = SearchDocument<PassagePayload>;

export function isPassage(document: MemoryDocument): document is Passage {
  return document.payload.type === 'passage';
}

/** Notes that no longer hold are of kinds of their own, which only a search of the past names. */
export function pastKind(kind: string): string {
  return `past-${kind}`;
}

export function isNodeTerm(term: string): boolean {
  return term.startsWith(NODE_TERM);
}

/** One index holds every tenant's notes. */
export function noteDocumentId(tenant: string, id: string): string {
  return `n${hashKey(tenant, id)}`;
}

/** The id that it has as an item of a context. */
export function itemIdOf({ id, payload }: MemoryDocument): string {
  return payload.type === 'note' ? payload.note : id;
}

export function entityTerm(term: string): string {
  return `entity:${term}`;
}

export function noteDocument(tenant: string, note: Note): MemoryDocument {
  const scope = { tenant, space: note.space, user: note.user };
  const text = textOfNote(note);
  const names = unique(termsOf([...note.entities, ...note.tags, note.trigger?.tool ?? ''].join(' ')));
  const nodes = nodesOf(note).map(({ key }) => NODE_TERM + hashKey(key));
  return {
    id: noteDocumentId(tenant, note.id),
    version: note.version,
    audience: noteAudience(tenant, note),
    space: spaceKey(scope),
    kind: isLive(note) ? note.kind : pastKind(note.kind),
    tags: note.tags,
    at: note.supportedAt,
    text,
    terms: [
      ...indexTermsOf(text),
      ...names.map(entityTerm),
      ...nodes,
      ...lessonTermsOf(note),
      ...dateTermsOf(note.supportedAt),
    ],
    payload: {
      type: 'note',
      note: note.id,
      confidence: note.confidence,
      lifetime: lifetimeOf(note),
      ...(note.demoted && { demoted: true }),
    },
  };
}

/** A note's text, with its fix unless the text already gives it. */
export function textOfNote({ text, fix }: Note): string {
  return fix && !normalized(text).includes(normalized(fix)) ? `${text} Fix: ${fix}` : text;
}

/** The passages of those events whose sequence is wanted. */
export function passageDocuments(
  { head, events }: SessionEvidence,
  isWanted: (sequence: number) => boolean,
): MemoryDocument[] {
  const shared = { audience: audienceKey(head), space: spaceKey(head), kind: 'passage', tags: head.tags };
  const origin = { type: 'passage', sessionKey: head.key, sessionCreatedAt: head.createdAt } as const;
  const documents: MemoryDocument[] = [];
  const changes = changesIn(events, ({ place }) => isWanted(place.sequence));
  // Counted in the order of storage, which never changes, so that a passage keeps its id.
  let position = 0;
  for (const event of events.toSorted((a, b) => a.place.sequence - b.place.sequence)) {
    if (event.type !== 'user' && event.type !== 'assistant') continue;
    const pieces = splitText(event.text);
    for (const text of pieces) {
      const id = passageId(head.key, position++);
      if (event.quarantined || !(isWanted(event.place.sequence) || changes.has(event.id))) continue;
      const own = changesOfPiece(changes.get(event.id), text, pieces);
      documents.push({
        ...shared,
        id,
        // Only a passage's tags can change, and a session only gains tags.
        version: head.tags.length,
        at: event.at,
        text,
        terms: [
          ...indexTermsOf(`${event.speaker ?? ''} ${text}`),
          ...dateTermsOf(event.at),
          ...(own ? changeTermsOf(own) : []),
        ],
        payload: {
          ...origin,
          ...own,
          event: event.id,
          role: event.type,
          ...(event.speaker && { speaker: event.speaker }),
        },
      });
    }
  }
  return documents;
}

function changesOfPiece(changes: Changes | undefined, piece: string, pieces: readonly string[]): Changes | undefined {
  const isHere = ({ quote }: { quote: string }): boolean =>
    piece === (pieces.find((each) => each.includes(quote.slice(0, SENTENCE_START))) ?? pieces[0]);
  const own = { withdraws: changes?.withdraws.filter(isHere) ?? [], sets: changes?.sets.filter(isHere) ?? [] };
  return own.withdraws.length + own.sets.length > 0 ? own : undefined;
}

export function passageId(sessionKey: string, position: number): string {
  return `p${sessionKey}.${position}`;
}

/** A passage's place in its session. */
export function positionOf(id: string): number {
  return Number(id.split('.')[1]);
}

/** The id of the passage that many places later in the same session, whether or not there is one. Notes have none. */
export function neighbourId(id: string, distance: number): string | undefined {
  const [session, position] = id.split('.');
  const place = Number(position) + distance;
  return place >= 0 ? `${session}.${place}` : undefined;
}
