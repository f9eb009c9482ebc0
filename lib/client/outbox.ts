import { type Connection, pauseAfter } from './connection.js';
import type { Part } from './cuts.js';
import { SomniError } from './error.js';
import type { Notices } from './notices.js';
import { batchLength, requestFor } from './parts.js';
import type { Receipt, Skipped } from './types/logs.js';

/** Lets the events of one step share a request. */
const GATHER_MS = 20;
/** For this long after trouble begins, retries keep the process alive. Later ones run only if it lives anyway. */
const HOLD_MS = 3000;
/** A first attempt holds the process, so it gets less time than a retry. */
const FIRST_ATTEMPT_MS = 5000;
/** Every so many failures a part is tried alone, in case the server fails on that one. */
const ALONE_EVERY = 4;

/** Sends logs in the background, and keeps them while Somni is away. Every event has an id, so a repeat is safe. */
export class Outbox {
  private queue: Part[] = [];
  private bytes = 0;
  private sending: Part[] = [];
  private timer: ReturnType<typeof setTimeout> | undefined;
  private trouble: { since: number; failures: number; retryAt: number } | undefined;
  private hasLost = false;
  private readonly waiting = new Set<() => void>();

  constructor(
    private readonly connection: Connection,
    private readonly notices: Notices,
  ) {}

  add(parts: readonly Part[]): void {
    for (const part of parts) {
      this.queue.push(part);
      this.bytes += part.bytes;
    }
    while (this.bytes > this.connection.settings.maxQueuedBytes && this.queue.length > 0) {
      this.bytes -= this.queue.shift()?.bytes ?? 0;
      this.lose('The oldest unsent events are dropped.', 'The queue is full.');
    }
    if (this.timer === undefined) this.schedule(GATHER_MS);
  }

  /** Waits until the queue is empty, or the time is up. */
  async drain(timeoutMs: number): Promise<void> {
    if (this.unsent() === 0) return;
    await new Promise<void>((resolve) => {
      const end = (): void => {
        clearTimeout(deadline);
        this.waiting.delete(end);
        resolve();
      };
      const deadline = setTimeout(end, timeoutMs);
      this.waiting.add(end);
      this.schedule(Math.max(0, (this.trouble?.retryAt ?? 0) - Date.now()));
    });
  }

  /** Whether all that was added since the last flush has reached Somni. */
  async flush(timeoutMs: number): Promise<boolean> {
    await this.drain(timeoutMs);
    const isWhole = !this.hasLost && this.unsent() === 0;
    this.hasLost = false;
    return isWhole;
  }

  /** Flushes, and gives up what is left. */
  async close(timeoutMs: number): Promise<boolean> {
    const isWhole = await this.flush(timeoutMs);
    if (this.unsent() > 0)
      this.notices.warn('Unsent events are given up.', `Somni did not take ${this.unsent()} in time.`);
    clearTimeout(this.timer);
    [this.queue, this.sending, this.bytes, this.timer, this.trouble] = [[], [], 0, undefined, undefined];
    return isWhole;
  }

  private unsent(): number {
    return [...this.sending, ...this.queue].reduce((sum, part) => sum + part.events, 0);
  }

  private schedule(delayMs: number): void {
    if (this.sending.length > 0 || this.queue.length === 0) return;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.sendNext(), delayMs);
    if (this.trouble && Date.now() + delayMs > this.trouble.since + HOLD_MS) this.timer.unref?.();
  }

  private async sendNext(): Promise<void> {
    this.timer = undefined;
    const { since = Date.now(), failures = 0 } = this.trouble ?? {};
    const isAlone = failures > 0 && failures % ALONE_EVERY === 0;
    const batch = this.queue.splice(0, isAlone ? 1 : batchLength(this.queue));
    this.sending = batch;
    const fault = batch.length > 0 ? await this.deliver(batch) : undefined;
    const wasClosed = this.sending !== batch;
    if (wasClosed) return;
    this.sending = [];
    if (fault) {
      this.queue = isAlone && fault.status === 500 ? [...this.queue, ...batch] : [...batch, ...this.queue];
      this.trouble = { since, failures: failures + 1, retryAt: Date.now() + (fault.retryAfterMs ?? 0) };
      // Whoever waits for the logs should not wait for a long pause too.
      return this.schedule(pauseAfter(this.waiting.size > 0 ? 2 : failures + 1, fault));
    }
    this.trouble = undefined;
    this.bytes -= batch.reduce((sum, part) => sum + part.bytes, 0);
    this.schedule(0);
    if (this.queue.length === 0) for (const end of this.waiting) end();
  }

  /** Gives the error if the batch must be sent again. */
  private async deliver(batch: readonly Part[]): Promise<SomniError | undefined> {
    const { requestTimeoutMs } = this.connection.settings;
    const timeoutMs = this.trouble ? requestTimeoutMs : Math.min(FIRST_ATTEMPT_MS, requestTimeoutMs);
    try {
      this.report((await this.connection.attempt<Receipt>(requestFor(batch), timeoutMs)).skipped);
    } catch (error) {
      // A key can be mended, and a proxy's own answer says nothing about the logs.
      if (
        error instanceof SomniError &&
        (error.retryable || error.status === 401 || (error.code === 'bad_answer' && error.status !== 413))
      ) {
        this.notices.warn('Logs are kept in memory, to be sent later.', error);
        return error;
      }
      if (error instanceof SomniError && error.skipped) this.report(error.skipped);
      else this.lose('Logs were refused.', error);
    }
    return undefined;
  }

  private report(skipped: readonly Skipped[]): void {
    for (const { code, reason } of skipped) if (code !== 'discard') this.lose('An event was refused.', reason);
  }

  private lose(consequence: string, cause: unknown): void {
    this.hasLost = true;
    this.notices.warn(consequence, cause);
  }
}
