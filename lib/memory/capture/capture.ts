import pMap from 'p-map';
import { z } from 'zod';
import { groupBy, uniqueBy } from '../collections.js';
import { fenceAround } from '../govern/erase/fence.js';
import { withdrawIfErased } from '../govern/erase/stragglers.js';
import type { Memory } from '../memory.js';
import { isoTime } from '../ports/clock.js';
import type { RawRecord } from '../ports/raw-log.js';
import type { Sanitizer } from '../sanitize/sanitizer.js';
import { type SessionRef, sessionKey, spaceKey } from '../scope.js';
import { retryOnConflict } from '../storage/retry.js';
import { getRow, writeInSteps } from '../storage/rows.js';
import { awaitedWrite } from './awaited.js';
import { fingerprintsOf, sortEvents } from './identity.js';
import type { Log } from './log.js';
import { createPace } from './pace.js';
import { markerKey, markerWrite } from './record-marker.js';
import { seal } from './seal.js';
import { newSessionHead } from './session.js';

const SESSIONS_AT_ONCE = 16;

export const skippedSchema = z
  .object({
    line: z.int().describe('The line of the request; in a JSON array, the place of the log, from 1.'),
    code: z.enum(['invalid_request', 'forbidden', 'conflict', 'discard', 'erasing']),
    field: z.string().optional(),
    reason: z.string(),
  })
  .meta({ id: 'Skipped' });

export const receiptSchema = z
  .object({
    accepted: z.int().describe('New events, now durable.'),
    duplicates: z.int().describe('Events that were stored already.'),
    sessions: z.int().describe('Sessions that the valid logs belong to.'),
    skipped: z.array(skippedSchema),
  })
  .meta({ id: 'Receipt' });

export type Skipped = z.infer<typeof skippedSchema>;
export type Receipt = z.infer<typeof receiptSchema>;

export interface SentLog {
  readonly line: number;
  readonly ref: SessionRef;
  readonly log: Log;
  /** The JSON that `log` was read from. */
  readonly sent: unknown;
}

interface Plan {
  /** The ids of its new events. */
  readonly added: readonly string[];
  readonly duplicates: number;
  readonly skipped: Skipped[];
  /** Whether the log could change anything. */
  readonly keep: boolean;
  readonly entry: SentLog;
  /** When the last erasure that covered its session ended. */
  readonly erasedAt?: number;
}

/** Makes logs durable in the raw log. The sanitizer takes them from there. */
export async function capture(memory: Memory, logs: readonly SentLog[], dryRun = false): Promise<Receipt> {
  // Taken before any fence is read, so that an erasure which begins later also ends later.
  const receivedAt = memory.clock.now();
  const bySession = groupBy(logs, ({ ref }) => sessionKey(ref));
  // One read of a space's row serves all its sessions.
  const sanitizers = new Map<string, Promise<Sanitizer>>();
  const plan = async ([key, entries]: [string, [SentLog, ...SentLog[]]]): Promise<Plan[]> => {
    const [{ ref }] = entries;
    const { job, at: erasedAt } = await fenceAround(memory.table, ref);
    if (job) return entries.map((entry) => refusal(entry, job));
    const sanitizer = sanitizers.get(spaceKey(ref)) ?? memory.spaces.sanitizer(ref);
    sanitizers.set(spaceKey(ref), sanitizer);
    return (await planSession(memory, await sanitizer, key, entries)).map((each) => ({ ...each, erasedAt }));
  };
  const plans = (await eachSession(bySession, plan)).flat();
  const kept = plans.filter(({ keep }) => keep);
  if (!dryRun && kept.length > 0) await store(memory, kept, receivedAt);
  return {
    accepted: plans.reduce((sum, plan) => sum + plan.added.length, 0),
    duplicates: plans.reduce((sum, plan) => sum + plan.duplicates, 0),
    sessions: bySession.size,
    skipped: plans.flatMap((plan) => plan.skipped),
  };
}

function refusal(entry: SentLog, job: string): Plan {
  const reason = `Erasure ${job} covers this log and has not ended, so it was not stored. Send it again after that.`;
  return { entry, added: [], duplicates: 0, skipped: [{ line: entry.line, code: 'erasing', reason }], keep: false };
}

