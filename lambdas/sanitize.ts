import type { SQSEvent } from 'aws-lambda';
import { once } from '../lib/memory/once.js';
import { deadlineOf, lambda } from '../lib/runtime/aws/lambda.js';
import { memoryWith } from '../lib/runtime/aws/memory.js';
import { sanitizeArrivals } from '../lib/runtime/aws/sanitize.js';
import { openEvidence, openRawLog, openTable } from '../lib/runtime/aws/storage-ports.js';

const memory = once(() =>
  memoryWith({
    table: openTable('table'),
    sealingKeys: openTable('sealingTable'),
    blobs: openEvidence(),
    rawLog: openRawLog('read'),
  }),
);

/** Takes the raw bucket's notifications from the arrivals queue. */
export const handler = lambda((event: SQSEvent, context) => sanitizeArrivals(memory(), event, deadlineOf(context)));
