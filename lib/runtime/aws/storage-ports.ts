import { DynamoDBClient } from '@aws-sdk/client-dynamodb';
import { FirehoseClient } from '@aws-sdk/client-firehose';
import { S3Client } from '@aws-sdk/client-s3';
import { SQSClient } from '@aws-sdk/client-sqs';
import { clientConfig } from '../../adapters/aws/client-config.js';
import { DynamoTable } from '../../adapters/aws/dynamo-table.js';
import { FirehoseRawLog } from '../../adapters/aws/firehose-raw-log.js';
import { S3Blobs } from '../../adapters/aws/s3-blobs.js';
import { SqsQueue } from '../../adapters/aws/sqs-queue.js';
import { once } from '../../memory/once.js';
import type { Blobs } from '../../memory/ports/blobs.js';
import { SECOND } from '../../memory/ports/clock.js';
import type { Ports } from '../../memory/ports/index.js';
import type { RawLog } from '../../memory/ports/raw-log.js';
import type { Table } from '../../memory/ports/table.js';
import { setting } from './environment.js';
import { guarded } from './guard.js';
import { clock } from './memory.js';
import { logger } from './telemetry.js';

// Things are made at their first use, so that a bundle loads with no settings.
const dynamo = /* @__PURE__ */ once(() => new DynamoDBClient(clientConfig()));
const s3 = /* @__PURE__ */ once(() => new S3Client(clientConfig({ timeoutMs: 10 * SECOND })));
export const sqs = /* @__PURE__ */ once(() => new SQSClient(clientConfig()));

export function openTable(which: 'table' | 'sealingTable'): Table {
  return guarded('DynamoDB', new DynamoTable(dynamo(), setting(which), clock));
}

export function openEvidence(): Blobs {
  return guarded('S3', new S3Blobs(s3(), setting('evidenceBucket')));
}

export function openRawLog(use: 'append' | 'read'): RawLog {
  const streamName = use === 'append' ? setting('rawStream') : '';
  const firehose = new FirehoseClient(clientConfig());
  const rawLog = new FirehoseRawLog({ firehose, s3: s3(), streamName, bucket: setting('rawBucket'), logger });
  return guarded('The raw log', rawLog);
}

export function openDreamQueue(): Ports['dreamQueue'] {
  return guarded('SQS', new SqsQueue(sqs(), setting('dreamQueueUrl')));
}