/** A session's logs share a record, so that its evidence is rewritten once, however many lines the request has. */
async function store(memory: Memory, plans: readonly Plan[], receivedAt: number): Promise<void> {
  const sealed = await eachSession(groupBy(plans, ({ entry }) => sessionKey(entry.ref)).values(), async (own) => {
    const [{ entry: first, erasedAt = 0 }] = own;
    const { ref } = first;
    const sent = own.map(({ entry }) => contentToKeep(entry));
    return {
      ref,
      added: own.flatMap(({ added }) => added),
      record: await seal(memory.sealingKeys, { ref, sent }, Math.max(receivedAt, erasedAt + 1), erasedAt),
    };
  });
  await memory.rawLog.append(sealed.map(({ record }) => record));
  // Apart from the sessions' transactions, which would all contend for a new space's rows.
  const spaces = uniqueBy(sealed, ({ ref }) => spaceKey(ref));
  await eachSession(spaces, ({ ref }) =>
    retryOnConflict(async () => writeInSteps(memory.table, await memory.spaces.listingWrites(ref))),
  );
  await eachSession(sealed, ({ ref, record, added }) => countArrival(memory, ref, record, added));
}

/** All that is kept of a discarded log is that it came. */
function contentToKeep({ log: { session, sensitivity }, sent }: SentLog): unknown {
  return sensitivity === 'discard' ? { session, sensitivity, events: [] } : sent;
}

function eachSession<Item, Result>(items: Iterable<Item>, work: (item: Item) => Promise<Result>): Promise<Result[]> {
  const pace = createPace();
  return pMap(items, (item) => pace().then(() => work(item)), { concurrency: SESSIONS_AT_ONCE });
}

/** Compares logs with the evidence so far. The sanitizer does so again, and has the last word. */
async function planSession(
  memory: Memory,
  sanitizer: Sanitizer,
  key: string,
  entries: [SentLog, ...SentLog[]],
): Promise<Plan[]> {
  const head = await memory.sessions.get(key);
  const known = fingerprintsOf(head ? (await memory.evidence.read(head.value)).events : []);
  return entries.map((entry) => {
    const { line, log } = entry;
    if (log.sensitivity === 'discard') {
      const reason = 'sensitivity: is `discard`, so its events were not stored';
      const skipped: Skipped[] = [{ line, code: 'discard', field: 'sensitivity', reason }];
      return { entry, added: [], duplicates: 0, skipped, keep: !head || head.value.lost !== undefined };
    }
    const { added, conflicts, duplicates } = sortEvents(log, known, sanitizer.hash);
    const skipped = conflicts.map(({ index }): Skipped => {
      const field = `events[${index}].id`;
      return {
        line,
        code: 'conflict',
        field,
        reason: `${field}: is taken by an event with other content, which stands`,
      };
    });
    const relabels =
      sanitizer.tags(log.tags).some((tag) => !head?.value.tags.includes(tag)) ||
      (log.source !== undefined && head?.value.source === undefined) ||
      (log.sensitivity === 'short-term' && head?.value.sensitivity !== 'short-term');
    const keep = !head || head.value.lost !== undefined || relabels || duplicates < log.events.length;
    return { entry, added: added.map(({ id }) => id), duplicates, skipped, keep };
  });
}

function countArrival(memory: Memory, ref: SessionRef, record: RawRecord, added: readonly string[]): Promise<void> {
  return retryOnConflict(async () => {
    const [marker, row] = await Promise.all([
      getRow(memory.table, markerKey(record)),
      memory.sessions.get(record.sessionKey),
    ]);
    if (marker) return;
    const head = row?.value ?? newSessionHead(ref, record.sessionKey, isoTime(record.receivedAt));
    await memory.table.transact([
      markerWrite(record, undefined, 'arriving'),
      awaitedWrite(record, added),
      ...memory.sessions.writes(row, { ...head, arriving: head.arriving + 1 }),
    ]);
    if (!row) await withdrawIfErased(memory, head);
  });
}
