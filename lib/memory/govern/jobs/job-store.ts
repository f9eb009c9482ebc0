import { isFinished } from '../../dream/dream.js';
import { sendTicket, unsentWrite } from '../../dream/tickets.js';
import { SomniError } from '../../errors.js';
import { newId } from '../../ids.js';
import type { Memory } from '../../memory.js';
import { isoTime } from '../../ports/clock.js';
import type { DreamTicket } from '../../ports/index.js';
import type { Key, Row, Stamp, Table, Write } from '../../ports/table.js';
import { hashKey, type SpaceRef } from '../../scope.js';
import { getRow, queryAll } from '../../storage/rows.js';
import { authorOf, mayEnter, type Principal, requireEveryUser } from '../access.js';
import { type AuditText, auditWrites } from '../audit/audit.js';
import type { Job, JobType, StoredJob } from './job.js';

type OpenJob = Pick<Job, 'id' | 'type' | 'space'>;

export function jobPartition({ tenant, id }: DreamTicket): string {
  return `job#${hashKey(tenant, id)}`;
}

function headKey(ticket: DreamTicket): Key {
  return { partition: jobPartition(ticket), sort: 'head' };
}

function openList(tenant: string): string {
  return `open-jobs#${hashKey(tenant)}`;
}

export function jobWrites(tenant: string, stored: StoredJob, expect?: Stamp): Write[] {
  const { id, type, space } = stored.job;
  const open = { partition: openList(tenant), sort: id };
  return [
    { put: headKey({ tenant, id }), value: stored, expect },
    isFinished(stored.job) ? { delete: open } : { put: open, value: { id, type, space } satisfies OpenJob },
  ];
}

export function getJobRow<State>(table: Table, ticket: DreamTicket): Promise<Row<StoredJob<State>> | undefined> {
  return getRow(table, headKey(ticket));
}

export async function getJob<State>(table: Table, ticket: DreamTicket): Promise<StoredJob<State> | undefined> {
  return (await getJobRow<State>(table, ticket))?.value;
}

/** The unfinished jobs that may need this space. */
export async function openJobs(table: Table, { tenant, space }: SpaceRef): Promise<OpenJob[]> {
  const rows = await queryAll<OpenJob>(table, openList(tenant));
  return rows.map(({ value }) => value).filter((job) => (job.space ?? space) === space);
}

export interface JobRequest<State> {
  readonly type: JobType;
  readonly space?: string;
  readonly state: State;
  /** For the audit. */
  readonly text?: AuditText;
  /** Committed with the job. */
  readonly alongside?: (job: Job) => Write[];
}

/** Records a job, audits the request, and queues it. */
export async function requestJob<State>(memory: Memory, caller: Principal, request: JobRequest<State>): Promise<Job> {
  const { tenant } = caller;
  const { type, space, state, text, alongside } = request;
  const [author, at] = [authorOf(caller), isoTime(memory.clock.now())];
  const id = newId('j');
  const job: Job = {
    id,
    type,
    space,
    state: 'queued',
    summary: 'Waiting for its turn.',
    counts: {},
    author,
    createdAt: at,
  };
  await memory.table.transact([
    ...jobWrites(tenant, { job, state }),
    unsentWrite(memory, { tenant, id }),
    ...auditWrites({ tenant, space }, { action: `${type}.request`, author, at, target: id }, text),
    ...(alongside?.(job) ?? []),
  ]);
  try {
    await sendTicket(memory, { tenant, id });
  } catch (error) {
    // Its caller hears that it failed, so it must neither run later nor hold back the space's dreams.
    const failed: Job = { ...job, state: 'failed', summary: 'It could not be queued. Ask again.', finishedAt: at };
    await memory.table.transact(jobWrites(tenant, { job: failed, state }));
    throw error;
  }
  return job;
}

/** One that the caller may not see is reported as absent. */
export async function readJob<State>(memory: Memory, caller: Principal, id: string): Promise<StoredJob<State>> {
  const stored = await getJob<State>(memory.table, { tenant: caller.tenant, id });
  if (stored?.job.author === authorOf(caller)) return stored;
  const space = stored?.job.space;
  if (!stored || !(space === undefined ? !caller.spaces : mayEnter(caller, space))) {
    throw new SomniError('not_found', 'There is no such job.');
  }
  requireEveryUser(caller);
  return stored;
}
