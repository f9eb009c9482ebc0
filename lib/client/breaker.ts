import { type ApiRequest, type Connection, pauseAfter } from './connection.js';
import { SomniError } from './error.js';
import type { Notices } from './notices.js';

/** One slow answer, such as a cold start's, should not cost the calls after it. */
const TIMEOUTS_BORNE = 1;
/** So that the first rest is of a few seconds. */
const HEAD_START = 4;

/** Asks for an agent that is waiting: once, briefly, and not at all for a while after Somni has been slow. */
export class Breaker {
  private timeouts = 0;
  private restingUntil = 0;

  constructor(
    private readonly connection: Connection,
    private readonly notices: Notices,
  ) {}

  /** Gives nothing in place of any failure. */
  async ask<Result>(request: () => ApiRequest, consequence = 'Going on without memory.'): Promise<Result | undefined> {
    if (Date.now() < this.restingUntil) return undefined;
    try {
      const result = await this.connection.attempt<Result>(request(), this.connection.settings.timeoutMs);
      this.timeouts = 0;
      return result;
    } catch (error) {
      const isSlow = error instanceof SomniError && error.code === 'timeout';
      if (isSlow && ++this.timeouts > TIMEOUTS_BORNE)
        this.restingUntil = Date.now() + pauseAfter(this.timeouts + HEAD_START, error);
      this.notices.warn(consequence, error);
      return undefined;
    }
  }
}
