import { isDefined } from '../../../collections.js';
import { isRecord } from '../../../json.js';
import type { Measures } from '../messages/index.js';
import { type Names, namesIn, namesWith } from '../names.js';
import { countIn, type Fields, fieldsIn, idIn, jsonIn, listIn, textIn } from '../values.js';
import { type Reply, replyIn, responseIn } from './reply.js';
import { requestIn } from './request.js';
import { timeOf } from './times.js';

const REQUESTS = ['request', 'request_body', 'requestBody', 'req', 'input', 'inputs', 'modelInput', 'params', 'kwargs'];
const REPLIES = [
  'response',
  'response_body',
  'responseBody',
  'res',
  'output',
  'outputs',
  'modelOutput',
  'result',
  'completion',
];
const PAIR_KEYS = ['custom_id', 'recordId', 'request_id', 'requestId'];

/** A request, its reply, or both, as found in one value. A whole conversation is a request. */
export interface Call {
  readonly request?: readonly unknown[];
  readonly reply?: Reply;
  /** The objects that may name the user and the session, or link to an earlier reply. */
  readonly holders: readonly Fields[];
  /** What a wrapper says of the call. */
  readonly measures: Measures;
  /** Shared by a request and a reply that are logged apart. */
  readonly pairKey?: string;
  readonly label?: string;
  /** The provider answered with an error. */
  readonly isFailed?: boolean;
}

/** The calls in a value: one, or those of an object or a list that holds several conversations. */
export function callsIn(value: unknown): Call[] {
  const call = callIn(value);
  if (call) return [call];
  return Object.entries(isRecord(value) || Array.isArray(value) ? value : {}).flatMap(([key, inner]) => {
    const isList = Array.isArray(inner) && !callIn(inner);
    const label = isRecord(value) && !isList ? key : undefined;
    const calls = (isList ? inner : [inner]).map(callIn).filter(isDefined);
    return calls.map((found) => ({ ...found, label, holders: [...found.holders, fieldsIn(value)] }));
  });
}

export function callIn(value: unknown): Call | undefined {
  if (typeof value !== 'object' || value === null) return undefined;
  const outer = fieldsIn(value);
  const own = responseIn(value);
  const answers = own ? [] : REPLIES.map((field) => bodyOf(outer[field])).filter(isDefined);
  const response = own ?? answers.map(responseIn).find(isDefined);
  const bodies = [value, ...REQUESTS.map((field) => outer[field]), outer.body, sentByFirstStep(response)].map(bodyOf);
  const body = bodies.find((candidate) => requestIn(candidate, response !== undefined));
  const request = requestIn(body, response !== undefined);
  const reply = response ?? (request ? answers.map(replyIn).find(isDefined) : responseIn(bodyOf(outer.body)));
  const pairKey = PAIR_KEYS.map((field) => idIn(outer[field])).find(isDefined);
  const isFailed = !reply && [outer, ...answers].some(isError);
  if (!request && !reply && !(isFailed && (outer.custom_id || outer.recordId))) return undefined;
  const holders = [fieldsIn(body), outer, reply?.body ?? {}, chatOf(fieldsIn(body))];
  return { request, reply, holders, pairKey, isFailed, measures: measuresOf(outer) };
}

export function namesOf({ request = [], holders }: Call): Names {
  return namesWith(request, namesIn(...holders));
}

/** Takes off what HTTP and the batch APIs put around a body. */
function bodyOf(written: unknown): unknown {
  const value = jsonIn(written) ?? undefined;
  const { body, type, message } = fieldsIn(value);
  if (type === 'succeeded') return message;
  return body && !requestIn(value) && typeof jsonIn(body) === 'object' ? jsonIn(body) : value;
}

/** A step of the Vercel AI SDK holds no prompt, but may hold what was sent to the provider. */
function sentByFirstStep(reply: Reply | undefined): unknown {
  return fieldsIn(listIn(reply?.body.steps)[0]).request;
}

/** The Vercel AI SDK's `useChat` posts its chat's id as `id`. */
function chatOf({ id, messages }: Fields): Fields {
  return listIn(messages).some((message) => fieldsIn(message).parts) ? { chatId: id } : {};
}

function isError(answer: unknown): boolean {
  const { error, type } = fieldsIn(answer);
  return Boolean(error) || ['errored', 'canceled', 'expired'].includes(textIn(type) ?? '');
}

function measuresOf(wrapper: Fields): Measures {
  const first = (...fields: string[]): number | undefined =>
    fields.map((field) => countIn(wrapper[field])).find(isDefined);
  return {
    at: timeOf(wrapper),
    durationMs: first('duration_ms', 'durationMs', 'latency_ms', 'latencyMs'),
    costUsd: first('cost_usd', 'costUsd', 'response_cost'),
  };
}
