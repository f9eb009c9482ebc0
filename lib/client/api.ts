import { Connection, sleep } from './connection.js';
import { pathOf } from './http.js';
import { toJson } from './json.js';
import { type SomniOptions, settingsOf } from './options.js';
import { sendLogs } from './send-logs.js';
import type {
  Check,
  CheckRequest,
  Digest,
  Feedback,
  FeedbackReceipt,
  Injection,
  InjectRequest,
  Scratchpad,
  ScratchpadContent,
} from './types/context.js';
import type { Dream, DreamRequest, Erasure, ErasureRequest, WaitOptions } from './types/jobs.js';
import type { Log, Receipt, Scope, SessionState, SessionSummary, StoredSession } from './types/logs.js';
import type { NewNote, Note, NoteEdit, NoteFilter } from './types/notes.js';

const FIRST_POLL_MS = 20;
const SLOWEST_POLL_MS = 1000;

/** The HTTP API, typed. A call retries where that is safe, and then throws a `SomniError`. */
export class SomniApi {
  protected readonly connection: Connection;
  private readonly scope: Scope;

  constructor(options: SomniOptions = {}) {
    this.connection = new Connection(settingsOf(options));
    this.scope = { space: options.space, user: options.user };
  }

  /** Any route, as it is: the client's own `space` and `user` are not added. */
  request<Result>(
    method: string,
    path: string,
    { query, body }: { query?: object; body?: unknown } = {},
  ): Promise<Result> {
    return this.connection.request({ method, path, query, json: body === undefined ? undefined : toJson(body) });
  }

  /** Every item of any list, a page at a time. */
  async *list<Item>(path: string, query: object = {}): AsyncGenerator<Item> {
    let cursor: string | null = null;
    do {
      const page: { items: Item[]; next: string | null } = await this.request('GET', path, {
        query: { ...query, cursor },
      });
      yield* page.items;
      cursor = page.next;
    } while (cursor);
  }

  /** Sends logs of any size, and waits until they are durable. Look at the receipt's `skipped`. */
  send(logs: Log | readonly Log[], { dryRun }: { readonly dryRun?: boolean } = {}): Promise<Receipt> {
    return sendLogs(
      this.connection,
      [logs].flat().map((log) => this.scoped(log)),
      dryRun,
    );
  }

  inject(request: InjectRequest): Promise<Injection> {
    return this.post('/v1/inject', request, true);
  }

  check(request: CheckRequest): Promise<Check> {
    // A learned block lets the second of two identical checks through.
    return this.post('/v1/check', request, Boolean(request.error || request.dryRun));
  }

  feedback(feedback: Feedback): Promise<FeedbackReceipt> {
    return this.post('/v1/feedback', feedback, false);
  }

  digest(options: Scope & { readonly budgetBytes?: number } = {}): Promise<Digest> {
    return this.request('GET', '/v1/digest', { query: this.scoped(options) });
  }

  addNote(note: NewNote): Promise<Note & { readonly existed?: true }> {
    return this.post('/v1/notes', note, Boolean(note.once || note.dryRun));
  }

  async getNote(id: string, scope: Scope = {}): Promise<Note> {
    return this.request('GET', pathOf('notes', id), { query: this.scoped(scope) });
  }

  async editNote(id: string, edit: NoteEdit): Promise<Note> {
    return this.request('PATCH', pathOf('notes', id), { body: edit });
  }

  async revokeNote(id: string, options: Scope & { readonly reason?: string } = {}): Promise<Note> {
    return this.request('DELETE', pathOf('notes', id), { query: this.scoped(options) });
  }

  notes(filter: NoteFilter = {}): AsyncGenerator<Note> {
    return this.list('/v1/notes', this.scoped(filter));
  }

  sessions(filter: Scope & { readonly state?: SessionState } = {}): AsyncGenerator<SessionSummary> {
    return this.list('/v1/sessions', this.scoped(filter));
  }

  async getSession(id: string, scope: Scope = {}): Promise<StoredSession> {
    return this.request('GET', pathOf('sessions', id), { query: this.scoped(scope) });
  }

  async putScratchpad(
    name: string,
    content: ScratchpadContent & Scope & { readonly ttlSeconds?: number },
  ): Promise<Scratchpad> {
    return this.request('PUT', pathOf('scratchpads', name), { body: this.scoped(content) });
  }

  async getScratchpad(name: string, scope: Scope = {}): Promise<Scratchpad> {
    return this.request('GET', pathOf('scratchpads', name), { query: this.scoped(scope) });
  }

  async deleteScratchpad(name: string, scope: Scope = {}): Promise<Scratchpad> {
    return this.request('DELETE', pathOf('scratchpads', name), { query: this.scoped(scope) });
  }

  scratchpads(scope: Scope = {}): AsyncGenerator<Scratchpad> {
    return this.list('/v1/scratchpads', this.scoped(scope));
  }

  /** A dream that failed is returned, not thrown: look at its `state`. */
  async dream({ wait, signal, space = this.scope.space, ...request }: DreamRequest = {}): Promise<Dream> {
    const body = { ...request, space: asId(space) };
    return this.ended('dreams', await this.request<Dream>('POST', '/v1/dreams', { body }), { wait, signal });
  }

  async erase({ wait, signal, ...request }: ErasureRequest): Promise<Erasure> {
    // An id that is undefined by mistake would widen the erasure to the whole user or space.
    const unset = (['space', 'user', 'session'] as const).find(
      (name) => name in request && request[name] === undefined,
    );
    if (unset) throw new TypeError(`${unset}: is undefined. Give an id, or leave the field out.`);
    const body = { ...request, space: asId(request.space), user: asId(request.user), session: asId(request.session) };
    return this.ended('erasures', await this.request<Erasure>('POST', '/v1/erasures', { body }), { wait, signal });
  }

  protected scoped<Fields extends Scope>(fields: Fields): Fields {
    return { ...fields, space: asId(fields.space ?? this.scope.space), user: asId(fields.user ?? this.scope.user) };
  }

  private post<Result>(path: string, body: Scope, repeatable: boolean): Promise<Result> {
    return this.connection.request({ method: 'POST', path, json: toJson(this.scoped(body)), repeatable });
  }

  private async ended<Job extends Dream | Erasure>(
    collection: string,
    begun: Job,
    { wait = true, signal }: WaitOptions,
  ): Promise<Job> {
    let job = begun;
    for (let pauseMs = FIRST_POLL_MS; wait && ['queued', 'running'].includes(job.state); pauseMs *= 1.5) {
      await sleep(Math.min(pauseMs, SLOWEST_POLL_MS));
      signal?.throwIfAborted();
      job = await this.request('GET', pathOf(collection, job.id));
    }
    return job;
  }
}

/** Ids often come from a database as numbers. Logs take those, and every other route must then mean the same user. */
function asId(id: unknown): unknown {
  return typeof id === 'bigint' || Number.isSafeInteger(id) ? String(id) : id;
}
