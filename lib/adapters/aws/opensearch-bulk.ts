import { Backoff } from './backoff.js';
import type { Update } from './opensearch-documents.js';
import type { IndexEndpoint } from './opensearch-endpoint.js';
import { type Fault, isPassing, OpenSearchError, refusal } from './opensearch-errors.js';

/** The smallest domains take 10 MiB a request. */
const MAX_REQUEST_BYTES = 4 * 1024 * 1024;

interface Action {
  readonly id: string;
  readonly lines: string;
}

interface Outcome {
  readonly status: number;
  readonly error?: Fault;
}

/** Resolves only when every update is made. A bulk call answers 200 even when some were not. */
export async function writeAll(endpoint: IndexEndpoint, updates: readonly Update[]): Promise<void> {
  const actions = updates.map(({ id, body }) => ({
    id,
    lines: `${JSON.stringify({ update: { _id: id, retry_on_conflict: 3 } })}\n${JSON.stringify(body)}`,
  }));
  for (const batch of batchesOf(actions)) await writeBatch(endpoint, batch);
}

async function writeBatch(endpoint: IndexEndpoint, batch: readonly Action[]): Promise<void> {
  let pending = batch;
  for (const backoff = new Backoff(); ; ) {
    const outcomes = await send(endpoint, pending);
    const failures = pending.flatMap(({ id }, position) => {
      const outcome = outcomes[position] ?? { status: 502 };
      return isDone(outcome) ? [] : [{ id, ...outcome }];
    });
    const worst = failures.find(({ status }) => !isPassing(status)) ?? failures[0];
    if (!worst) return;
    if (!isPassing(worst.status) || !(await backoff.pause())) {
      const what = `${failures.length} of ${batch.length} writes to ${endpoint.name}, among them ${worst.id}`;
      throw refusal(what, worst.status, worst.error);
    }
    // All the updates of a failed id go again, so that they keep their order.
    const failed = new Set(failures.map(({ id }) => id));
    pending = pending.filter(({ id }) => failed.has(id));
  }
}

async function send(endpoint: IndexEndpoint, actions: readonly Action[]): Promise<Outcome[]> {
  try {
    const lines = actions.map((action) => action.lines);
    const { items = [] } = await endpoint.send<{ items?: { update: Outcome }[] }>('POST', '/_bulk', { lines });
    return items.map(({ update }) => update);
  } catch (error) {
    if (!(error instanceof OpenSearchError) || error.status !== 429) throw error;
    return actions.map(() => ({ status: 429, error: { type: error.type } }));
  }
}

/** Only a vector's update can miss its document, and then there is nothing to do. */
function isDone({ status, error }: Outcome): boolean {
  return status < 300 || error?.type === 'document_missing_exception';
}

function batchesOf(actions: readonly Action[]): Action[][] {
  const batches: Action[][] = [];
  let room = 0;
  for (const action of actions) {
    const bytes = Buffer.byteLength(action.lines);
    if (bytes > room) {
      batches.push([]);
      room = MAX_REQUEST_BYTES;
    }
    batches.at(-1)?.push(action);
    room -= bytes;
  }
  return batches;
}
