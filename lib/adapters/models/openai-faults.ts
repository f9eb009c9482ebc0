import { APIConnectionError, APIError } from 'openai';
import { PortFault } from '../../memory/errors.js';

export const OVERFLOW =
  /context[ _](length|size|window)|maximum (model|input) length|(prompt|input|request).{0,24} too (long|large)/i;
/** llama.cpp answers 500 when it cannot parse what its own model wrote. */
export const UNPARSED_OUTPUT = /failed to parse (input|tool call)|does not match the expected/i;

export interface Called {
  /** Such as `openai:qwen3`. */
  readonly name: string;
  readonly url: string;
  /** The variable that names it. Its URL and key are in this one's `_URL` and `_KEY`. */
  readonly setting: 'SOMNI_MODEL' | 'SOMNI_EMBEDDER';
}

/** What a server said against a request. It can quote the request or the key, so it is matched and never shown. */
export function complaintIn(error: unknown): string {
  if (!(error instanceof APIError) || ![400, 413, 422, 429, 500, 501].includes(error.status)) return '';
  return [error.code, error.type, error.param, error.message].filter(Boolean).join(' ');
}

export function isOverflow(error: unknown): boolean {
  return (error instanceof APIError && error.status === 413) || OVERFLOW.test(complaintIn(error));
}

export function openAiFault(error: unknown, { name, url, setting }: Called): PortFault {
  const fault = (what: string, retryable: boolean): PortFault =>
    new PortFault(`${name} at ${new URL(url).origin}${new URL(url).pathname} ${what}`, retryable);
  if (error instanceof APIConnectionError || !(error instanceof APIError)) {
    if (error instanceof SyntaxError) return fault(`did not answer in JSON. Check ${setting}_URL.`, true);
    const code = networkCodeOf(error);
    return fault(`could not be reached (${code}). Start the server, or correct ${setting}_URL.`, true);
  }
  const status: number = error.status;
  const http = `(HTTP ${status})`;
  if (error.code === 'insufficient_quota' || status === 402) {
    return fault(`has no quota left ${http}. Add credit, or raise the account's spending limit.`, false);
  }
  if (status === 401) return fault(`refused the key ${http}. Set ${setting}_KEY to a key for that server.`, false);
  if (status === 403) {
    return fault(`denied access ${http}. Give the key access to this model, or change ${setting}_KEY.`, false);
  }
  if (status === 404 || status === 405 || /model.{0,80}not.found|invalid model/i.test(complaintIn(error))) {
    const cure = `Check the name in ${setting}, that the server has that model, and that ${setting}_URL ends in /v1.`;
    return fault(`was not found ${http}. ${cure}`, false);
  }
  if (status === 429) return fault(`is over its rate limit ${http}. Wait, or have the limit raised.`, true);
  if (status === 501) return fault(`does not offer this call ${http}. See how the server was started.`, false);
  if (status >= 500 || status === 408 || status === 409) {
    return fault(`failed, or is still loading ${http}. If this lasts, read the server's log.`, true);
  }
  return fault(`refused the request ${http}. Check that ${setting} names a model of the right sort.`, false);
}

function networkCodeOf(error: unknown): string {
  for (let cause = error; cause instanceof Error; cause = cause.cause) {
    if ('code' in cause && typeof cause.code === 'string') return cause.code;
  }
  return 'no connection';
}
