import type { OpenAPIHono } from '@hono/zod-openapi';
import type { Principal } from '../memory/govern/access.js';
import type { Memory } from '../memory/memory.js';
import type { LogFields } from '../memory/ports/logger.js';
import type { OidcSettings } from './oidc/settings.js';
import type { Presumed } from './presume.js';

export interface ApiEnv {
  Variables: { caller: Principal; presumedCaller: Presumed<Principal> };
}

export type Api = OpenAPIHono<ApiEnv>;

/** The built web console. A file that is not there is `undefined`. */
export interface ConsoleFiles {
  page(): Promise<string | undefined>;
  /** `name` comes from a URL, unchecked. */
  asset(name: string): Promise<string | undefined>;
  /** Whether the platform can pass on a compressed answer. */
  readonly gzip: boolean;
}

export interface ApiOptions {
  readonly memory: Memory;
  /** The secret of the first admin key, or a way to get the present one. */
  readonly adminKey: string | (() => Promise<string>);
  /** The OpenID Connect provider whose tokens are taken beside keys. */
  readonly oidc?: OidcSettings;
  /** Served at `/`. Default: no console. */
  readonly console?: ConsoleFiles;
  /** Requests a second for each key. A key may also send twice as many at once. */
  readonly rateLimit: number;
  /** Whether many callers' requests share this process, so that tenants must take turns. */
  readonly isShared?: boolean;
  /** Whether a read is a round trip, so that an injection should start on the key and the policy that it last read. */
  readonly isStorageRemote?: boolean;
  /** The most sessions that one request may send logs for, where a platform limits a request's time. */
  readonly maxSessions?: number;
  /** How long a request for a job waits for it to end. Default: not at all. */
  readonly jobWaitMs?: number;
  /** Told the ids that a request is about, for the platform's log. A session is named by its hashed key. */
  readonly annotate?: (fields: LogFields) => void;
  /** Runs before a write is answered, where a platform promises that the next request sees it. It must not throw. */
  readonly afterWrite?: () => Promise<void>;
  /** Sees to it that the record of an injection or a check is saved. Default: it is saved before the answer. */
  readonly afterUse?: () => Promise<void> | void;
}
