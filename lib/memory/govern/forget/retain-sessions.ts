import type { Row, Table, Write } from '../../ports/table.js';
import { type SpaceRef, spaceKey } from '../../scope.js';
import { readPointers } from '../../storage/pointer-list.js';
import { writeInSteps } from '../../storage/rows.js';
import { expireSessions } from './expire-sessions.js';
import { timeOf } from './forget-store.js';
import type { Forgetting } from './forgetting.js';
import { daysAfter } from './lifetime.js';
import type { ForgetPolicy } from './policy.js';
import { shortTermList, shortTermPointer } from './writes.js';

const SESSIONS_A_STEP = 100;
/** Retention goes back to the sessions that it had to keep no more often than this. */
export const LAP_DAYS = 30;

interface SessionPointer {
  readonly key: string;
  /** On a short-term session that could not be deleted when it was first due. */
  readonly notBefore?: number;
}

/** A space's sessions, in the order that they first arrived. */
export function readSessions(
  table: Table,
  ref: SpaceRef,
  after: string | undefined,
  limit: number,
): Promise<Row<SessionPointer>[]> {
  return readPointers(table, [`sessions#${spaceKey(ref)}`], { after: after || undefined, limit });
}

export function readShortTerm(table: Table, ref: SpaceRef, after?: string): Promise<Row<SessionPointer>[]> {
  return readPointers(table, [shortTermList(ref)], { after, limit: SESSIONS_A_STEP });
}

export function shortTermDue(row: Row<SessionPointer>, { shortTermDays }: ForgetPolicy): number {
  return Math.max(daysAfter(timeOf(row), shortTermDays), row.value.notBefore ?? 0);
}

/** Deletes some of the sessions that have outlived `evidenceDays`. */
export async function sweepEvidence(run: Forgetting): Promise<boolean> {
  const { evidenceDays } = run.policy;
  if (evidenceDays === null) return false;
  if ((run.state.lapAt ?? Infinity) <= run.now) await run.save({ swept: undefined, lapAt: undefined });
  const isDue = (row: Row<SessionPointer>): boolean => daysAfter(timeOf(row), evidenceDays) <= run.now;
  const next = (limit: number): Promise<Row<SessionPointer>[]> =>
    readSessions(run.memory.table, run.ref, run.state.swept, limit);
  if (!(await next(1)).some(isDue)) return false;
  const due = (await next(SESSIONS_A_STEP)).filter(isDue);
  const kept = await expireSessions(run, keysOf(due), evidenceDays);
  const times = [...kept.values()].filter((reprieve) => reprieve !== 'held');
  const earliest = Math.max(Math.min(...times), daysAfter(run.now, LAP_DAYS));
  const lapAt = Math.min(earliest, run.state.lapAt ?? Infinity);
  await run.save({ swept: due.at(-1)?.sort, lapAt: Number.isFinite(lapAt) ? lapAt : undefined });
  return due.length === SESSIONS_A_STEP;
}

/** Deletes the short-term sessions that have outlived `shortTermDays`. Gives whether it came to an end. */
export function sweepShortTerm(run: Forgetting): Promise<boolean> {
  const { memory, ref, policy } = run;
  let after: string | undefined;
  return run.repeat(async () => {
    const rows = await readShortTerm(memory.table, ref, after);
    const due = rows.filter((row) => shortTermDue(row, policy) <= run.now);
    if (due.length > 0) {
      const kept = await expireSessions(run, keysOf(due), policy.shortTermDays);
      const writes = due.map(({ partition, sort, value: { key } }): Write => {
        const reprieve = kept.get(key);
        const notBefore = reprieve === 'held' ? daysAfter(run.now, policy.shortTermDays) : reprieve;
        return notBefore ? { put: { partition, sort }, value: { key, notBefore } } : { delete: { partition, sort } };
      });
      await writeInSteps(memory.table, writes);
    }
    const last = rows[SESSIONS_A_STEP - 1];
    after = last?.sort;
    return last !== undefined && daysAfter(timeOf(last), policy.shortTermDays) <= run.now;
  });
}

/** Lists some more of the short-term sessions that an earlier Somni stored. */
export async function listShortTerm(run: Forgetting): Promise<boolean> {
  const { table, sessions } = run.memory;
  if (run.state.listing === undefined) return false;
  const rows = await readSessions(table, run.ref, run.state.listing, SESSIONS_A_STEP);
  const writes = (await sessions.getMany(keysOf(rows))).flatMap(({ value: head }) => {
    const put = shortTermPointer(head);
    return put ? { put, value: { key: head.key } } : [];
  });
  await writeInSteps(table, writes);
  await run.save({ listing: rows[SESSIONS_A_STEP - 1]?.sort });
  return rows.length === SESSIONS_A_STEP;
}

function keysOf(rows: readonly Row<SessionPointer>[]): string[] {
  return rows.map(({ value }) => value.key);
}
