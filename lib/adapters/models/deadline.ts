import { PortFault } from '../../memory/errors.js';

export interface Deadline {
  /** Who is waited for, as the user set it. */
  readonly name: string;
  readonly timeoutMs: number;
  /** What the user can do about a timeout. */
  readonly cure: string;
  readonly signal?: AbortSignal;
}

/** Ends at the deadline or the abort, even while an SDK sleeps between retries and does not look at its signal. */
export async function withDeadline<Result>(
  { name, timeoutMs, cure, signal }: Deadline,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  signal?.throwIfAborted();
  const stopper = new AbortController();
  const stopped = new Promise<never>((_, reject) => {
    stopper.signal.addEventListener('abort', () => reject(stopper.signal.reason));
  });
  const abort = (): void => stopper.abort(signal?.reason);
  const timer = setTimeout(
    () => stopper.abort(new PortFault(`${name} gave no answer in ${timeoutMs / 1000} seconds. ${cure}`, true)),
    timeoutMs,
  );
  signal?.addEventListener('abort', abort);
  try {
    return await Promise.race([stopped, work(stopper.signal)]);
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', abort);
  }
}
