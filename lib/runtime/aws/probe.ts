import { GaveUp, withPatience } from '../../memory/inject/patience.js';
import type { Probe } from './invocations.js';
import { causeOf } from './lambda.js';

/** Tries something for `somni doctor`, and says how it went in words that are safe to show. */
export async function probe(patienceMs: number, attempt: (signal: AbortSignal) => Promise<unknown>): Promise<Probe> {
  try {
    await withPatience(patienceMs, attempt);
    return { state: 'ok' };
  } catch (error) {
    return { state: 'failed', cause: error instanceof GaveUp ? error.message : causeOf(error) };
  }
}
