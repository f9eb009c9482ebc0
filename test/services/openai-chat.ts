import { z } from 'zod';
import { isRecord } from '../../lib/memory/json.js';
import type { HttpAnswer } from './listen.js';
import { type ModelCall, type SpokenAnswer, tokensOf } from './model-script.js';

const limit = z.int().positive().optional();
const requestSchema = z.strictObject({
  model: z.string().min(1),
  messages: z.array(z.strictObject({ role: z.enum(['system', 'user']), content: z.string() })).min(1),
  max_tokens: limit,
  max_completion_tokens: limit,
  temperature: z.number().min(0).max(2).optional(),
  response_format: z
    .strictObject({
      type: z.enum(['json_object', 'json_schema']),
      json_schema: z
        .strictObject({
          name: z.string().regex(/^[\w-]{1,64}$/),
          strict: z.boolean(),
          schema: z.looseObject({ type: z.literal('object') }),
        })
        .optional(),
    })
    .optional(),
});
const CODES: Record<number, string> = { 401: 'invalid_api_key', 404: 'model_not_found', 429: 'rate_limit_exceeded' };

/** Reads a request for a chat completion. Throws where OpenAI would answer 400. */
export function chatCallOf(body: string): ModelCall {
  const { messages, max_tokens, max_completion_tokens, response_format } = requestSchema.parse(JSON.parse(body));
  const said = (role: string): string =>
    messages.flatMap((message) => (message.role === role ? [message.content] : [])).join('\n');
  const { name = '', schema = {}, strict = false } = response_format?.json_schema ?? {};
  if (strict) checkStrict(schema);
  if (max_tokens && max_completion_tokens) throw new Error('Only one limit on tokens may be set.');
  if (response_format?.type === 'json_object' && !/json/i.test(said('system') + said('user'))) {
    throw new Error("'messages' must contain the word 'json' to use 'response_format' of type 'json_object'.");
  }
  const maxTokens = max_tokens ?? max_completion_tokens ?? Number.POSITIVE_INFINITY;
  return { name, instructions: said('system'), prompt: said('user'), schema, maxTokens };
}

function checkStrict(schema: unknown): void {
  if (!isRecord(schema)) return;
  const refuse = (why: string): never => {
    throw new Error(`Invalid schema for response_format: ${why}.`);
  };
  for (const keyword of ['oneOf', 'allOf', 'not', 'if']) if (keyword in schema) refuse(`'${keyword}' is not permitted`);
  const fields = isRecord(schema.properties) ? schema.properties : {};
  const required = Array.isArray(schema.required) ? schema.required : [];
  if (schema.type === 'object' && schema.additionalProperties !== false) refuse("'additionalProperties' must be false");
  if (Object.keys(fields).some((field) => !required.includes(field))) refuse("'required' must hold every field");
  [...Object.values(fields), schema.items, schema.anyOf].flat().forEach(checkStrict);
}

export function chatAnswer(call: ModelCall, answer: SpokenAnswer): HttpAnswer {
  if ('status' in answer) return openAiError(answer.status, answer.message, answer.code);
  if ('tooLong' in answer) return openAiError(400, 'Please reduce the length.', 'context_length_exceeded');
  const { input, output } = tokensOf(call, answer);
  const choice = (content: string | null, finish_reason = 'stop', refusal: string | null = null): HttpAnswer => ({
    status: 200,
    body: {
      object: 'chat.completion',
      choices: [{ index: 0, message: { role: 'assistant', content, refusal }, finish_reason }],
      usage: { prompt_tokens: input, completion_tokens: output, total_tokens: input + output },
    },
  });
  if ('refused' in answer) return choice(null, 'stop', 'I cannot help with that.');
  if ('cutOff' in answer) return choice(answer.cutOff, 'length');
  return choice('text' in answer ? answer.text : JSON.stringify(answer.value));
}

export function openAiError(status: number, message = 'The request failed.', code = CODES[status]): HttpAnswer {
  const type = status >= 500 ? 'server_error' : 'invalid_request_error';
  return { status, body: { error: { message, type, param: null, code } }, headers: { 'retry-after-ms': '1' } };
}
