import { BedrockRuntimeClient } from '@aws-sdk/client-bedrock-runtime';
import type { Embedder } from '../../memory/ports/embedder.js';
import { bedrockFault } from './bedrock-faults.js';
import { createTitanEmbedder } from './titan-embedder.js';

export interface BedrockEmbedderOptions {
  readonly id: string;
  readonly dimensions: number;
  /** Default: the region's endpoint. */
  readonly url?: string;
}

/** Titan for one machine: with the SDK's own region and credentials, and faults that name their cure. */
export function createBedrockEmbed({ id, dimensions, url }: BedrockEmbedderOptions): Embedder['embed'] {
  const titan = createTitanEmbedder({ client: new BedrockRuntimeClient({ endpoint: url }), modelId: id, dimensions });
  return (text, signal) =>
    titan.embed(text, signal).catch((error: unknown) => {
      signal?.throwIfAborted();
      throw bedrockFault(error, `bedrock:${id}`);
    });
}
