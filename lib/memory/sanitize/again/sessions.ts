import type { Segment, SessionHead } from '../../capture/session.js';
import { sessionPartition } from '../../capture/session-store.js';
import { chunks } from '../../collections.js';
import { markDue } from '../../dream/schedule.js';
import { pendingPlace } from '../../dream/select.js';
import type { Job } from '../../govern/jobs/job.js';
import { passageId } from '../../inject/documents.js';
import { splitText } from '../../inject/text/split.js';
import { type Key, WriteConflict } from '../../ports/table.js';
import { outboxWrite } from '../../storage/outbox.js';
import { retryOnConflict } from '../../storage/retry.js';
import { deleteKeys, getRow, writeInSteps } from '../../storage/rows.js';
import type { EvidenceEvent } from '../evidence.js';
import { toolsOf } from '../evidence.js';
import { quarantineReason } from '../triage.js';
import { rewriteAuditTexts } from './other-texts.js';
import { differs, type Pass, type Stage } from './pass.js';

const IDS_A_PURGE = 500;

/** What still holds a session's old words once its head is replaced. It is stored with that head, to outlast a crash. */
interface Leftovers {
  readonly blobs: readonly string[];
  readonly passages: number;
  readonly pointers: readonly Key[];
}

export const rewriteSessions: Stage = async (pass, page) => {
  const { items, next } = await pass.memory.sessions.list(pass.ref, {}, page);
  const counts = { sessionsRead: items.length, sessions: 0, events: 0, quarantined: 0, otherTexts: 0 };
  for (const { key } of items) {
    await clearLeftovers(pass, key);
    const { sessions = 0, events = 0, quarantined = 0 } = await retryOnConflict(() => rewriteSession(pass, key));
    if (sessions > 0) await clearLeftovers(pass, key);
    counts.sessions += sessions;
    counts.events += events;
    counts.quarantined += quarantined;
    counts.otherTexts += await rewriteAuditTexts(pass, sessionPartition(key));
  }
  return { next, counts };
};

async function rewriteSession(pass: Pass, key: string): Promise<Job['counts']> {
  const { memory, sanitizer } = pass;
  const row = await memory.sessions.get(key);
  if (!row) return {};
  const head = row.value;
  const { before, events } = (await pass.sessions.of(head)) ?? { before: { head, events: [] }, events: [] };
  if (differs(before.head.segments, head.segments)) throw new WriteConflict();
  const changed = events.filter((event, n) => differs(before.events[n], event));
  const quarantined = events.filter((event, n) => event.quarantined && !before.events[n]?.quarantined).length;
  const labelled: SessionHead = {
    ...head,
    tags: sanitizer.tags(head.tags),
    tools: sanitizer.tags(head.tools),
    source: head.source && sanitizer.text(head.source),
  };
  if (changed.length === 0 && !differs(head, labelled)) return {};
  const counts = { sessions: 1, events: changed.length, quarantined };
  if (pass.dryRun) return counts;

  const segments = await writeSegments(pass, head, events, changed);
  // A dream puts what is newly quarantined before a reviewer.
  const held = quarantined > 0 && {
    quarantine: quarantineReason(events),
    pending: head.pending ?? pendingPlace(head, events, memory.clock.now()),
  };
  const [oldTools, tools] = [toolsOf(before.events), toolsOf(events)];
  const leftovers: Leftovers = {
    blobs: head.segments.filter((segment) => !segments.includes(segment)).map(({ blob }) => blob),
    passages: passageCount(before.events),
    pointers: oldTools.filter((tool) => !tools.includes(tool)).map((tool) => memory.sessions.callingKey(head, tool)),
  };
  try {
    const renamed = tools.filter((tool) => !oldTools.includes(tool));
    await writeInSteps(
      memory.table,
      renamed.map((tool) => memory.sessions.callingWrite(head, tool)),
    );
    await memory.table.transact([
      ...memory.sessions.writes(row, { ...labelled, ...held, segments }),
      { put: leftoversKey(key), value: leftovers },
    ]);
  } catch (error) {
    // After any other error the commit may have landed, and then it needs its blobs.
    if (error instanceof WriteConflict) await memory.evidence.discard(segments, head.segments);
    throw error;
  }
  if (held) await markDue(memory, pass.ref, key);
  return counts;
}

/** Writes a new blob for each segment that holds a changed event. */
async function writeSegments(
  { memory }: Pass,
  head: SessionHead,
  events: readonly EvidenceEvent[],
  changed: readonly EvidenceEvent[],
): Promise<Segment[]> {
  const unwritten = events.toSorted((a, b) => a.place.sequence - b.place.sequence);
  const isChanged = new Set(changed);
  const segments: Segment[] = [];
  for (const segment of head.segments) {
    const own = unwritten.splice(0, segment.events);
    segments.push(own.some((event) => isChanged.has(event)) ? await memory.evidence.write(head.key, own) : segment);
  }
  return segments;
}

async function clearLeftovers({ memory, dryRun }: Pass, key: string): Promise<void> {
  const leftovers = dryRun ? undefined : (await getRow<Leftovers>(memory.table, leftoversKey(key)))?.value;
  if (!leftovers) return;
  for (const blob of leftovers.blobs) await memory.blobs.purge(blob);
  const passages = Array.from({ length: leftovers.passages }, (_, position) => passageId(key, position));
  for (const ids of chunks(passages, IDS_A_PURGE)) await memory.index.purge({ ids });
  await deleteKeys(memory.table, leftovers.pointers);
  await memory.table.transact([
    { delete: leftoversKey(key) },
    outboxWrite({ type: 'evidence', sessionKey: key, from: 0, to: Number.MAX_SAFE_INTEGER }, memory.clock.now()),
  ]);
}

function leftoversKey(session: string): Key {
  return { partition: sessionPartition(session), sort: 'leftovers' };
}

function passageCount(events: readonly EvidenceEvent[]): number {
  return events.reduce(
    (sum, event) => sum + (event.type === 'user' || event.type === 'assistant' ? splitText(event.text).length : 0),
    0,
  );
}
