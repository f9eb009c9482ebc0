import pMap from 'p-map';
import { groupBy, isDefined } from '../collections.js';
import {
  adoptSpaces,
  nextDue,
  type Ringing,
  readRinging,
  resetAlarm,
  setAlarm,
  silence,
} from '../govern/forget/alarms.js';
import type { Memory } from '../memory.js';
import { HOUR, SECOND } from '../ports/clock.js';
import type { Row } from '../ports/table.js';
import { type SpaceRef, spaceKey } from '../scope.js';
import { pointerKey, readPointers } from '../storage/pointer-list.js';
import { retryOnConflict, unlessConflict } from '../storage/retry.js';
import { type Dream, isFinished } from './dream.js';
import { queueDream } from './request-dream.js';

const DUE = 'due';
const PAGE = 1000;
const EVERY_SPACE = { concurrency: 8, stopOnError: false };
/** A space that is never quiet dreams all the same, once a session has waited this long. */
const LONGEST_WAIT_MS = HOUR;
/** A dream that failed, or that has been silent, holds back the next scheduled one for this long. */
const PAUSE_AFTER_TROUBLE_MS = HOUR;

interface DueSpace extends SpaceRef {
  readonly lastArrival: number;
}

/** Records that a space has new work. It stands outside the session's transaction, which it would make contend. */
export async function markDue(memory: Memory, { tenant, space }: SpaceRef, session: string): Promise<void> {
  const value: DueSpace = { tenant, space, lastArrival: memory.clock.now() };
  await retryOnConflict(() => memory.table.transact([{ put: pointerKey(DUE, spaceKey(value), session), value }]));
}

/**
 * Asks for a dream in each space that has pending sessions, and has had no new log for `quietMs`; and in each that has
 * something to forget.
 * @throws AggregateError after trying every space, when some failed
 */
export async function scheduleDreams(
  memory: Memory,
  quietMs: number,
  budget?: Partial<Dream['budget']>,
): Promise<Dream[]> {
  let longestWaitMs = 0;
  const consider = async (marks: [Row<DueSpace>, ...Row<DueSpace>[]]): Promise<Dream | undefined> => {
    const ref = marks[0].value;
    const [next] = await memory.sessions.pending(ref, 1);
    if (!next?.pending) {
      if ((await memory.sessions.waiting(ref, 'reflect', 1)).length > 0) return goOnWithModel(memory, ref, budget);
      await resetAlarm(memory, ref);
      await clearDue(memory, marks);
      return undefined;
    }
    const now = memory.clock.now();
    const waitMs = now - next.pending.since;
    longestWaitMs = Math.max(longestWaitMs, waitMs);
    const quiet = marks.every(({ value }) => now - value.lastArrival >= quietMs);
    if (!quiet && waitMs < Math.max(quietMs, LONGEST_WAIT_MS)) return undefined;
    const latest = await latestDream(memory, ref);
    if (latest && isUnsettled(latest) && now - Date.parse(latest.createdAt) < PAUSE_AFTER_TROUBLE_MS) return undefined;
    return queueDream(memory, ref, { cause: 'schedule', budget });
  };
  const due = groupBy(await readDue(memory), (row) => row.sort).values();
  const requesting = pMap(due, consider, EVERY_SPACE);
  // A fault in one space keeps no other from forgetting.
  await Promise.allSettled([requesting]);
  await adoptSpaces(memory);
  const woken = await pMap(await readRinging(memory), (alarm) => wakeToForget(memory, alarm, budget), EVERY_SPACE);
  const requested = await requesting;
  memory.metrics?.record('scheduleRuns', 1);
  memory.metrics?.record('oldestPendingSeconds', Math.round(longestWaitMs / SECOND));
  return [...requested, ...woken].filter(isDefined);
}

/** Sessions that a budget left for the model are taken up hourly, for as long as dreams have a model. */
async function goOnWithModel(
  memory: Memory,
  ref: SpaceRef,
  budget?: Partial<Dream['budget']>,
): Promise<Dream | undefined> {
  const latest = await latestDream(memory, ref);
  const isDue = latest && !isRecent(latest, memory.clock.now());
  return isDue && (latest.model || isUnsettled(latest))
    ? queueDream(memory, ref, { cause: 'schedule', budget })
    : undefined;
}

/** The dream sets the next alarm. Should it fail or run out of time, this one goes off again in an hour. */
async function wakeToForget(
  memory: Memory,
  { ref, rows }: Ringing,
  budget?: Partial<Dream['budget']>,
): Promise<Dream | undefined> {
  const now = memory.clock.now();
  let dream: Dream | undefined;
  if (ref) {
    const dueAt = await nextDue(memory, ref);
    const latest = await latestDream(memory, ref);
    const isResting = latest && isRecent(latest, now);
    await setAlarm(memory, ref, dueAt > now ? dueAt : now + PAUSE_AFTER_TROUBLE_MS);
    // Pending sessions bring a dream of their own, once the space is quiet.
    const isIdle = dueAt <= now && !isResting && (await memory.sessions.pending(ref, 1)).length === 0;
    if (isIdle) dream = await queueDream(memory, ref, { cause: 'schedule', budget });
  }
  await silence(memory, rows);
  return dream;
}

async function latestDream({ dreams }: Memory, ref: SpaceRef): Promise<Dream | undefined> {
  return (await dreams.list(ref, { limit: 1 })).items[0];
}

function isRecent({ finishedAt, createdAt }: Dream, now: number): boolean {
  return now - Date.parse(finishedAt ?? createdAt) < PAUSE_AFTER_TROUBLE_MS;
}

function isUnsettled(dream: Dream): boolean {
  return !isFinished(dream) || dream.state === 'failed';
}

async function readDue(memory: Memory): Promise<Row<DueSpace>[]> {
  const rows: Row<DueSpace>[] = [];
  for (;;) {
    const page = await readPointers<DueSpace>(memory.table, [DUE], { after: rows.at(-1)?.sort, limit: PAGE });
    rows.push(...page);
    if (page.length < PAGE) return rows;
  }
}

/** A conflict means that a log has just arrived, so the space is due after all. */
async function clearDue(memory: Memory, marks: readonly Row<DueSpace>[]): Promise<void> {
  const deletes = marks.map(({ partition, sort, stamp }) => ({ delete: { partition, sort }, expect: stamp }));
  await unlessConflict(memory.table.transact(deletes));
}
