import { vi } from 'vitest';
import { SqliteBlobs } from '../../lib/adapters/local/sqlite-blobs.js';
import { SqliteIndex } from '../../lib/adapters/local/sqlite-index.js';
import { SqliteTable } from '../../lib/adapters/local/sqlite-table.js';
import { newSessionHead, type SessionHead } from '../../lib/memory/capture/session.js';
import { embedMissing } from '../../lib/memory/inject/embed-missing.js';
import { drainOutbox } from '../../lib/memory/inject/indexer.js';
import { DEFAULT_BUDGET_BYTES, draftInjection, type InjectRequest } from '../../lib/memory/inject/inject.js';
import type { Injection } from '../../lib/memory/inject/injection.js';
import { createMemory } from '../../lib/memory/memory.js';
import type { Note } from '../../lib/memory/notes/note.js';
import type { Embedder } from '../../lib/memory/ports/embedder.js';
import type { Ports } from '../../lib/memory/ports/index.js';
import type { EvidenceEvent, Sanitized } from '../../lib/memory/sanitize/evidence.js';
import { sessionKey } from '../../lib/memory/scope.js';
import { outboxWrite } from '../../lib/memory/storage/outbox.js';
import { tempDatabase } from '../support/temp-database.js';

export const HOME = { tenant: 'acme', space: 'home' } as const;
export const NOW = '2026-03-20T12:00:00.000Z';
const EARLIER = '2026-01-05T09:00:00.000Z';

export const never = (): Promise<never> => new Promise(() => undefined);

type Turn =
  string | { text: string; type?: 'assistant' | 'system'; speaker?: string; at?: string; quarantined?: string };

/** Finds every text unrelated to every other, so that only words decide. */
export function stubEmbedder(overrides: Partial<Embedder> = {}): Embedder {
  const texts: string[] = [];
  const embed = async (text: string): Promise<Float32Array> => {
    const vector = new Float32Array(256);
    vector[texts.push(text) % vector.length] = 1;
    return vector;
  };
  return { model: 'stub', similarityFloor: 0.3, load: async () => true, embed, ...overrides };
}

export function noteOf(text: string, fields: Partial<Note> = {}): Note {
  const times = { validFrom: EARLIER, supportedAt: EARLIER, createdAt: EARLIER, updatedAt: EARLIER };
  const standing = { status: 'hypothesis', confidence: 0.5, trust: 'user', sources: 1 } as const;
  const rest = { tags: [], entities: [], evidence: [], author: 'key:test', reason: 'Written.' };
  const visibility = fields.user === undefined ? 'space' : 'user';
  return {
    id: text,
    version: 1,
    space: HOME.space,
    visibility,
    kind: 'fact',
    text,
    ...standing,
    ...times,
    ...rest,
    ...fields,
  };
}

/** The real stores and index, written to directly, so that a test can set up any state and can let the index lag. */
export function createFixture(embedder?: Embedder) {
  const database = tempDatabase();
  const clock = { now: () => Date.parse(NOW) };
  const logger = { info: vi.fn(), warn: vi.fn(), error: vi.fn() };
  const stores = { table: new SqliteTable(database, clock), blobs: new SqliteBlobs(database) };
  const ports: Partial<Ports> = { ...stores, index: new SqliteIndex(database), embedder, clock, logger };
  const memory = createMemory(ports as Ports);

  /** Writes the next version of the note whose id is its text, unless an id is given. */
  async function note(text: string, fields: Partial<Note> = {}, tenant: string = HOME.tenant): Promise<void> {
    const before = await memory.notes.get(tenant, fields.id ?? text);
    const after = noteOf(text, { version: (before?.value.version ?? 0) + 1, ...fields });
    await memory.table.transact(memory.notes.writes(tenant, before, after));
  }

  /** Adds turns to a session, and changes its head. */
  async function say(session: string, turns: readonly Turn[], fields: Partial<SessionHead> = {}): Promise<void> {
    const ref = { ...HOME, session, ...fields };
    const key = sessionKey(ref);
    const row = await memory.sessions.get(key);
    const stored = await memory.evidence.read(row?.value ?? newSessionHead(ref, key, EARLIER));
    const added = turns.map((turn, n) => {
      const sequence = stored.events.length + n;
      const place = { sequence, start: 0, receivedAt: EARLIER };
      const content = typeof turn === 'string' ? { text: turn } : turn;
      return {
        id: `e${sequence}`,
        type: 'user',
        at: EARLIER,
        fingerprint: '',
        place,
        ...content,
      } as unknown as EvidenceEvent;
    });
    const head = { ...stored.head, ...fields, segments: await memory.evidence.stage(stored, added) };
    const from = fields.tags ? 0 : stored.events.length;
    const entry = { type: 'evidence', sessionKey: key, from, to: stored.events.length + added.length } as const;
    await memory.table.transact([...memory.sessions.writes(row, head), outboxWrite(entry, clock.now())]);
  }

  async function catchUp(): Promise<void> {
    await drainOutbox(memory);
    await embedMissing(memory);
  }

  async function injectAsIs(task: string, fields: Partial<InjectRequest> = {}): Promise<Injection> {
    const request: InjectRequest = { ...HOME, task, budgetBytes: DEFAULT_BUDGET_BYTES, ...fields };
    return (await draftInjection(memory, request as Sanitized<InjectRequest>)).injection;
  }

  async function ask(task: string, fields?: Partial<InjectRequest>): Promise<Injection> {
    await catchUp();
    return injectAsIs(task, fields);
  }

  async function recall(task: string, fields?: Partial<InjectRequest>): Promise<string[]> {
    return textsOf(await ask(task, fields));
  }

  return { memory, logger, note, say, catchUp, injectAsIs, ask, recall };
}

export function textsOf({ items }: Injection): string[] {
  return items.map(({ text }) => text);
}
