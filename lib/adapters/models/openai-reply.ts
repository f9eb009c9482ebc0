import { z } from 'zod';
import type { ModelReply } from '../../memory/ports/model.js';
import { jsonAnswerIn } from './json-answer.js';

const tokens = z.number().nonnegative();
const textOfParts = z
  .array(z.object({ text: z.string().default('') }))
  .transform((parts) => parts.map(({ text }) => text).join(''));
const choiceSchema = z.object({
  finish_reason: z.string().nullish(),
  message: z.object({
    content: z.union([z.string(), textOfParts]).nullish(),
    refusal: z.string().nullish(),
    tool_calls: z.array(z.object({ function: z.object({ arguments: z.unknown() }).optional() })).nullish(),
  }),
});
const completionSchema = z.object({
  choices: z.tuple([choiceSchema], z.unknown()),
  usage: z.object({ prompt_tokens: tokens, completion_tokens: tokens }).optional().catch(undefined),
});

/** Undefined when the body is no chat completion at all. */
export function replyIn(body: unknown, answerName: string): ModelReply | undefined {
  const { data } = completionSchema.safeParse(body);
  if (!data) return undefined;
  const { choices, usage } = data;
  const counted = usage && usage.prompt_tokens > 0;
  return {
    ...answerIn(choices[0], answerName),
    ...(counted && { usage: { inputTokens: usage.prompt_tokens, outputTokens: usage.completion_tokens } }),
  };
}

function answerIn({ finish_reason, message }: z.infer<typeof choiceSchema>, answerName: string): ModelReply {
  if (finish_reason === 'length') return { flaw: 'cut-off' };
  if (finish_reason === 'content_filter' || message.refusal) return { flaw: 'refused' };
  const call = message.tool_calls?.[0]?.function?.arguments;
  if (!call) return jsonAnswerIn(message.content ?? '', answerName);
  return jsonAnswerIn(typeof call === 'string' ? call : JSON.stringify(call), answerName);
}
