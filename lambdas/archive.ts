import type { DynamoDBStreamEvent } from 'aws-lambda';
import { once } from '../lib/memory/once.js';
import { archiveExpired } from '../lib/runtime/aws/archive.js';
import { lambda } from '../lib/runtime/aws/lambda.js';
import { openEvidence } from '../lib/runtime/aws/storage-ports.js';

const blobs = once(openEvidence);

/** Takes the rows that expired from the table's stream. */
export const handler = lambda((event: DynamoDBStreamEvent) => archiveExpired(blobs(), event));
