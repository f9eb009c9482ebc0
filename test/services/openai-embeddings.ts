import { z } from 'zod';
import type { EmbedText } from './bedrock-titan.js';
import type { HttpAnswer } from './listen.js';
import { openAiError } from './openai-chat.js';

const MAX_TOKENS = 8192;
const requestSchema = z.strictObject({
  model: z.string().min(1),
  input: z.string().min(1),
  dimensions: z.int().positive().optional(),
  encoding_format: z.literal('float'),
});

/** Throws where OpenAI would answer 400. A byte counts as a token, which errs high. */
export async function answerEmbeddings(body: unknown, embed: EmbedText): Promise<HttpAnswer> {
  const { model, input, dimensions } = requestSchema.parse(body);
  if (!input.isWellFormed()) throw new Error('The input is not UTF-8.');
  if (Buffer.byteLength(input) > MAX_TOKENS) {
    return openAiError(400, `This model's maximum context length is ${MAX_TOKENS} tokens.`);
  }
  const embedding = Array.from(await embed(input)).slice(0, dimensions);
  return { status: 200, body: { object: 'list', model, data: [{ object: 'embedding', index: 0, embedding }] } };
}
