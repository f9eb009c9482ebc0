import { toJson } from '../json.js';

/** Begins the error of a stopped call, by which it is known again in a history. */
export const STOPPED = 'Somni stopped this call before it ran.';

/** Under an id that begins so, an event may come again with less detail: its first copy stands, and is no conflict. */
export const REREAD_ID = '~read-';

/** How a tool that does not throw commonly reports a failure. */
const REPORTED_FAILURE =
  /^\s*(?:error|fatal|traceback)\b|^\{\s*"(?:error"\s*:\s*(?!\s|null|false|"")|(?:ok|success)"\s*:\s*false)|"(?:isError"\s*:\s*true\s*\}$|exit_?code"\s*:\s*[1-9])/i;

export interface ResultFields {
  readonly text: string;
  readonly error?: boolean;
  readonly blocked?: boolean;
}

export interface Call {
  readonly id: string;
  readonly tool: string;
  readonly input: unknown;
}

export interface FinishedCall extends Call {
  readonly result: ResultFields;
}

/** A result as it is logged. `error` stays unset on a normal return, for the server to infer. */
export function resultFields(text: string, { failed = false, refused = false }): ResultFields {
  if (failed && text.includes(STOPPED)) return { text: STOPPED, blocked: true };
  if (refused) return { text, blocked: true };
  return failed ? { text, error: true } : { text };
}

/** A wrong yes costs one request, as a fix is offered only for an error that a note knows. */
export function looksFailed({ text, error }: ResultFields): boolean {
  return error ?? REPORTED_FAILURE.test(text);
}

export function jsonText(value: unknown): string {
  return typeof value === 'string' ? value : toJson(value);
}
