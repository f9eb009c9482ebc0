import { messageOf, SomniError } from './error.js';
import { askedWaitMs, headersFor, queryString } from './http.js';
import type { Settings } from './options.js';
import type { Skipped } from './types/logs.js';

const FIRST_PAUSE_MS = 200;
const LONGEST_PAUSE_MS = 30_000;

export interface ApiRequest {
  readonly method: string;
  readonly path: string;
  /** A list repeats its parameter. */
  readonly query?: object;
  readonly json?: string;
  /** Whether it does no harm if it arrives twice. Default: for GET and PUT. */
  readonly repeatable?: boolean;
}

export class Connection {
  constructor(readonly settings: Settings) {}

  async request<Result>(request: ApiRequest): Promise<Result> {
    const { repeatable = ['GET', 'PUT'].includes(request.method) } = request;
    for (let failures = 1; ; failures++) {
      try {
        return await this.attempt(request, this.settings.requestTimeoutMs);
      } catch (error) {
        if (!(error instanceof SomniError) || failures > this.settings.retries) throw error;
        // A 429 is given before any work is done.
        if (!(error.retryable && (repeatable || error.status === 429))) throw error;
        await sleep(pauseAfter(failures, error));
      }
    }
  }

  /** Ends in time even if `fetch` or the key's function ignores the signal. */
  async attempt<Result>(request: ApiRequest, timeoutMs: number): Promise<Result> {
    const stopper = new AbortController();
    let timer: ReturnType<typeof setTimeout> | undefined;
    const late = new Promise<never>((_, reject) => {
      timer = setTimeout(() => {
        reject(new SomniError('timeout', `Somni did not answer within ${timeoutMs} ms.`));
        stopper.abort();
      }, timeoutMs);
    });
    try {
      return await Promise.race([this.exchange<Result>(request, stopper.signal), late]);
    } finally {
      clearTimeout(timer);
    }
  }

  private async exchange<Result>({ method, path, query = {}, json }: ApiRequest, signal: AbortSignal): Promise<Result> {
    const { url, key, role, fetch } = this.settings;
    const unreachable = (error: unknown): never => {
      throw new SomniError('unreachable', `Cannot reach ${url}: ${messageOf((error as Error)?.cause ?? error)}`);
    };
    const send = async (): Promise<[Response, string]> => {
      const headers = headersFor(typeof key === 'string' ? key : await key(), json, role);
      const response = await fetch(url + path + queryString(query), { method, headers, body: json, signal });
      return [response, await response.text()];
    };
    return resultOf(...(await send().catch(unreachable)));
  }
}

/** Doubles, with jitter so that many clients do not come back at once; or as long as the server asked. */
export function pauseAfter(failures: number, { retryAfterMs = 0 }: SomniError): number {
  const doubled = Math.min(LONGEST_PAUSE_MS, FIRST_PAUSE_MS * 2 ** (failures - 1));
  return Math.min(retryAfterMs, 2 * LONGEST_PAUSE_MS) + doubled * (0.5 + Math.random() / 2);
}

export function sleep(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

function resultOf<Result>(response: Response, text: string): Result {
  const { ok, status } = response;
  const body = objectIn(text);
  if (ok && body) return body as Result;
  const retryAfterMs = askedWaitMs(response);
  const { code, detail, field, skipped } = (body ?? {}) as {
    code?: string;
    detail?: string;
    field?: string;
    skipped?: Skipped[];
  };
  if (code && detail) throw new SomniError(code, detail, { status, field, skipped, retryAfterMs });
  throw new SomniError('bad_answer', `The answer (HTTP ${status}) is not Somni's. Check the URL.`, {
    status,
    retryAfterMs,
  });
}

function objectIn(text: string): object | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return typeof value === 'object' && value !== null ? value : undefined;
  } catch {
    return undefined;
  }
}
