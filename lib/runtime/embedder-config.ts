import { join } from 'node:path';
import { z } from 'zod';
import type { BedrockEmbedderOptions } from '../adapters/models/bedrock-embedder.js';
import { TITAN_DIMENSIONS } from '../adapters/models/embedding.js';
import { DEFAULT_EMBEDDING_MODEL } from '../adapters/models/model-source.js';
import type { OnnxEmbedderOptions } from '../adapters/models/onnx-embedder.js';
import type { OpenAiEmbedderOptions } from '../adapters/models/openai-embedder.js';
import { isOpenAi } from '../adapters/models/openai-server.js';
import { type ModelSettings, openAiServerOf } from './model-config.js';
import { keySetting, serverUrlSetting, urlSetting } from './setting-types.js';

const DEFAULT_TITAN_DIMENSIONS = 512;
const floorError = 'must be a number between 0 and 1';
const dimensionsError = 'must be a whole number above 0';

export const embedderSettings = z.object({
  SOMNI_EMBEDDER: z
    .string()
    .regex(/^(?!(bedrock|openai):(\s|$))/, 'must name a model after the colon')
    .default(DEFAULT_EMBEDDING_MODEL),
  SOMNI_EMBEDDER_URL: serverUrlSetting.optional(),
  SOMNI_EMBEDDER_KEY: keySetting.optional(),
  SOMNI_EMBEDDER_DIMENSIONS: z.coerce.number(dimensionsError).int(dimensionsError).positive(dimensionsError).optional(),
  SOMNI_SIMILARITY_FLOOR: z.coerce.number(floorError).gt(0, floorError).lt(1, floorError).optional(),
  SOMNI_CACHE: z.string().optional(),
  HF_ENDPOINT: urlSetting.optional(),
});
type Settings = z.infer<typeof embedderSettings> & ModelSettings;

export type EmbedderConfig = {
  /** As it was set. */
  readonly model: string;
  readonly similarityFloor?: number;
} & (
  | ({ readonly provider: 'onnx' } & Omit<OnnxEmbedderOptions, 'logger'>)
  | ({ readonly provider: 'openai' } & OpenAiEmbedderOptions)
  | ({ readonly provider: 'bedrock' } & BedrockEmbedderOptions)
);

/** Undefined when Somni is to work by keyword. */
export function embedderConfigOf(settings: Settings, usualCache: string): EmbedderConfig | undefined {
  const { SOMNI_EMBEDDER: name, SOMNI_EMBEDDER_DIMENSIONS: dimensions } = settings;
  const common = { model: name, similarityFloor: settings.SOMNI_SIMILARITY_FLOOR };
  if (name === 'none') return undefined;
  const [, provider, id] = /^(bedrock|openai):(.+)$/.exec(name.trim()) ?? [];
  if (!id) {
    const cacheFolder = settings.SOMNI_CACHE ?? join(usualCache, 'models');
    return { provider: 'onnx', ...common, cacheFolder, hubUrl: settings.HF_ENDPOINT };
  }
  // The model's URL and key are of no use to another provider, and must not reach it.
  const isForBoth = settings.SOMNI_MODEL.startsWith('bedrock:') === (provider === 'bedrock');
  const url = settings.SOMNI_EMBEDDER_URL ?? (isForBoth ? settings.SOMNI_MODEL_URL : undefined);
  if (provider === 'bedrock') {
    return { provider, ...common, id, url, dimensions: dimensions ?? DEFAULT_TITAN_DIMENSIONS };
  }
  const originOf = (address?: string): string => new URL(openAiServerOf(address, undefined, settings).url).origin;
  const sharesKey = isForBoth && originOf(url) === originOf(settings.SOMNI_MODEL_URL);
  const key = settings.SOMNI_EMBEDDER_KEY ?? (sharesKey ? settings.SOMNI_MODEL_KEY : undefined);
  return { provider: 'openai', ...common, id, ...openAiServerOf(url, key, settings), dimensions };
}

/** What is wrong with settings that are each well formed. */
export function embedderFaults(embedder: EmbedderConfig | undefined): string[] {
  if (embedder?.provider === 'bedrock' && !TITAN_DIMENSIONS.includes(embedder.dimensions)) {
    return [`SOMNI_EMBEDDER_DIMENSIONS: must be one of ${TITAN_DIMENSIONS.join(', ')} for Titan`];
  }
  if (embedder?.provider !== 'openai' || embedder.key || !isOpenAi(embedder.url)) return [];
  return [
    'SOMNI_EMBEDDER: needs SOMNI_EMBEDDER_URL for a server of your own, or else SOMNI_EMBEDDER_KEY or OPENAI_API_KEY',
  ];
}
