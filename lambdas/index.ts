import { once } from '../lib/memory/once.js';
import { type IndexEvent, runIndex } from '../lib/runtime/aws/index-work.js';
import { lambda } from '../lib/runtime/aws/lambda.js';
import { memoryWith } from '../lib/runtime/aws/memory.js';
import { openEmbedder, openIndex } from '../lib/runtime/aws/search-ports.js';
import { openEvidence, openTable } from '../lib/runtime/aws/storage-ports.js';

const memory = once(() => ({
  ...memoryWith({ table: openTable('table'), blobs: openEvidence(), embedder: openEmbedder() }),
  index: openIndex(),
}));

/** Takes outbox rows from the table's stream, the scheduled sweep, and `somni aws reindex`. */
export const handler = lambda((event: IndexEvent, context) => runIndex(memory(), event, context));
