import OpenAI from 'openai';
import { Agent, fetch, type RequestInit, Response } from 'undici';
import { isRecord } from '../../memory/json.js';
import { SECOND } from '../../memory/ports/clock.js';
import { OVERFLOW, UNPARSED_OUTPUT } from './openai-faults.js';
import { isOpenAi, type OpenAiServer } from './openai-server.js';

/** The SDK would sleep for as long as a server asks, and keep the process alive meanwhile. */
const LONGEST_RETRY_AFTER_MS = 60 * SECOND;
/** Node's own fetch gives up on an answer after five minutes, whatever timeout it is given. */
const patient = new Agent({ headersTimeout: 0, bodyTimeout: 0 });

export function openAiClient(server: OpenAiServer, limits: { timeoutMs: number; attempts: number }): OpenAI {
  return new OpenAI({
    baseURL: server.url,
    // The SDK insists on a key, and would take OPENAI_API_KEY. What is sent is decided in `headersFor`.
    apiKey: 'unused',
    timeout: limits.timeoutMs,
    maxRetries: limits.attempts - 1,
    // Its debug log holds prompts.
    logLevel: 'off',
    fetch: async (url, init) => {
      const headers = headersFor(server, new Headers(init?.headers));
      const response = await fetch(String(url), { ...(init as RequestInit), headers, dispatcher: patient });
      return (response.ok ? response : await standardRefusal(response)) as globalThis.Response;
    },
  });
}

/** The SDK adds headers from the OPENAI_ variables, which are for OpenAI alone. */
function headersFor(server: OpenAiServer, fromSdk: Headers): Record<string, string> {
  const isForAnyServer = (name: string): boolean => ['accept', 'content-type', 'user-agent'].includes(name);
  const kept = [...fromSdk].filter(([name]) => isOpenAi(server.url) || isForAnyServer(name));
  return { ...Object.fromEntries(kept), ...(server.key && { authorization: `Bearer ${server.key}` }) };
}

/** Puts any server's error where the SDK looks for it, and tells the SDK when a retry is pointless. */
async function standardRefusal(response: Response): Promise<Response> {
  const error = errorIn(await response.text());
  const headers: Record<string, string> = { 'content-type': 'application/json' };
  for (const name of ['retry-after', 'retry-after-ms', 'x-should-retry']) {
    const value = response.headers.get(name);
    if (value) headers[name] = value;
  }
  const isLasting =
    error.code === 'insufficient_quota' || [OVERFLOW, UNPARSED_OUTPUT].some((sign) => sign.test(String(error.message)));
  if (isLasting || retryAfterMs(headers) > LONGEST_RETRY_AFTER_MS) {
    headers['x-should-retry'] = 'false';
  }
  return new Response(JSON.stringify({ error }), { status: response.status, headers });
}

function errorIn(text: string): Record<string, unknown> {
  try {
    const body: unknown = JSON.parse(text);
    return isRecord(body) && isRecord(body.error) ? body.error : { message: text };
  } catch {
    return { message: text };
  }
}

function retryAfterMs({ 'retry-after-ms': milliseconds, 'retry-after': after = '0' }: Record<string, string>): number {
  return Number(milliseconds) || Number(after) * SECOND || (/GMT/.test(after) ? Date.parse(after) - Date.now() : 0);
}
