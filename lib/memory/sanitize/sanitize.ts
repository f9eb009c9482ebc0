import pMap from 'p-map';
import { stillLost } from '../capture/awaited.js';
import type { Log } from '../capture/log.js';
import { createPace } from '../capture/pace.js';
import { parseLog } from '../capture/parse-log.js';
import { markerKey, markerWrites, type RecordProgress } from '../capture/record-marker.js';
import { unseal } from '../capture/seal.js';
import { hasPassages, newSessionHead, type SessionHead } from '../capture/session.js';
import { groupBy, unique } from '../collections.js';
import { markDue } from '../dream/schedule.js';
import { SomniError, safeCause } from '../errors.js';
import { fenceAround } from '../govern/erase/fence.js';
import { clearStraggler, dropRecord } from '../govern/erase/stragglers.js';
import type { Memory } from '../memory.js';
import { isoTime } from '../ports/clock.js';
import type { RawRecord } from '../ports/raw-log.js';
import { type Row, WriteConflict } from '../ports/table.js';
import { type SessionRef, sessionKey, spaceKey } from '../scope.js';
import { outboxWrite } from '../storage/outbox.js';
import { retryOnConflict } from '../storage/retry.js';
import { getRow, writeInSteps } from '../storage/rows.js';
import { deniedEvents } from './dialogue.js';
import { inEventOrder, toolsOf } from './evidence.js';
import { placeInTurn } from './flood.js';
import { newEvidence } from './new-evidence.js';
import type { Sanitizer } from './sanitizer.js';
import { quarantineReason, triage } from './triage.js';

/** Bounds each list of ids or tags in a session's head, which must fit one row. */
const MAX_LISTED = 100;
const MAX_CONFLICTS = 20;
const MAX_TOOLS = 20;

export interface SanitizeOptions {
  /** Default: 1, which keeps the batch's order. A session's own records always go in turn. */
  readonly sessionsAtOnce?: number;
  /** No record is begun after this is aborted, and the batch must then be tried again. */
  readonly signal?: AbortSignal;
  /** Told of each record, with the error if it failed. */
  readonly onRecord?: (record: RawRecord, error?: unknown) => void;
}

/**
 * Turns a batch of the raw log into evidence. Safe to repeat.
 * @throws AggregateError after trying every record, when some must be tried again
 */
export async function sanitizeBatch(memory: Memory, batch: string, options: SanitizeOptions = {}): Promise<void> {
  const { sessionsAtOnce = 1, signal, onRecord } = options;
  const errors: unknown[] = [];
  const dueSpaces = new Map<string, SessionRef>();
  const pace = createPace();
  const sanitizeEach = async (records: readonly RawRecord[]): Promise<void> => {
    for (const record of records) {
      await pace();
      if (signal?.aborted) return;
      try {
        const ref = await sanitizeRecord(memory, record);
        if (ref) dueSpaces.set(spaceKey(ref), ref);
        onRecord?.(record);
      } catch (error) {
        errors.push(error);
        onRecord?.(record, error);
        await retryOnConflict(() => markFailed(memory, record, error)).catch((fault: unknown) => errors.push(fault));
      }
    }
  };
  const bySession = groupBy(await memory.rawLog.read(batch), (record) => record.sessionKey);
  await pMap(bySession.values(), sanitizeEach, { concurrency: sessionsAtOnce });
  if (signal?.aborted) errors.push(new SomniError('busy', 'The time ran out before the batch did.'));
  for (const ref of dueSpaces.values()) await markDue(memory, ref, sessionKey(ref));
  if (errors.length > 0) throw new AggregateError(errors, `Could not sanitize ${errors.length} of a batch's records.`);
}

/** Gives the record's session, unless that was erased. */
async function sanitizeRecord(memory: Memory, record: RawRecord): Promise<SessionRef | undefined> {
  const unsealed = await unseal(memory.sealingKeys, record);
  if (!unsealed) {
    await dropRecord(memory, record);
    return undefined;
  }
  const { ref } = unsealed;
  const logs = unsealed.sent.map(parseLog);
  await retryOnConflict(() => append(memory, record, ref, logs));
  const { at: erasedAt } = await fenceAround(memory.table, ref);
  if (erasedAt === 0 || record.receivedAt > erasedAt) return ref;
  await clearStraggler(memory, ref, erasedAt);
  await dropRecord(memory, record);
  await memory.scrub?.();
  return undefined;
}

