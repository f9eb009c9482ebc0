import { fileURLToPath } from 'node:url';
import type { TestContext } from 'vitest';
import { DEFAULT_EMBEDDING_MODEL } from '../../lib/adapters/models/model-source.js';
import { createOnnxEmbedder } from '../../lib/adapters/models/onnx-embedder.js';
import type { Embedder } from '../../lib/memory/ports/embedder.js';

export const MODEL_CACHE = fileURLToPath(new URL('../../node_modules/.cache/somni-models', import.meta.url));

let cause: unknown;
const ignore = (): void => undefined;
const embedder = createOnnxEmbedder({
  model: DEFAULT_EMBEDDING_MODEL,
  cacheFolder: MODEL_CACHE,
  hubUrl: process.env.HF_ENDPOINT,
  logger: {
    info: ignore,
    error: ignore,
    warn(_message, fields) {
      cause = fields?.cause;
    },
  },
});

/** The default model, loaded. */
export async function loadRealEmbedder(): Promise<Embedder> {
  if (await embedder.load()) return embedder;
  throw new Error(`the embedding model cannot be had: ${cause}`);
}

/** When the model cannot be had the test is skipped, except under `.ci/run`, where it fails. */
export function realEmbedder(context: Pick<TestContext, 'skip' | 'task'>): Promise<Embedder> {
  return loadRealEmbedder().catch(({ message }: Error) => {
    if (process.env.SOMNI_REQUIRE_MODEL) throw new Error(`CI must run this test, but ${message}`);
    console.warn(`SKIPPED "${context.task.name}": ${message}`);
    return context.skip(message);
  });
}
