import { baseUrl } from './http.js';
import type { Scope } from './types/logs.js';

export interface Logger {
  warn(message: string): void;
}

export type Fetch = (url: string, init: RequestInit) => Promise<Response>;

export interface SomniOptions extends Scope {
  /** Default: `SOMNI_URL`, or else `http://127.0.0.1:7411`. */
  readonly url?: string;
  /** Or a function that gives the present key or token. Default: `SOMNI_API_KEY`. */
  readonly key?: string | (() => string | Promise<string>);
  /** Act in this role, though the key has a stronger one. */
  readonly role?: 'agent' | 'reviewer';
  /** How long a session waits for memory before the agent goes on without. Default: 2,000. */
  readonly timeoutMs?: number;
  /** How long one attempt of any other call may take. Default: 30,000. */
  readonly requestTimeoutMs?: number;
  /** Further attempts of those calls, where a repeat is safe. Default: 4. */
  readonly retries?: number;
  /** Past this, the oldest unsent events are dropped. Default: 64 MB. */
  readonly maxQueuedBytes?: number;
  /** Default: `console`. */
  readonly logger?: Logger;
  readonly fetch?: Fetch;
}

export type Settings = Required<Omit<SomniOptions, keyof Scope | 'role'>> & Pick<SomniOptions, 'role'>;

const DEFAULTS = { timeoutMs: 2000, requestTimeoutMs: 30_000, retries: 4, maxQueuedBytes: 64 * 1024 * 1024 };
/** A longer delay makes a timer fire at once. */
const LARGEST_NUMBER = 2 ** 31 - 1;

/** A mistake here is the program's and not an outage, so it is thrown at once. */
export function settingsOf(options: SomniOptions): Settings {
  const environment = (globalThis as { process?: { env?: Record<string, string | undefined> } }).process?.env ?? {};
  const url = options.url ?? (environment.SOMNI_URL || 'http://127.0.0.1:7411');
  const given = options.key ?? environment.SOMNI_API_KEY ?? '';
  const key = typeof given === 'string' ? given.trim() : given;
  if (!/^https?:\/\/[^\s@?#]+$/i.test(url))
    throw new TypeError('url: must be like https://host, with no password or query.');
  if (typeof key === 'string' && !/^[ -~]+$/.test(key)) {
    throw new TypeError(
      'key: pass a key of the server, or set SOMNI_API_KEY. `somni serve` prints where its first one is.',
    );
  }
  const numbers = { ...DEFAULTS };
  for (const name of Object.keys(DEFAULTS) as (keyof typeof DEFAULTS)[]) {
    const value = options[name] ?? DEFAULTS[name];
    if (!(typeof value === 'number' && value >= 0)) throw new TypeError(`${name}: must be a number, 0 or more.`);
    numbers[name] = Math.min(value, LARGEST_NUMBER);
  }
  return {
    ...numbers,
    url: baseUrl(url),
    key,
    role: options.role,
    logger: options.logger ?? console,
    fetch: options.fetch ?? ((to, init) => fetch(to, init)),
  };
}
