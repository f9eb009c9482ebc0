import type { Session } from '../index.js';

export interface MemoryOptions {
  /**
   * What a warning that only advises does. With `attach`, the default, the call runs and the advice comes with its
   * result. With `stop-once` the call is stopped, and an identical retry runs.
   */
  readonly advice?: 'attach' | 'stop-once';
  /** The most memory that is injected for a task. Default: the server's, 4,096. */
  readonly budgetBytes?: number;
  /** Another agent writes this one's prompts. They are logged as `system`, so they teach no preference. Default: false. */
  readonly subagent?: boolean;
}

/** One session, or a function that picks the session of each run. */
export type SessionSource<Context> = Session | ((context: Context) => Session);

export function checkSetup(source: unknown, { advice = 'attach' }: MemoryOptions): void {
  if (typeof source !== 'function') asSession(source);
  if (advice !== 'attach' && advice !== 'stop-once') {
    throw new TypeError(`advice must be 'attach' or 'stop-once', not '${advice}'.`);
  }
}

export function sessionOf<Context>(source: SessionSource<Context>, context: Context): Session {
  return typeof source === 'function' ? asSession(source(context)) : source;
}

function asSession(value: unknown): Session {
  if (typeof (value as Partial<Session> | undefined)?.record === 'function') return value as Session;
  throw new TypeError('Expected a session, from somni.session(), or a function that returns one at once.');
}
