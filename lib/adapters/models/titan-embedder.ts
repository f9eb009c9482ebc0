import { type BedrockRuntimeClient, InvokeModelCommand } from '@aws-sdk/client-bedrock-runtime';
import { PortFault } from '../../memory/errors.js';
import type { Embedder } from '../../memory/ports/embedder.js';
import { DEFAULT_SIMILARITY_FLOOR, firstBytes, TITAN_DIMENSIONS, unitVector } from './embedding.js';

/** The SDK would wait for ever. */
const DEFAULT_TIMEOUT_MS = 10_000;
/** Titan refuses more than 8,192 tokens, and cuts nothing itself. A token is at least a byte. */
const MAX_BYTES = 8000;
const JSON_TYPE = 'application/json';

export interface TitanEmbedderOptions {
  readonly client: BedrockRuntimeClient;
  /** The id or ARN of Titan Text Embeddings V2, or of a profile for it. */
  readonly modelId: string;
  /** 256, 512 or 1024. */
  readonly dimensions: number;
  /** The cosine below which texts are taken to be unrelated. Default: 0.3, which has not been measured on Titan. */
  readonly similarityFloor?: number;
  /** For one text, the SDK's retries included. Default: 10 seconds. */
  readonly timeoutMs?: number;
}

/** Titan Text Embeddings V2 on Bedrock, one call a text. It needs `bedrock:InvokeModel`. */
export function createTitanEmbedder(options: TitanEmbedderOptions): Embedder {
  const { client, modelId, dimensions } = options;
  const { similarityFloor = DEFAULT_SIMILARITY_FLOOR, timeoutMs = DEFAULT_TIMEOUT_MS } = options;
  if (!TITAN_DIMENSIONS.includes(dimensions)) {
    throw new RangeError(`Titan's vectors have one of ${TITAN_DIMENSIONS.join(', ')} dimensions, not ${dimensions}.`);
  }
  if (!(similarityFloor > 0 && similarityFloor < 1)) {
    throw new RangeError(`The similarity floor must lie between 0 and 1, and ${similarityFloor} does not.`);
  }
  return {
    model: `${modelId}@${dimensions}`,
    similarityFloor,
    // A model that is denied is a fault, which `embed` reports; false would hide it as "keyword only".
    load: async () => true,
    async embed(text, signal) {
      signal?.throwIfAborted();
      const body = JSON.stringify({ inputText: firstBytes(text.trimStart(), MAX_BYTES), dimensions, normalize: true });
      const command = new InvokeModelCommand({ modelId, body, contentType: JSON_TYPE, accept: JSON_TYPE });
      const timeout = AbortSignal.timeout(timeoutMs);
      try {
        const abortSignal = signal ? AbortSignal.any([signal, timeout]) : timeout;
        const response = await client.send(command, { abortSignal });
        return vectorIn(response.body.transformToString(), options);
      } catch (error) {
        signal?.throwIfAborted();
        if (timeout.aborted) throw new PortFault(`${modelId} gave no answer in ${timeoutMs} ms.`, true);
        throw error;
      }
    },
  };
}

function vectorIn(json: string, { modelId, dimensions }: TitanEmbedderOptions): Float32Array {
  const { embedding }: { embedding?: unknown } = JSON.parse(json);
  const values = Array.isArray(embedding) ? embedding : [];
  if (values.length !== dimensions) {
    const question = 'Is it Titan Text Embeddings V2?';
    throw new PortFault(`${modelId} gave ${values.length} dimensions, not ${dimensions}. ${question}`, true);
  }
  const vector = unitVector(values);
  if (!vector) throw new PortFault(`${modelId} gave a vector that has no direction.`, true);
  return vector;
}
