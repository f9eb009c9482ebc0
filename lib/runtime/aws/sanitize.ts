import type { SQSBatchResponse, SQSEvent } from 'aws-lambda';
import { batchesIn } from '../../adapters/aws/firehose-raw-log-arrivals.js';
import type { Memory } from '../../memory/memory.js';
import type { RawRecord } from '../../memory/ports/raw-log.js';
import { sanitizeBatch } from '../../memory/sanitize/sanitize.js';
import { setting } from './environment.js';
import { causeOf } from './lambda.js';
import { attemptOf, comeBackIn, eachMessage } from './messages.js';

/** One of Firehose's objects can hold thousands of sessions, and each waits on storage for most of its time. */
const SESSIONS_AT_ONCE = 8;

/** Most faults pass at once, so the first retry comes soon, and each later one three times later. */
const FIRST_PAUSE_SECONDS = 20;
const LONGEST_PAUSE_SECONDS = 1800;

export function sanitizeArrivals(memory: Memory, event: SQSEvent, signal: AbortSignal): Promise<SQSBatchResponse> {
  const queueUrl = setting('arrivalsQueueUrl');
  return eachMessage(event, async (message) => {
    try {
      for (const batch of batchesIn(message.body)) await sanitizeLogging(memory, batch, signal);
      return 'done';
    } catch (error) {
      if (signal.aborted) return comeBackIn(0, queueUrl, message);
      memory.logger.error('A batch failed. It will be delivered again.', { cause: causeOf(error) });
      return comeBackIn(
        Math.min(LONGEST_PAUSE_SECONDS, FIRST_PAUSE_SECONDS * 3 ** (attemptOf(message) - 1)),
        queueUrl,
        message,
      );
    }
  });
}

async function sanitizeLogging(memory: Memory, batch: string, signal: AbortSignal): Promise<void> {
  signal.throwIfAborted();
  const onRecord = ({ sessionKey: session }: RawRecord, error?: unknown): void => {
    if (error === undefined) memory.logger.info('Sanitized a log.', { batch, session });
    else memory.logger.error('Could not sanitize a log.', { batch, session, cause: causeOf(error) });
  };
  await sanitizeBatch(memory, batch, { sessionsAtOnce: SESSIONS_AT_ONCE, signal, onRecord });
}
