import pMap from 'p-map';
import { groupBy, unique } from '../collections.js';
import type { Memory } from '../memory.js';
import { HOUR } from '../ports/clock.js';
import { readPointers } from '../storage/pointer-list.js';
import { retryOnConflict } from '../storage/retry.js';
import { getRow } from '../storage/rows.js';
import { AWAITED_LISTS, type AwaitedRecord, awaitedKey } from './awaited.js';
import { markerKey, markerWrites, type RecordProgress } from './record-marker.js';

/** Firehose gives up on a record after 24 hours. */
const LOST_AFTER_HOURS = 25;

const PAGE = 200;
const SESSIONS_AT_ONCE = 8;
/** A session's head must fit one row. */
const MAX_SIGNS = 100;

/** Fails the sessions of logs that were acknowledged and never came out of the raw log. Gives the number of logs. */
export async function reconcileLostLogs(memory: Memory, signal?: AbortSignal): Promise<number> {
  const deadline = memory.clock.now() - LOST_AFTER_HOURS * HOUR;
  let lost = 0;
  const giveUpOnEach = async (records: readonly AwaitedRecord[]): Promise<void> => {
    for (const record of records) {
      if (!(await retryOnConflict(() => giveUpOn(memory, record)))) continue;
      lost++;
      memory.metrics?.record('logsLost', 1);
      memory.logger.error('An acknowledged log never reached the sanitizer.', { session: record.sessionKey });
    }
  };
  while (!signal?.aborted) {
    const oldest = await readPointers<AwaitedRecord>(memory.table, AWAITED_LISTS, { limit: PAGE });
    const overdue = oldest.map((row) => row.value).filter(({ receivedAt }) => receivedAt <= deadline);
    const bySession = groupBy(overdue, (record) => record.sessionKey);
    await pMap(bySession.values(), giveUpOnEach, { concurrency: SESSIONS_AT_ONCE });
    if (overdue.length < PAGE) break;
  }
  return lost;
}

/** False when the record has come after all, or its session is gone. */
async function giveUpOn(memory: Memory, record: AwaitedRecord): Promise<boolean> {
  const [marker, row] = await Promise.all([
    getRow<RecordProgress>(memory.table, markerKey(record)),
    memory.sessions.get(record.sessionKey),
  ]);
  // With no marker, it has waited for as long as the raw log keeps a record.
  const isOfErasedSession = !marker && row && Date.parse(row.value.createdAt) > record.receivedAt;
  if (!row || isOfErasedSession || (marker && marker.value !== 'arriving')) {
    await memory.table.transact([{ delete: awaitedKey(record) }]);
    return false;
  }
  const head = row.value;
  const lost = unique([...(head.lost ?? []), ...record.signs]).slice(0, MAX_SIGNS);
  await memory.table.transact([
    ...markerWrites(record, marker, 'lost'),
    ...(marker ? [] : [{ delete: awaitedKey(record) }]),
    ...memory.sessions.writes(row, { ...head, arriving: Math.max(0, head.arriving - 1), lost }),
  ]);
  return true;
}
