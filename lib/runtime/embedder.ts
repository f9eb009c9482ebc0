import { DEFAULT_SIMILARITY_FLOOR } from '../adapters/models/embedding.js';
import { createOnnxEmbedder } from '../adapters/models/onnx-embedder.js';
import { once } from '../memory/once.js';
import type { Embedder } from '../memory/ports/embedder.js';
import type { Logger } from '../memory/ports/logger.js';
import type { EmbedderConfig } from './embedder-config.js';

type ServedConfig = Exclude<EmbedderConfig, { provider: 'onnx' }>;

/** The embedder of `config.embedder`. Its model or its SDK is loaded at its first use. */
export function openEmbedder(config: EmbedderConfig, logger: Logger): Embedder {
  if (config.provider === 'onnx') return createOnnxEmbedder({ ...config, logger });
  const { model, dimensions, similarityFloor = DEFAULT_SIMILARITY_FLOOR } = config;
  const loaded = once(() => load(config));
  return {
    model: dimensions ? `${model}@${dimensions}` : model,
    similarityFloor,
    // A server that is down is a fault, which `embed` reports; false would hide it as "keyword only".
    load: () => loaded().then(() => true),
    embed: async (text, signal) => (await loaded())(text, signal),
  };
}

async function load(config: ServedConfig): Promise<Embedder['embed']> {
  return config.provider === 'openai'
    ? (await import('../adapters/models/openai-embedder.js')).createOpenAiEmbed(config)
    : (await import('../adapters/models/bedrock-embedder.js')).createBedrockEmbed(config);
}
