import { messageOf } from '../errors.js';
import type { Logger } from '../ports/logger.js';
import { waitFor, withPatience } from './patience.js';

/** For each step that waits on the embedder or the index. */
const PATIENCE_MS = 1500;

/** The steps of one retrieval. One that fails or hangs gives nothing, and degrades the answer. */
export class Attempts {
  degraded = false;

  constructor(private readonly logger: Logger) {}

  run<Result>(step: string, work: () => Promise<Result>): Promise<Result | undefined> {
    return this.orNothing(step, waitFor(PATIENCE_MS, work));
  }

  runAbortable<Result>(step: string, work: (signal: AbortSignal) => Promise<Result>): Promise<Result | undefined> {
    return this.orNothing(step, withPatience(PATIENCE_MS, work));
  }

  private orNothing<Result>(step: string, waiting: Promise<Result>): Promise<Result | undefined> {
    return waiting.catch((error: unknown) => {
      this.degraded = true;
      this.logger.warn('A step of retrieval failed, so the answer is degraded.', { step, cause: messageOf(error) });
      return undefined;
    });
  }
}
