import { SomniApi } from '../../client/api.js';
import { SomniError } from '../../client/error.js';
import type { Fetch } from '../../client/options.js';
import { presentKey, signOut } from '../access/key.js';

/** In base64, which the gateway makes of bytes, more would pass Lambda's limit on a request. */
export const MAX_BINARY_BYTES = 4_000_000;

export interface RequestParts {
  readonly query?: object;
  readonly body?: unknown;
  /** Sent as it is, in place of `body`. */
  readonly file?: Blob;
  /** Default: the key that is signed in. */
  readonly key?: string;
}

/** The one way that the console reaches the server. A key that no longer works signs the person out. */
export async function request<Result>(method: string, path: string, parts: RequestParts = {}): Promise<Result> {
  const { key = presentKey() ?? '', file, query, body } = parts;
  const url = location.origin + location.pathname;
  const api = new SomniApi({ url, key: () => key, retries: 1, fetch: fetching(file) });
  try {
    return await api.request<Result>(method, path, { query, body });
  } catch (error) {
    if (hasStatus(error, 401) && key === presentKey()) signOut(error.message);
    throw error;
  }
}

export function hasStatus(error: unknown, status: number): error is SomniError {
  return error instanceof SomniError && error.status === status;
}

/** Nothing may stay in the browser's cache, where erasure cannot reach. */
function fetching(file: Blob | undefined): Fetch {
  if (!file) return (url, init) => fetch(url, { ...init, cache: 'no-store' });
  const type = file.size <= MAX_BINARY_BYTES ? 'application/octet-stream' : 'text/plain';
  return (url, init) => fetch(url, { ...init, body: file, headers: { ...init.headers, 'content-type': type } });
}
