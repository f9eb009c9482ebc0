import type { Breaker } from './breaker.js';
import { EarlierCalls } from './earlier-calls.js';
import { messageOf } from './error.js';
import { clip, toJson, withoutUndefined } from './json.js';
import type { Notices } from './notices.js';
import type { Outbox } from './outbox.js';
import { partsOf } from './parts.js';
import type { Check, EarlierCall, Feedback, Injection, RecallOptions, Warning } from './types/context.js';
import type { LogEvent, LogHead, OutcomeEvent, Scope } from './types/logs.js';

const LONGEST_QUERY = 32_000;
const MOST_EXCLUDED = 5000;

export interface SessionOptions extends Omit<LogHead, 'session' | 'offset'> {
  /** Default: a new one. */
  readonly id?: string;
}

export interface SessionServices {
  readonly breaker: Breaker;
  readonly outbox: Outbox;
  readonly notices: Notices;
  /** Epoch milliseconds, later at each call, so that order holds however events arrive. */
  nextTime(): number;
}

export interface CheckOptions {
  /** Default: the calls that this object has recorded. */
  readonly after?: readonly EarlierCall[];
}

/** Memory for one conversation or task. When Somni is slow or down, its calls give nothing and do not throw. */
export class Session {
  readonly id: string;
  private readonly scope: Scope;
  private readonly head: LogHead;
  private readonly earlier = new EarlierCalls();
  private seen: string[] = [];
  private lastInjection: string | undefined;

  constructor(
    private readonly services: SessionServices,
    { id, ...head }: SessionOptions,
  ) {
    this.id = String(id ?? crypto.randomUUID());
    this.scope = { space: head.space, user: head.user };
    this.head = { ...head, session: this.id };
  }

  /** The context for a task, or '' if there is none. `unseen` leaves out what this object has given before. */
  async recall(
    task: string,
    { unseen, ...options }: RecallOptions & { readonly unseen?: boolean } = {},
  ): Promise<string> {
    if (typeof task !== 'string' || !task.trim()) return '';
    const exclude = unseen ? [...this.seen, ...(options.exclude ?? [])] : options.exclude;
    const body = { ...options, exclude, task: clip(task, LONGEST_QUERY), session: this.id };
    const { id, context = '', items = [] } = (await this.ask<Injection>('/v1/inject', body)) ?? {};
    if (items.length > 0) this.lastInjection = id;
    this.seen = [...new Set([...this.seen, ...items.map((item) => item.id)])].slice(-MOST_EXCLUDED);
    return context;
  }

  /** Warnings for a call that is about to be made. */
  check(tool: string, input: unknown, options: CheckOptions = {}): Promise<readonly Warning[]> {
    return this.warnings({ tool, input }, options);
  }

  /** Known fixes for a call that failed. `error` is its text, or what it threw. */
  fixes(tool: string, input: unknown, error: unknown, options: CheckOptions = {}): Promise<readonly Warning[]> {
    const text = typeof error === 'string' || error instanceof Error ? messageOf(error) : toJson(error ?? '');
    return this.warnings({ tool, input, error: clip(text, LONGEST_QUERY) || true }, options);
  }

  /** Queues events for sending, and returns at once. Each gets an id and a time, unless it has them. */
  record(...events: readonly LogEvent[]): void {
    const { outbox, notices, nextTime } = this.services;
    for (const event of events) {
      try {
        // A log each, as the server refuses a whole log for one bad event.
        const stamped = { id: crypto.randomUUID(), at: nextTime(), ...withoutUndefined(event) };
        outbox.add(partsOf({ ...this.head, events: [stamped] }));
        this.earlier.note(event);
      } catch (error) {
        notices.warn('An event could not be recorded.', error);
      }
    }
  }

  /** Records how the task ended. Any process can do so at any later time, given the same space, user and id. */
  outcome(success: boolean, details: Pick<OutcomeEvent, 'text' | 'expected'> = {}): void {
    this.record({ type: 'outcome', success, ...details });
  }

  /** Rates an injection, a check or a note: by default the last recall that gave something. False if it was not taken. */
  async feedback(helpful: boolean, about: Omit<Feedback, 'helpful' | keyof Scope> = {}): Promise<boolean> {
    const isNamed = about.injection ?? about.check ?? about.note;
    if (!isNamed && !this.lastInjection) return false;
    const body = { ...about, ...(!isNamed && { injection: this.lastInjection }), helpful };
    return (await this.ask('/v1/feedback', body, 'Feedback was not taken.')) !== undefined;
  }

  private async warnings(call: object, { after = this.earlier.list() }: CheckOptions): Promise<readonly Warning[]> {
    return (await this.ask<Check>('/v1/check', { ...call, after, session: this.id }))?.warnings ?? [];
  }

  private ask<Result>(path: string, body: object, consequence?: string): Promise<Result | undefined> {
    return this.services.breaker.ask(
      () => ({ method: 'POST', path, json: toJson({ ...body, ...this.scope }) }),
      consequence,
    );
  }
}
