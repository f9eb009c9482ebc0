import { once } from '../memory/once.js';
import type { Model } from '../memory/ports/model.js';
import type { ModelConfig } from './model-config.js';

/** The model of `config.model`. Its SDK is loaded at the first question, so that commands that ask none start quickly. */
export function openModel(config: ModelConfig): Model;
export function openModel(config: ModelConfig | undefined): Model | undefined;
export function openModel(config: ModelConfig | undefined): Model | undefined {
  if (!config) return undefined;
  const loaded = once(() => load(config));
  return {
    name: `${config.provider}:${config.id}`,
    windowTokens: config.windowTokens,
    price: config.price,
    ask: async (request, signal) => (await loaded()).ask(request, signal),
  };
}

async function load(config: ModelConfig): Promise<Model> {
  return config.provider === 'openai'
    ? (await import('../adapters/models/openai-model.js')).createOpenAiModel(config)
    : (await import('../adapters/models/bedrock-model.js')).createBedrockModel(config);
}
