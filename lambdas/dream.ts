import type { SQSBatchResponse, SQSEvent } from 'aws-lambda';
import { once } from '../lib/memory/once.js';
import { runDreams } from '../lib/runtime/aws/dream.js';
import type { ModelProbe, ProbeRequest } from '../lib/runtime/aws/invocations.js';
import { deadlineOf, lambda } from '../lib/runtime/aws/lambda.js';
import { memoryWith } from '../lib/runtime/aws/memory.js';
import { openModel } from '../lib/runtime/aws/model-port.js';
import { probeModel } from '../lib/runtime/aws/model-probe.js';
import { openEmbedder, openIndex } from '../lib/runtime/aws/search-ports.js';
import { openEvidence, openTable } from '../lib/runtime/aws/storage-ports.js';

const memory = once(() =>
  memoryWith({
    table: openTable('table'),
    sealingKeys: openTable('sealingTable'),
    blobs: openEvidence(),
    index: openIndex(),
    embedder: openEmbedder(),
    model: openModel(),
  }),
);

/** Takes tickets from the dream queue, and the question of `somni doctor`, as no other function may call the model. */
export const handler = lambda<SQSEvent | ProbeRequest, SQSBatchResponse | ModelProbe>((event, context) =>
  'action' in event ? probeModel() : runDreams(memory(), event, deadlineOf(context)),
);
