import type { IncomingHttpHeaders } from 'node:http';
import { text } from 'node:stream/consumers';
import { messageOf } from '../../lib/memory/errors.js';
import type { EmbedText } from './bedrock-titan.js';
import { type HttpAnswer, listen, type Request, send } from './listen.js';
import type { Answerer } from './model-script.js';
import { chatAnswer, chatCallOf, openAiError } from './openai-chat.js';
import { answerEmbeddings } from './openai-embeddings.js';
import type { Service } from './service.js';

export interface OpenAiRequest {
  readonly path: string;
  readonly headers: IncomingHttpHeaders;
  readonly body: Record<string, unknown>;
}

export interface OpenAiOptions {
  readonly chat?: Answerer;
  readonly embed?: EmbedText;
  /** Answers in the stand-in's place, to play a server that has habits of its own. */
  readonly intercept?: (request: OpenAiRequest) => HttpAnswer | undefined | Promise<HttpAnswer | undefined>;
}

export interface OpenAi extends Service {
  readonly requests: readonly OpenAiRequest[];
}

/** OpenAI's API on loopback. Its `url` ends in /v1. */
export async function startOpenAi({ chat, embed, intercept }: OpenAiOptions): Promise<OpenAi> {
  const requests: OpenAiRequest[] = [];

  async function answer(incoming: Request): Promise<HttpAnswer> {
    const body = await text(incoming);
    const request = { path: incoming.url ?? '', headers: incoming.headers, body: JSON.parse(body) };
    requests.push(request);
    const intercepted = await intercept?.(request);
    if (intercepted) return intercepted;
    if (request.path === '/v1/embeddings' && embed) return answerEmbeddings(request.body, embed);
    if (request.path !== '/v1/chat/completions' || !chat) return openAiError(404, 'Unknown URL.', 'unknown_url');
    const call = chatCallOf(body);
    const scripted = await chat(call);
    return 'hang' in scripted ? new Promise(() => undefined) : chatAnswer(call, scripted);
  }

  const service = await listen((request, response) => {
    answer(request)
      .catch((error: unknown) => openAiError(400, messageOf(error)))
      .then((answered) => send(response, answered));
  });
  return { ...service, url: `${service.url}/v1`, requests };
}
