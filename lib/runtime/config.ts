import envPaths from 'env-paths';
import { z } from 'zod';
import type { OidcSettings } from '../api/oidc/settings.js';
import { DEFAULT_RATE_LIMIT } from '../api/rate-limit.js';
import { SomniError } from '../memory/errors.js';
import { type EmbedderConfig, embedderConfigOf, embedderFaults, embedderSettings } from './embedder-config.js';
import { type ModelConfig, modelConfigOf, modelFaults, modelSettings } from './model-config.js';
import { oidcSetting } from './oidc-setting.js';
import { keySetting, urlSetting } from './setting-types.js';

const DEFAULT_QUIET_SECONDS = 120;

const environmentSchema = z.object({
  SOMNI_DATA: z.string().optional(),
  SOMNI_URL: urlSetting.optional(),
  SOMNI_API_KEY: keySetting.optional(),
  SOMNI_OIDC: oidcSetting.optional(),
  SOMNI_QUIET_SECONDS: z.coerce.number('must be a number, 0 or more').nonnegative().default(DEFAULT_QUIET_SECONDS),
  SOMNI_RATE_LIMIT: z.coerce.number('must be a number, 1 or more').min(1).default(DEFAULT_RATE_LIMIT),
  SOMNI_RAW_LOG_DAYS: z.coerce.number('must be a whole number, from 1 to 3650').int().min(1).max(3650).optional(),
  ...embedderSettings.shape,
  ...modelSettings.shape,
});

export interface Config {
  readonly dataFolder: string;
  /** A server for the command to call, in place of a data folder. */
  readonly url?: string;
  readonly apiKey?: string;
  /** Absent when only keys are taken. */
  readonly oidc?: OidcSettings;
  /** Absent when Somni is to work by keyword. */
  readonly embedder?: EmbedderConfig;
  /** Absent when only the miners are to propose. */
  readonly model?: ModelConfig;
  /** How long a space must go without a log before `serve` dreams in it. */
  readonly quietSeconds: number;
  readonly rateLimit: number;
  readonly rawLogDays?: number;
}

/** Reports every bad setting at once. An empty variable counts as unset. */
export function readConfig(environment: NodeJS.ProcessEnv): Config {
  const parsed = environmentSchema.safeParse(
    Object.fromEntries(Object.entries(environment).filter(([, value]) => value)),
  );
  if (!parsed.success) {
    const faults = parsed.error.issues.map(({ path, message }) => `${path.join('.')}: ${message}`);
    throw new SomniError('invalid_request', faults.join('; '));
  }
  const settings = parsed.data;
  const usual = envPaths('somni', { suffix: '' });
  const embedder = embedderConfigOf(settings, usual.cache);
  const model = modelConfigOf(settings);
  const faults = [...embedderFaults(embedder), ...modelFaults(model)];
  if (faults.length > 0) throw new SomniError('invalid_request', faults.join('; '));
  return {
    dataFolder: settings.SOMNI_DATA ?? usual.data,
    url: settings.SOMNI_URL,
    apiKey: settings.SOMNI_API_KEY,
    oidc: settings.SOMNI_OIDC,
    embedder,
    model,
    quietSeconds: settings.SOMNI_QUIET_SECONDS,
    rateLimit: settings.SOMNI_RATE_LIMIT,
    rawLogDays: settings.SOMNI_RAW_LOG_DAYS,
  };
}
