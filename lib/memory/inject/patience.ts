const TICK_MS = 50;

export class GaveUp extends Error {
  override readonly name = 'GaveUp';
}

/**
 * Waits for work until `ms` have passed or the signal is aborted.
 * Time is counted in ticks of the event loop, so a stall of this process is not held against the work.
 * @throws GaveUp
 */
export async function waitFor<Result>(ms: number, work: () => Promise<Result>, signal?: AbortSignal): Promise<Result> {
  let timer: NodeJS.Timeout | undefined;
  let stop = (): void => undefined;
  try {
    return await new Promise<Result>((resolve, reject) => {
      stop = () => reject(new GaveUp('The wait was called off.'));
      if (signal?.aborted) return stop();
      signal?.addEventListener('abort', stop);
      let waited = 0;
      timer = setInterval(() => {
        waited += TICK_MS;
        if (waited >= ms) reject(new GaveUp(`No answer in ${ms} ms.`));
      }, TICK_MS);
      work().then(resolve, reject);
    });
  } finally {
    clearInterval(timer);
    signal?.removeEventListener('abort', stop);
  }
}

/** As `waitFor`, and aborts the work that it gives up. Making its signal takes as long as a small search does. */
export async function withPatience<Result>(
  ms: number,
  work: (signal: AbortSignal) => Promise<Result>,
  signal?: AbortSignal,
): Promise<Result> {
  const controller = new AbortController();
  try {
    return await waitFor(ms, () => work(controller.signal), signal);
  } catch (error) {
    if (error instanceof GaveUp) controller.abort(error);
    throw error;
  }
}
