import { headersFor } from '../../client/http.js';
import { unique } from '../../memory/collections.js';
import type { Check } from '../../memory/inject/check.js';
import type { AskedCall } from '../../runtime/check-folder.js';
import { causeOf } from '../errors.js';
import { earlierCalls } from './earlier-calls.js';
import { hungLately, noteHang } from './pause.js';
import type { Hook } from './payload.js';

const PATIENCE_MS = 2000;
/** Older and larger calls go by their tool's name alone. */
const WHOLE_CALLS = 100;
const WHOLE_CALL_CHARACTERS = 2000;

export async function checkOnServer({ target, payload }: Hook, call: AskedCall): Promise<Check['warnings']> {
  if (hungLately(target, 'check')) return [];
  const key = process.env.SOMNI_API_KEY?.trim();
  // fetch would quote a key that is no valid header, and a URL that holds a password.
  if (!key || !/^[!-~]+$/.test(key)) throw new Error('SOMNI_URL needs a valid SOMNI_API_KEY');
  if (target.url?.includes('@')) throw new Error('SOMNI_URL must hold no user name or password');
  const earlier = earlierCalls(payload);
  const whole = earlier?.filter((one) => JSON.stringify(one).length <= WHOLE_CALL_CHARACTERS).slice(-WHOLE_CALLS) ?? [];
  const named = unique(earlier?.filter((one) => !whole.includes(one)).map(({ tool }) => tool) ?? []);
  const body = JSON.stringify({ ...call, after: earlier && [...named, ...whole] });
  const signal = AbortSignal.timeout(PATIENCE_MS);
  try {
    const headers = headersFor(key, body);
    const response = await fetch(`${target.url}/v1/check`, { method: 'POST', headers, body, signal });
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    return ((await response.json()) as Check).warnings;
  } catch (error) {
    if (signal.aborted) noteHang(target, 'check');
    throw new Error(`the server did not check the call: ${causeOf((error as Error).cause ?? error)}`);
  }
}
