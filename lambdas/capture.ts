import { httpLambda } from '../lib/runtime/aws/http.js';
import { memoryWith } from '../lib/runtime/aws/memory.js';
import { openEvidence, openRawLog, openTable } from '../lib/runtime/aws/storage-ports.js';

/**
 * `POST /v1/logs` and `POST /otlp/v1/traces`. It alone of the API's functions can seal logs and append them, and it
 * cannot read them back.
 */
export const handler = httpLambda(() =>
  memoryWith({
    table: openTable('table'),
    sealingKeys: openTable('sealingTable'),
    blobs: openEvidence(),
    rawLog: openRawLog('append'),
  }),
);
