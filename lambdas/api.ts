import { httpLambda } from '../lib/runtime/aws/http.js';
import { memoryWith } from '../lib/runtime/aws/memory.js';
import { openEmbedder, openIndex } from '../lib/runtime/aws/search-ports.js';
import { openDreamQueue, openEvidence, openTable } from '../lib/runtime/aws/storage-ports.js';

/** Every route but `POST /v1/logs`, and the console, which the build copies beside this function's bundle. */
export const handler = httpLambda(
  () =>
    memoryWith({
      table: openTable('table'),
      blobs: openEvidence(),
      dreamQueue: openDreamQueue(),
      index: openIndex(),
      embedder: openEmbedder(),
    }),
  new URL('./console/', import.meta.url),
);
