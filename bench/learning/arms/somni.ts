import { ApiClient } from '../../../lib/cli/api-client.js';
import { awaitDream } from '../../../lib/cli/await-dream.js';
import type { Dream } from '../../../lib/memory/dream/dream.js';
import type { Check } from '../../../lib/memory/inject/check.js';
import type { Injection } from '../../../lib/memory/inject/injection.js';
import type { Config } from '../../../lib/runtime/config.js';
import { openLocal } from '../../../lib/runtime/local.js';
import { createStderrLogger } from '../../../lib/runtime/stderr-logger.js';
import { sum } from '../sum.js';
import type { Arm, DreamTotals } from './arm.js';
import { logOf, TOOL } from './session-log.js';

/** So that a slow model leaves no session pending. */
const DREAM_SECONDS = 3600;

export interface SomniSettings {
  readonly budgetBytes: number;
  /** How many questions pass between two dreams. */
  readonly dreamEvery: number;
}

export function somniArmName({ model }: Pick<Config, 'model'>): 'somni' | 'somni-miners' {
  return model ? 'somni' : 'somni-miners';
}

/** Somni on `config.dataFolder`, through its HTTP API. It dreams with `config.model`, or else with the miners alone. */
export async function openSomni(config: Config, { budgetBytes, dreamEvery }: SomniSettings): Promise<Arm> {
  const local = openLocal(config, { logger: createStderrLogger() });
  const api = new ApiClient((path, init) => local.fetch(new Request(`http://localhost${path}`, init)), local.adminKey);
  await local.ready();
  return {
    name: somniArmName(config),
    settings: {
      dreamModel: config.model ? `${config.model.provider}:${config.model.id}` : 'none',
      embedder: local.memory.embedder?.model ?? 'none',
      budgetBytes,
      dreamEvery,
    },
    async recall({ id, question }) {
      const request = { session: id, task: question, budgetBytes };
      const { context, degraded } = await api.post<Injection>('/v1/inject', request);
      return { context, text: context, degraded };
    },
    async check(session, query, error) {
      const { warnings } = await api.post<Check>('/v1/check', { session, tool: TOOL, input: { query }, error });
      return warnings.map(({ text, fix }) => (fix && !text.includes(fix) ? `${text} ${fix}` : text));
    },
    async learn(sessions) {
      await api.post('/v1/logs', sessions.slice(-1).map(logOf));
      if (sessions.length % dreamEvery === 0) await dream(api);
      await local.finishIndexing();
      return totalsOf(await api.list<Dream>('/v1/dreams'));
    },
    close: () => local.close(),
  };
}

async function dream(api: ApiClient): Promise<void> {
  const { id } = await api.post<Dream>('/v1/dreams', { budget: { seconds: DREAM_SECONDS } });
  const { state, sessions, summary, reasons } = await awaitDream(api, id);
  if (state === 'failed' || sessions.pending > 0) {
    throw new Error(`A dream did not finish: ${[summary, ...reasons.map(({ reason }) => reason)].join(' ')}`);
  }
}

function totalsOf(dreams: readonly Dream[]): DreamTotals {
  return {
    dreams: dreams.length,
    modelCalls: sum(dreams.map(({ usage }) => usage.modelCalls)),
    tokens: sum(dreams.map(({ usage }) => usage.tokens)),
    proposed: sum(dreams.map(({ claims }) => claims.proposed)),
    refused: sum(dreams.map(({ claims }) => claims.refused)),
    failedSessions: sum(dreams.map(({ sessions }) => sessions.failed)),
  };
}
