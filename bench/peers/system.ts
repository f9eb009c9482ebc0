import type { Cache } from './cache.js';
import type { Stage } from './stage.js';

export const SUITES = ['intercode', 'clbench', 'tau', 'locomo', 'memora', 'pii', 'latency'] as const;
export type Suite = (typeof SUITES)[number];

export type Versions = Readonly<Record<string, string>>;

/** A memory that the scorer can drive. */
export interface System {
  /** As `--systems` and results.json spell it. */
  readonly name: string;
  readonly title: string;
  /** The suites for which it has the feature. The rest are shown as not applicable. */
  readonly suites: readonly Suite[];
  /** Runs only when `--systems` names it. */
  readonly onRequest?: boolean;
  /** Fetches what the cache lacks. */
  install(cache: Cache): Promise<Installed>;
}

export interface Installed {
  readonly versions: Versions;
  /** Starts an empty server, and gives its URL. */
  start(stage: Stage): Promise<string>;
}