async function append(memory: Memory, record: RawRecord, ref: SessionRef, logs: readonly Log[]): Promise<void> {
  const [marker, row] = await readProgress(memory, record);
  if (marker?.value === 'sanitized') return;
  const before = row?.value ?? newSessionHead(ref, record.sessionKey, isoTime(record.receivedAt));
  const [stored, sanitizer] = await Promise.all([memory.evidence.read(before), memory.spaces.sanitizer(ref)]);
  if (stored.head !== before) throw new WriteConflict();

  const { added, conflicts } = await newEvidence(sanitizer, logs, stored.events, isoTime(record.receivedAt));
  const events = inEventOrder([...stored.events, ...added]);
  const labelled = withLabels(before, logs, sanitizer, events.length);
  const { skip, writes } = await triage(memory.table, labelled, events);
  const searchable = hasPassages({ skip });
  const failing = otherFailures(before, marker);
  const tools = toolsOf(added);
  const after: SessionHead = {
    ...labelled,
    arriving: stillArriving(before, marker),
    segments: await memory.evidence.stage(stored, added),
    startedAt: before.startedAt ?? events[0]?.at,
    tools: unique([...before.tools, ...tools]).slice(0, MAX_TOOLS),
    skip,
    failing,
    lost: stillLost(before.lost, events),
    failure: failing > 0 ? before.failure : undefined,
    quarantine: quarantineReason(events),
    denied: deniedEvents(events).slice(-MAX_LISTED),
    conflicts: unique([...before.conflicts, ...conflicts]).slice(-MAX_CONFLICTS),
    indexed: searchable ? events.length : before.indexed,
    pending: added.length > 0 || !before.dreamedBy ? await placeInTurn(memory, labelled, events) : before.pending,
  };

  const callingWrites = tools.map((tool) => memory.sessions.callingWrite(after, tool));
  // Passages carry their session's tags, so a new tag indexes them all again.
  const from = after.tags.length > before.tags.length ? 0 : before.indexed;
  if (searchable && from < events.length) {
    writes.push(outboxWrite({ type: 'evidence', sessionKey: after.key, from, to: events.length }, memory.clock.now()));
  }
  try {
    await writeInSteps(memory.table, callingWrites);
    await memory.table.transact([
      ...markerWrites(record, marker, 'sanitized'),
      ...memory.sessions.writes(row, after),
      ...(row ? [] : await memory.spaces.listingWrites(ref)),
      ...writes,
    ]);
  } catch (error) {
    // After any other error the commit may have landed, and then it needs its blob.
    if (error instanceof WriteConflict) await memory.evidence.discard(after.segments, before.segments);
    throw error;
  }
  await memory.evidence.discard(before.segments, after.segments);
}

function withLabels(head: SessionHead, logs: readonly Log[], sanitizer: Sanitizer, events: number): SessionHead {
  const sent = [head, ...logs].map(({ sensitivity }) => sensitivity);
  const whileEmpty = sent.includes('discard') && events === 0 ? 'discard' : 'normal';
  const tags = unique(logs.flatMap((log) => log.tags ?? []));
  const source = logs.find((log) => log.source)?.source;
  return {
    ...head,
    tags: unique([...head.tags, ...sanitizer.tags(tags)]).slice(0, MAX_LISTED),
    source: head.source ?? (source && sanitizer.text(source)),
    sensitivity: sent.includes('short-term') ? 'short-term' : whileEmpty,
  };
}

async function markFailed(memory: Memory, record: RawRecord, error: unknown): Promise<void> {
  const [marker, row] = await readProgress(memory, record);
  if (!row || marker?.value === 'sanitized') return;
  const failure = `A log could not be sanitized (${safeCause(error)}). It is kept in the raw log, and will be tried again.`;
  const failing = otherFailures(row.value, marker) + 1;
  const head = { ...row.value, arriving: stillArriving(row.value, marker), failing, failure };
  await memory.table.transact([...markerWrites(record, marker, 'failed'), ...memory.sessions.writes(row, head)]);
}

function readProgress(
  memory: Memory,
  record: RawRecord,
): Promise<[Row<RecordProgress> | undefined, Row<SessionHead> | undefined]> {
  return Promise.all([getRow<RecordProgress>(memory.table, markerKey(record)), memory.sessions.get(record.sessionKey)]);
}

function stillArriving(head: SessionHead, marker: Row<RecordProgress> | undefined): number {
  return head.arriving - (marker?.value === 'arriving' ? 1 : 0);
}

function otherFailures(head: SessionHead, marker: Row<RecordProgress> | undefined): number {
  return (head.failing ?? 0) - (marker?.value === 'failed' ? 1 : 0);
}
