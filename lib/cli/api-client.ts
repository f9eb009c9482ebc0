import { setTimeout as sleep } from 'node:timers/promises';
import type { Problem } from '../api/problem.js';
import { askedWaitMs, headersFor, queryString } from '../client/http.js';
import type { Role } from '../memory/govern/access.js';
import { isRecord } from '../memory/json.js';
import type { Page } from '../memory/storage/pointer-list.js';
import { CommandError } from './errors.js';
import { EXIT } from './exit-codes.js';
import { interruption } from './process.js';
import { say } from './terminal.js';

const RETRY_STATUSES = [429, 503];
const MAX_ATTEMPTS = 8;
const LONGEST_WAIT_SECONDS = 60;
const PAGE_ITEMS = 1000;

export type Query = Record<string, string | number | boolean | readonly string[] | undefined>;
export type Transport = (path: string, init: RequestInit) => Promise<Response>;

/** The API refused a request. */
export class Refusal extends CommandError {
  constructor(readonly problem: Problem) {
    const remedy = problem.status === 401 ? " Set SOMNI_API_KEY to one of the server's keys." : '';
    super(problem.detail + remedy, problem.status === 400 ? EXIT.usage : EXIT.failed);
  }
}

/**
 * The HTTP API, in this process or on a server. Unlike the library's client it has a person at hand: it sets no time
 * limit, says when it waits, and stops at Ctrl-C.
 */
export class ApiClient {
  constructor(
    private readonly transport: Transport,
    private readonly key: string,
    private readonly role?: Role,
  ) {}

  actingAs(role: Role): ApiClient {
    return new ApiClient(this.transport, this.key, role);
  }

  get<Result>(path: string, query?: Query): Promise<Result> {
    return this.request('GET', path, query);
  }

  post<Result>(path: string, body: object): Promise<Result> {
    return this.request('POST', path, {}, JSON.stringify(body));
  }

  put<Result>(path: string, body: object): Promise<Result> {
    return this.request('PUT', path, {}, JSON.stringify(body));
  }

  patch<Result>(path: string, body: object): Promise<Result> {
    return this.request('PATCH', path, {}, JSON.stringify(body));
  }

  delete<Result>(path: string, query: Query): Promise<Result> {
    return this.request('DELETE', path, query);
  }

  /** A list's pages, each fetched when it is reached. */
  async *pages<Item>(path: string, query: Query): AsyncGenerator<Item[]> {
    let cursor: string | undefined;
    do {
      const { items, next } = await this.get<Page<Item>>(path, { ...query, cursor });
      yield items;
      cursor = next ?? undefined;
    } while (cursor);
  }

  /** Every item of a list, or its first `most`. */
  async list<Item>(path: string, query: Query = {}, most = Number.POSITIVE_INFINITY): Promise<Item[]> {
    const items: Item[] = [];
    for await (const page of this.pages<Item>(path, { limit: Math.min(PAGE_ITEMS, most), ...query })) {
      items.push(...page);
      if (items.length >= most) break;
    }
    return items.slice(0, most);
  }

  async request<Result>(method: string, path: string, query: Query = {}, body?: string): Promise<Result> {
    const headers = headersFor(this.key, body, this.role);
    for (let attempt = 1; ; attempt++) {
      interruption.throwIfAborted();
      const response = await this.transport(path + queryString(query), { method, headers, body });
      const answer: unknown = await response.json().catch(() => undefined);
      const isPassing = RETRY_STATUSES.includes(response.status) && !needsAPerson(answer);
      if (!isPassing || attempt === MAX_ATTEMPTS) return resultOf(response, answer);
      const seconds = secondsToWait(response, attempt);
      if (attempt === 1) say(`The server is busy (HTTP ${response.status}). Trying again in ${seconds} s.`);
      await sleep(seconds * 1000, undefined, { signal: interruption });
    }
  }
}

/** No disk gains room in the seconds that a command would wait. */
function needsAPerson(body: unknown): boolean {
  return isRecord(body) && body.code === 'storage';
}

function secondsToWait(response: Response, attempt: number): number {
  const askedMs = askedWaitMs(response);
  return Math.min(LONGEST_WAIT_SECONDS, askedMs === undefined ? attempt : Math.ceil(askedMs / 1000));
}

function resultOf<Result>(response: Response, body: unknown): Result {
  if (response.ok && isRecord(body)) return body as Result;
  if (isRecord(body) && typeof body.code === 'string' && typeof body.detail === 'string') {
    throw new Refusal(body as Problem);
  }
  throw new CommandError(
    `The server's answer (HTTP ${response.status}) is not Somni's. Check SOMNI_URL, and that Somni runs there.`,
  );
}
