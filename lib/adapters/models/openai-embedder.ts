import { z } from 'zod';
import { PortFault } from '../../memory/errors.js';
import { SECOND } from '../../memory/ports/clock.js';
import type { Embedder } from '../../memory/ports/embedder.js';
import { withDeadline } from './deadline.js';
import { firstBytes, unitVector } from './embedding.js';
import { openAiClient } from './openai-client.js';
import { isOverflow, openAiFault } from './openai-faults.js';
import type { OpenAiServer } from './openai-server.js';

/** OpenAI refuses more than 8,192 tokens. A token is at least a byte. */
const MAX_BYTES = 8000;
const MIN_BYTES = 100;
/** A local server may first have to load its model. */
const TIMEOUT_MS = 30 * SECOND;
const ATTEMPTS = 3;

const responseSchema = z.object({ data: z.tuple([z.object({ embedding: z.array(z.number()) })]) });

export interface OpenAiEmbedderOptions extends OpenAiServer {
  readonly id: string;
  /** Only for a model that can shorten its vectors. Default: the model's own. */
  readonly dimensions?: number;
}

/** Embeddings from OpenAI, or from a server that speaks its API, one call a text. */
export function createOpenAiEmbed(options: OpenAiEmbedderOptions): Embedder['embed'] {
  const { id, url, dimensions } = options;
  const name = `openai:${id}`;
  const client = openAiClient(options, { timeoutMs: TIMEOUT_MS, attempts: ATTEMPTS });

  async function embed(input: string, signal: AbortSignal): Promise<Float32Array> {
    let response: unknown;
    try {
      // Left to itself, the SDK asks for base64, and misreads a server that answers with numbers all the same.
      response = await client.embeddings.create({ model: id, input, dimensions, encoding_format: 'float' }, { signal });
    } catch (error) {
      // Servers do not say beforehand how much their model reads.
      const half = Math.floor(Buffer.byteLength(input) / 2);
      if (isOverflow(error) && half >= MIN_BYTES) return embed(firstBytes(input, half), signal);
      throw openAiFault(error, { name, url, setting: 'SOMNI_EMBEDDER' });
    }
    const vector = unitVector(responseSchema.safeParse(response).data?.data[0].embedding ?? []);
    if (!vector) throw new PortFault(`${name} gave no vector. Check that it is an embedding model.`, false);
    if (dimensions && vector.length !== dimensions) {
      const cure = 'Unset SOMNI_EMBEDDER_DIMENSIONS.';
      throw new PortFault(`${name} gave ${vector.length} dimensions, not ${dimensions}. ${cure}`, false);
    }
    return vector;
  }

  return (text, signal) =>
    withDeadline({ name, timeoutMs: TIMEOUT_MS, cure: 'See whether its server is overloaded.', signal }, (within) =>
      embed(firstBytes(text.trimStart(), MAX_BYTES), within),
    );
}
