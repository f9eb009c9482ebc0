import pMap from 'p-map';
import { isDefined, unique } from '../../collections.js';
import type { Dream } from '../../dream/dream.js';
import { dreamHeadKey } from '../../dream/dream-store.js';
import type { Memory } from '../../memory.js';
import { type Note, seenFrom } from '../../notes/note.js';
import { noteAsSeenBy } from '../../notes/read-note.js';
import type { EvidenceEvent } from '../../sanitize/evidence.js';
import { wordsOf } from '../../sanitize/sanitizer.js';
import { startOf } from '../../text.js';
import type { Principal } from '../access.js';
import { versionsOf } from '../undo/versions.js';
import { type ExplainedNote, type SourceEvent, stateOf } from './explanation.js';
import { checkQuote, type ReadSession, sessionOf } from './quotes.js';

const VERSIONS_SHOWN = 5;
const NOTES_AT_ONCE = 8;
const EVENT_CHARACTERS = 600;
const LEAD_CHARACTERS = 150;

/** A note at the version in question, with the versions that led to it. */
export interface Lineage {
  readonly id: string;
  readonly given?: Note;
  readonly now?: Note;
  readonly history: readonly Note[];
}

export interface Viewer {
  readonly caller: Principal;
  /** The space that it is seen from. */
  readonly space: string;
  /** When it was given. A note that was made later only has the id of an erased one. */
  readonly at?: string;
}

export function readLineages(
  memory: Memory,
  { caller, space, at }: Viewer,
  notes: readonly Pick<Note, 'id' | 'version'>[],
): Promise<Lineage[]> {
  const read = async ({ id, version }: Pick<Note, 'id' | 'version'>): Promise<Lineage> => {
    const now = (await memory.notes.get(caller.tenant, id))?.value;
    if (!now || (at !== undefined && now.createdAt > at)) return { id, history: [] };
    // The tenant's note has its quotes and its history in the space that it comes from.
    const isHome = now.space === space;
    const numbers = unique([...Array.from({ length: VERSIONS_SHOWN }, (_, n) => Math.max(1, version - n)), 1]);
    const wanted = (isHome ? numbers : [version]).map((number) => ({ id, version: number }));
    const [stored, ...earlier] = await versionsOf(memory.table, caller.tenant, wanted);
    const seen = (note: Note): Note => (isHome ? noteAsSeenBy(caller, note) : { ...seenFrom(space, note), reason: '' });
    const given = now.version === version ? now : stored;
    return {
      id,
      given: given && seen(given),
      now: seen(now),
      history: isHome ? [given, ...earlier].filter(isDefined) : [],
    };
  };
  return pMap(notes, read, { concurrency: NOTES_AT_ONCE });
}

export function sessionsQuoted(tenant: string, lineages: readonly Lineage[]): string[] {
  return lineages.flatMap(({ given }) => given?.evidence.map((cited) => sessionOf(tenant, given, cited)) ?? []);
}

export async function explainNotes(
  memory: Memory,
  tenant: string,
  lineages: readonly Lineage[],
  sessions: ReadonlyMap<string, ReadSession>,
): Promise<ExplainedNote[]> {
  const ids = unique(lineages.flatMap(({ history }) => history.map(dreamOf)).filter(isDefined));
  const rows = await memory.table.get<Dream>(ids.map((id) => dreamHeadKey({ tenant, id })));
  const dreams = new Map(
    ids.map((id, n) => [id, { id, state: rows[n]?.value.state, model: rows[n]?.value.model?.name }]),
  );
  return lineages.map(({ id, given, now, history }) => ({
    id,
    given: stateOf(given),
    now: stateOf(now),
    history: history.map((note) => {
      const { version, status, author, reason, updatedAt: at } = note;
      return { version, status, author, reason, at, dream: dreams.get(dreamOf(note) ?? '') };
    }),
    quotes:
      given?.evidence.map((cited) => {
        const session = sessions.get(sessionOf(tenant, given, cited));
        const event = session?.events?.get(cited.event);
        return { ...cited, check: checkQuote(cited, session), source: event && sourceOf(event, cited.quote) };
      }) ?? [],
  }));
}

export function sourceOf(event: EvidenceEvent, quote = ''): SourceEvent {
  const words = wordsOf(event);
  const start = words.length > EVENT_CHARACTERS ? Math.max(0, words.indexOf(quote) - LEAD_CHARACTERS) : 0;
  const part = startOf(words.slice(start).replace(/^[\udc00-\udfff]/, ''), EVENT_CHARACTERS);
  return {
    type: event.type,
    tool: event.type === 'tool_call' ? event.tool : undefined,
    speaker: 'speaker' in event ? event.speaker : undefined,
    text: `${start > 0 ? '…' : ''}${part}${start + EVENT_CHARACTERS < words.length ? '…' : ''}`,
  };
}

function dreamOf({ author }: Note): string | undefined {
  return /^dream:(.+)/.exec(author)?.[1];
}
