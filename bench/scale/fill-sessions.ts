import { chunks, unique } from '../../lib/memory/collections.js';
import { passageDocuments } from '../../lib/memory/inject/documents.js';
import type { Memory } from '../../lib/memory/memory.js';
import { LIVE_STATUSES, type Note } from '../../lib/memory/notes/note.js';
import { linkSources } from '../../lib/memory/notes/sources.js';
import { isoTime } from '../../lib/memory/ports/clock.js';
import type { Write } from '../../lib/memory/ports/table.js';
import type { SessionEvidence } from '../../lib/memory/sanitize/evidence-store.js';
import { hashKey, sessionKey } from '../../lib/memory/scope.js';
import { dreamAll } from '../harness/dream-all.js';
import type { Log } from '../large/sessions.js';
import { commitTogether, storeNotes } from '../large/store-notes.js';
import { type Bulk, inBulk, SPACE, TENANT } from './bulk.js';
import { SESSION_GAP_MS } from './sessions.js';
import { fillVectors } from './vectors.js';

const LOGS_A_REQUEST = 200;
const REF = { tenant: TENANT, space: SPACE };

/** Renames and dates back what belongs to one copy of the sessions. */
interface Copy {
  name(original: string): string;
  time(original: string): string;
}

/**
 * Sends the logs and dreams over them. Then it stores further copies up to `count` sessions, each dated before the last,
 * as that dream left them: with their evidence, pointers, passages and vectors, and the notes that quote only one session.
 */
export function fillSessions(folder: string, logs: readonly Log[], count: number): Promise<void> {
  return inBulk(folder, async (bulk) => {
    const { memory } = bulk;
    for (const some of chunks(logs, LOGS_A_REQUEST)) await bulk.call('POST', '/v1/logs', some);
    await dreamAll(bulk, SPACE);
    const heads = await memory.sessions.getMany(logs.map((log) => sessionKey({ ...log, tenant: TENANT })));
    const sessions = await Promise.all(heads.map(({ value }) => memory.evidence.read(value)));
    const notes = await notesOfOneSession(memory);
    for (let n = 1; n < count / logs.length; n++) {
      const copy: Copy = {
        name: (original) => `${original}-${n}`,
        time: (original) => isoTime(Date.parse(original) - n * logs.length * SESSION_GAP_MS),
      };
      await copySessions(bulk, sessions, copy);
      await copyNotes(bulk, notes, copy);
    }
    await fillVectors(memory, (text) => [text]);
  });
}

async function notesOfOneSession(memory: Memory): Promise<Note[]> {
  const notes: Note[] = [];
  for (let cursor: string | undefined, more = true; more; more = cursor !== undefined) {
    const page = await memory.notes.list(
      { ...REF, everyUser: true },
      { statuses: LIVE_STATUSES },
      { limit: 500, cursor },
    );
    notes.push(...page.items);
    cursor = page.next ?? undefined;
  }
  return notes.filter(
    ({ trigger, evidence }) => !trigger && unique(evidence.map(({ session }) => session)).length === 1,
  );
}

async function copySessions(
  { memory, database }: Bulk,
  originals: readonly SessionEvidence[],
  copy: Copy,
): Promise<void> {
  const sessions = originals.map(({ head, events }) => {
    const session = copy.name(head.session);
    const startedAt = head.startedAt && copy.time(head.startedAt);
    return {
      head: { ...head, session, key: sessionKey({ ...head, session }), startedAt, segments: [] },
      events: events.map((event) => ({ ...event, at: copy.time(event.at) })),
    };
  });
  const transactions: Write[][] = [];
  for (const { head, events } of sessions) {
    const segments = await memory.evidence.stage({ head, events: [] }, events);
    const calling = head.tools.map((tool) => memory.sessions.callingWrite(head, tool));
    transactions.push([...memory.sessions.writes(undefined, { ...head, segments }), ...calling]);
  }
  await commitTogether(memory.table, database, transactions);
  await memory.index.put(sessions.flatMap((session) => passageDocuments(session, () => true)));
}

async function copyNotes({ memory, database }: Bulk, originals: readonly Note[], copy: Copy): Promise<void> {
  const notes = originals.map((note) => ({
    ...note,
    id: `n_${hashKey(copy.name(note.id)).slice(0, 16)}`,
    version: 1,
    validFrom: copy.time(note.validFrom),
    evidence: note.evidence.map((quote) => ({ ...quote, session: copy.name(quote.session), at: copy.time(quote.at) })),
  }));
  for (const { id, version, evidence } of notes) {
    const sources = unique(evidence.map(({ user, session }) => sessionKey({ ...REF, user, session })));
    await linkSources(memory.table, { tenant: TENANT, id, version }, sources);
  }
  await storeNotes(
    memory,
    database,
    TENANT,
    notes.map((note) => [note]),
  );
}
