import { z } from 'zod';
import type { ModelOptions } from '../adapters/models/model-options.js';
import { isOpenAi, OPENAI_URL, type OpenAiServer } from '../adapters/models/openai-server.js';
import { SECOND } from '../memory/ports/clock.js';
import { keySetting, serverUrlSetting } from './setting-types.js';

const DEFAULT_MODEL_TIMEOUT_SECONDS = 300;
export const SMALLEST_WINDOW = 2048;
/** Far below what hosted models take: it also bounds what one call can cost. */
const HOSTED_WINDOW = 32_000;
const OWN_SERVER_WINDOW = 8192;
/** Ollama's default on a small machine. It cuts a longer prompt in silence, where the others refuse it. */
const OLLAMA = { port: '11434', window: 4096 };
const PRICE = /^\d*\.?\d+ *, *\d*\.?\d+$/;

export const modelSettings = z.object({
  SOMNI_MODEL: z
    .string()
    .trim()
    .regex(/^(none|(bedrock|openai):\S.*)$/, 'must be bedrock:ID, openai:NAME or none')
    .default('none'),
  SOMNI_MODEL_URL: serverUrlSetting.optional(),
  SOMNI_MODEL_KEY: keySetting.optional(),
  SOMNI_MODEL_WINDOW: z.coerce
    .number('must be a number of tokens')
    .int('must be a whole number of tokens')
    .min(SMALLEST_WINDOW, `must be at least ${SMALLEST_WINDOW} tokens`)
    .optional(),
  SOMNI_MODEL_TIMEOUT: z.coerce
    .number('must be a number of seconds')
    .positive('must be above 0')
    .max(86_400, 'must be at most 86400 seconds')
    .default(DEFAULT_MODEL_TIMEOUT_SECONDS),
  SOMNI_MODEL_PRICE: z
    .string()
    .trim()
    .regex(PRICE, 'must be the dollars for a million input and output tokens, such as 3,15')
    .transform((text) => text.split(',').map(Number))
    .transform(([input = 0, output = 0]) => ({ input, output }))
    .optional(),
  OPENAI_API_KEY: z.string().trim().optional(),
});
export type ModelSettings = z.infer<typeof modelSettings>;

export type ModelConfig = ModelOptions &
  (({ readonly provider: 'openai' } & OpenAiServer) | { readonly provider: 'bedrock'; readonly url?: string });

/** Undefined when no model is set. */
export function modelConfigOf(settings: ModelSettings): ModelConfig | undefined {
  const { SOMNI_MODEL: name, SOMNI_MODEL_URL: url, SOMNI_MODEL_WINDOW: window } = settings;
  if (name === 'none') return undefined;
  const common = {
    id: name.slice(name.indexOf(':') + 1),
    timeoutMs: Math.ceil(settings.SOMNI_MODEL_TIMEOUT * SECOND),
    price: settings.SOMNI_MODEL_PRICE,
  };
  if (name.startsWith('bedrock:'))
    return { provider: 'bedrock', ...common, url, windowTokens: window ?? HOSTED_WINDOW };
  const server = openAiServerOf(url, settings.SOMNI_MODEL_KEY, settings);
  return { provider: 'openai', ...common, ...server, windowTokens: window ?? safeWindow(server.url) };
}

function safeWindow(url: string): number {
  if (isOpenAi(url)) return HOSTED_WINDOW;
  return new URL(url).port === OLLAMA.port ? OLLAMA.window : OWN_SERVER_WINDOW;
}

/** OPENAI_API_KEY goes to OpenAI alone. */
export function openAiServerOf(
  url: string | undefined,
  key: string | undefined,
  settings: ModelSettings,
): OpenAiServer {
  const address = new URL(url ?? OPENAI_URL);
  if (address.pathname === '/') address.pathname = '/v1';
  return { url: address.href, key: key ?? (isOpenAi(address.href) ? settings.OPENAI_API_KEY : undefined) };
}

/** What is wrong with settings that are each well formed. */
export function modelFaults(model: ModelConfig | undefined): string[] {
  if (model?.provider !== 'openai' || model.key || !isOpenAi(model.url)) return [];
  return ['SOMNI_MODEL: needs SOMNI_MODEL_URL for a server of your own, or else SOMNI_MODEL_KEY or OPENAI_API_KEY'];
}
