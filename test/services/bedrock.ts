import { randomUUID } from 'node:crypto';
import { text } from 'node:stream/consumers';
import { messageOf } from '../../lib/memory/errors.js';
import { bedrockError, converseAnswer, converseCallOf } from './bedrock-converse.js';
import {
  answerAsTitan,
  BedrockRefusal,
  type EmbedText,
  invalid,
  loadLocalModel,
  TITAN_MODEL,
} from './bedrock-titan.js';
import { type HttpAnswer, listen, type Request, send } from './listen.js';
import type { Answerer, ModelCall } from './model-script.js';
import type { Service } from './service.js';

export type BedrockFault = 'throttle' | 'deny' | 'hang';

export interface BedrockCall {
  readonly modelId: string;
  /** Of the credentials that signed it. The signature itself is not checked. */
  readonly accessKeyId: string;
}

export interface BedrockOptions {
  /** Further ids or ARNs that stand for Titan, such as a profile's. Its own id and ARN always do. */
  readonly models?: readonly string[];
  /** Default: the local ONNX model, which must then load; with `converse`, none. */
  readonly embed?: EmbedText;
  /** Answers Converse, for any model. Default: Converse knows no model. */
  readonly converse?: Answerer;
  /** Stands for IAM. Default: every signed call is allowed. */
  readonly allows?: (call: BedrockCall) => boolean;
}

export interface Bedrock extends Service {
  /** Every signed call so far, also those that were refused. */
  readonly calls: readonly BedrockCall[];
  /** Fails the next `times` calls, or else all until `recover`. Each retry by the SDK is a call. */
  fail(fault: BedrockFault, times?: number): void;
  recover(): void;
}

/** Bedrock Runtime's InvokeModel for Titan Text Embeddings V2, and its Converse, on loopback. */
export async function startBedrock(options: BedrockOptions = {}): Promise<Bedrock> {
  const { models = [], allows = () => true, converse } = options;
  const embed = options.embed ?? (converse ? undefined : await loadLocalModel());
  const calls: BedrockCall[] = [];
  let failing: { fault: BedrockFault; times: number } | undefined;

  async function invoke(request: Request): Promise<HttpAnswer> {
    const body = await text(request);
    const call = callOf(request);
    calls.push(call);
    const fault = failing && failing.times-- > 0 ? failing.fault : undefined;
    if (fault === 'hang') return new Promise(() => undefined);
    if (fault === 'throttle') throw new BedrockRefusal(429, 'ThrottlingException', 'Too many requests.');
    if (fault === 'deny' || !allows(call)) {
      const message = `User is not authorized to perform: bedrock:InvokeModel on resource: ${call.modelId}`;
      throw new BedrockRefusal(403, 'AccessDeniedException', message);
    }
    if (request.url?.endsWith('/converse')) return answerConverse(call.modelId, body, converse);
    const name = call.modelId.replace(/^arn:[\w-]+:bedrock:[\w-]+::foundation-model\//, '');
    if (!embed || (name !== TITAN_MODEL && !models.includes(name)))
      throw invalid('The provided model identifier is invalid.');
    if (request.headers['content-type'] !== 'application/json') throw invalid('The provided Content Type is invalid.');
    return { status: 200, body: await answerAsTitan(body, embed) };
  }

  const service = await listen((request, response) => {
    invoke(request)
      .catch((error: Error) =>
        error instanceof BedrockRefusal ? bedrockError(error.status, error.message, error.name) : bedrockError(500),
      )
      .then((answer) =>
        send(response, { ...answer, headers: { 'x-amzn-requestid': randomUUID(), ...answer.headers } }),
      );
  });
  return {
    ...service,
    calls,
    fail(fault, times = Number.POSITIVE_INFINITY) {
      failing = { fault, times };
    },
    recover() {
      failing = undefined;
    },
  };
}

function callOf({ method, url = '', headers }: Request): BedrockCall {
  const [, model] = /^\/model\/([^/]+)\/(?:invoke|converse)$/.exec(url) ?? [];
  if (method !== 'POST' || !model) throw new BedrockRefusal(404, 'UnknownOperationException', 'Unknown operation.');
  const [, accessKeyId] = /Credential=([^/]+)\/\d{8}\/[\w-]+\/bedrock\//.exec(headers.authorization ?? '') ?? [];
  if (!accessKeyId) throw new BedrockRefusal(403, 'AccessDeniedException', 'The request is not signed for bedrock.');
  return { modelId: decodeURIComponent(model), accessKeyId };
}

async function answerConverse(modelId: string, body: string, converse: Answerer | undefined): Promise<HttpAnswer> {
  if (!converse) throw invalid('The provided model identifier is invalid.');
  let call: ModelCall;
  try {
    call = converseCallOf(modelId, body);
  } catch (error) {
    throw invalid(messageOf(error));
  }
  const scripted = await converse(call);
  return 'hang' in scripted ? new Promise(() => undefined) : converseAnswer(call, scripted);
}
