import { SomniApi } from './api.js';
import { Breaker } from './breaker.js';
import { Notices } from './notices.js';
import type { SomniOptions } from './options.js';
import { Outbox } from './outbox.js';
import { Session, type SessionOptions, type SessionServices } from './session.js';
import type { Dream, DreamRequest, Erasure, ErasureRequest } from './types/jobs.js';

const FLUSH_MS = 10_000;

/** A client of a Somni server. Keep one for the life of the process, and take a `session` for each conversation. */
export class Somni extends SomniApi {
  private readonly services: SessionServices;

  constructor(options: SomniOptions = {}) {
    super(options);
    const { connection } = this;
    const notices = new Notices(connection.settings.logger);
    let lastTime = 0;
    const nextTime = (): number => {
      lastTime = Math.max(Date.now(), lastTime + 1);
      return lastTime;
    };
    this.services = {
      notices,
      nextTime,
      breaker: new Breaker(connection, notices),
      outbox: new Outbox(connection, notices),
    };
  }

  /** It makes no request. Name an earlier session to go on with it, or to give its outcome. */
  session(options?: SessionOptions): Session;
  session(id: string | undefined, options?: SessionOptions): Session;
  session(first?: string | SessionOptions, more: SessionOptions = {}): Session {
    // A missing header or row gives `null`, and without `more` the session would lose its user.
    const options = typeof first === 'object' && first !== null ? first : { ...more, id: first ?? more.id };
    return new Session(this.services, this.scoped(options));
  }

  /** Waits for what sessions have recorded. False if any of it was refused or dropped, or is still unsent. */
  flush(timeoutMs = FLUSH_MS): Promise<boolean> {
    return this.services.outbox.flush(timeoutMs);
  }

  /** Flushes, and gives up what is left. */
  close(timeoutMs = FLUSH_MS): Promise<boolean> {
    return this.services.outbox.close(timeoutMs);
  }

  /** It first sends what sessions have recorded. A dream that failed is returned, not thrown. */
  override async dream(request?: DreamRequest): Promise<Dream> {
    await this.services.outbox.drain(FLUSH_MS);
    return super.dream(request);
  }

  /** It first sends what sessions have recorded, which would otherwise arrive after the erasure and be kept. */
  override async erase(request: ErasureRequest): Promise<Erasure> {
    await this.services.outbox.drain(FLUSH_MS);
    return super.erase(request);
  }
}
