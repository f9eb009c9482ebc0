import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Cache, Packages } from '../cache.js';
import type { Stage } from '../stage.js';
import type { Installed, Suite } from '../system.js';

/** No peer checks a tool call or masks what it stores. */
export const PEER_SUITES: readonly Suite[] = ['locomo', 'memora', 'latency'];

export const PYTHON = { python: '3.12.15' };

/** No telemetry, and no download once a peer is installed. */
export const OFFLINE = {
  MEM0_TELEMETRY: 'false',
  ORT_DISABLE_TELEMETRY: '1',
  LANGSMITH_TRACING: 'false',
  HF_HUB_DISABLE_TELEMETRY: '1',
  HF_HUB_OFFLINE: '1',
  LITELLM_LOCAL_MODEL_COST_MAP: 'True',
  DO_NOT_TRACK: '1',
  PYTHONDONTWRITEBYTECODE: '1',
};

/** Serves a file of `adapters/`. */
export function serveAdapter(stage: Stage, bin: string, file: string, env: NodeJS.ProcessEnv): Promise<string> {
  const adapter = fileURLToPath(new URL(`../adapters/${file}`, import.meta.url));
  return stage.serve((port) => ({ command: join(bin, 'python'), args: [adapter, port], env: { ...OFFLINE, ...env } }));
}

/** A peer that runs inside its adapter's process, on its own default store unless it is given a database. */
export async function installLibrary(
  cache: Cache,
  packages: Packages,
  adapter: string,
  database?: Installed,
): Promise<Installed> {
  const bin = await cache.environment(packages);
  const model = await cache.embeddingModel();
  return {
    versions: { ...packages.pypi, ...packages.conda, ...database?.versions },
    start: async (stage) =>
      serveAdapter(stage, bin, adapter, { MODEL_FOLDER: model, DATABASE_URL: await database?.start(stage) }),
  };
}
