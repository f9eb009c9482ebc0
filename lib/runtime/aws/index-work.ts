import type { Context, DynamoDBBatchResponse, DynamoDBRecord, DynamoDBStreamEvent } from 'aws-lambda';
import { z } from 'zod';
import { rowOf } from '../../adapters/aws/dynamo-table-items.js';
import type { OpenSearchIndex } from '../../adapters/aws/opensearch-index.js';
import { SomniError } from '../../memory/errors.js';
import { embedMissing } from '../../memory/inject/embed-missing.js';
import { indexRows, sweepOutbox } from '../../memory/inject/index-outbox.js';
import { type ReindexPlace, reindex } from '../../memory/inject/reindex.js';
import type { Memory } from '../../memory/memory.js';
import { MINUTE, SECOND } from '../../memory/ports/clock.js';
import type { Row } from '../../memory/ports/table.js';
import type { OutboxEntry } from '../../memory/storage/outbox.js';
import { PREFIXES, type SWEEP_INPUT } from './contract.js';
import { cursorOf, type ReindexRequest, type ReindexResult } from './invocations.js';
import { causeOf, deadlineOf } from './lambda.js';

/** The stream's next words wait for this. The sweep embeds what is left. */
const EMBED_AFTER_STREAM_MS = 10 * SECOND;
/** A sweep ends before the next begins. */
const SWEEP_MS = 4 * MINUTE;
/** The command waits for each answer, and shows progress in between. */
const REINDEX_MS = 30 * SECOND;

export type IndexEvent = DynamoDBStreamEvent | typeof SWEEP_INPUT | ReindexRequest;
export type IndexResult = DynamoDBBatchResponse | ReindexResult | Embedded;
export type IndexMemory = Memory & { readonly index: OpenSearchIndex };
type Embedded = Pick<ReindexResult, 'embedded' | 'vectorsComplete'>;

const placeSchema = z.object({
  after: z.string().optional(),
  within: z
    .object({ space: z.string(), part: z.enum(['notes', 'sessions']), cursor: z.string().optional() })
    .optional(),
});

export async function runIndex(memory: IndexMemory, event: IndexEvent, context: Context): Promise<IndexResult> {
  if ('Records' in event) return fromStream(memory, event.Records, context);
  if (event.action === 'reindex') return rebuild(memory, event, deadlineOf(context, REINDEX_MS));
  if (event.action !== 'sweep') throw new SomniError('invalid_request', 'action: must be `sweep` or `reindex`');
  const signal = deadlineOf(context, SWEEP_MS);
  await sweepOutbox(memory, signal);
  // Last, as words are indexed even while the size of the vectors does not fit.
  await memory.index.ensureIndex();
  const isFilled = await fill(memory, signal);
  const embedded = await embed(memory, signal);
  memory.metrics?.record('indexIncomplete', Number(!isFilled || !embedded.vectorsComplete));
  return embedded;
}

/** An index that was lost comes back empty, so each new one is filled from the table, over as many sweeps as it takes. */
async function fill(memory: IndexMemory, signal: AbortSignal): Promise<boolean> {
  const filling = await memory.index.filling();
  if (filling.done) return true;
  const { next, notes, sessions } = await reindex(memory, filling.cursor ? placeIn(filling.cursor) : undefined, signal);
  await memory.index.recordFilling(next ? { cursor: cursorOf(next) } : { done: true });
  memory.logger.info(next ? 'Filling a new index.' : 'Filled a new index.', { notes, sessions });
  return !next;
}

/** A row stays in the outbox until it is indexed, so the sweep makes good whatever the stream gives up on. */
async function fromStream(memory: IndexMemory, records: DynamoDBRecord[], context: Context): Promise<IndexResult> {
  const rows = new Map<DynamoDBRecord, Row<OutboxEntry>>();
  const failed = new Set<DynamoDBRecord>();
  for (const record of records.filter(isNewOutboxRow)) {
    try {
      rows.set(record, rowOf(record.dynamodb?.NewImage ?? {}));
    } catch (error) {
      memory.logger.error('A record of the stream is not an outbox row.', { cause: causeOf(error) });
      failed.add(record);
    }
  }
  try {
    // A record can be delivered twice in one batch, and a transaction may delete its row only once.
    const distinct = new Map([...rows.values()].map((row) => [row.sort, row]));
    const faulty = new Set((await indexRows(memory, [...distinct.values()])).map((row) => row.sort));
    for (const [record, row] of rows) if (faulty.has(row.sort)) failed.add(record);
    await embed(memory, deadlineOf(context, EMBED_AFTER_STREAM_MS));
  } catch (error) {
    memory.logger.error('Could not index. It will be tried again.', { entries: rows.size, cause: causeOf(error) });
    for (const record of rows.keys()) failed.add(record);
  }
  const sequenceNumbers = records
    .filter((record) => failed.has(record))
    .map((record) => record.dynamodb?.SequenceNumber);
  return { batchItemFailures: sequenceNumbers.map((itemIdentifier = '') => ({ itemIdentifier })) };
}

function isNewOutboxRow({ eventName, dynamodb }: DynamoDBRecord): boolean {
  const partition = (dynamodb?.Keys ?? dynamodb?.NewImage)?.pk?.S;
  return eventName === 'INSERT' && partition?.startsWith(PREFIXES.outbox) === true;
}

async function rebuild(memory: IndexMemory, request: ReindexRequest, signal: AbortSignal): Promise<ReindexResult> {
  const place = request.cursor ? placeIn(request.cursor) : undefined;
  await (request.recreate && !place ? memory.index.recreate() : memory.index.ensureIndex());
  const { next, ...counts } = await reindex(memory, place, signal);
  if (next) return { ...counts, cursor: cursorOf(next), embedded: 0, vectorsComplete: false };
  await memory.index.recordFilling({ done: true });
  return { ...counts, ...(await embed(memory, signal)) };
}

function placeIn(cursor: string): ReindexPlace {
  try {
    return placeSchema.parse(JSON.parse(Buffer.from(cursor, 'base64url').toString()));
  } catch {
    throw new SomniError('invalid_request', 'cursor: must be one that an earlier reindex gave');
  }
}

/** Never fails: the words are in, and the index itself knows which vectors it lacks. */
async function embed(memory: Memory, signal: AbortSignal): Promise<Embedded> {
  try {
    const { embedded, complete } = await embedMissing(memory, { signal, leavesTable: true });
    return { embedded, vectorsComplete: complete };
  } catch (error) {
    memory.logger.warn('Could not store vectors. It will be tried again.', { cause: causeOf(error) });
    return { embedded: 0, vectorsComplete: false };
  }
}
