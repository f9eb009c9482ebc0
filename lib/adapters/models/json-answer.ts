import { isRecord, type Json } from '../../memory/json.js';

export type JsonAnswer = { readonly value: Json } | { readonly flaw: 'malformed' };

/** Some chat templates open the block themselves, so that only its end is in the answer. */
const THINKING = /^[\s\S]*?<\/think(?:ing)?>/;
const UNFINISHED_THINKING = /^\s*<think(?:ing)?>/;
const CODE_FENCE = /```(?:json)?\s*(\{[\s\S]*?\})\s*```/i;

/** The JSON object in what a model wrote: alone, after its thinking, in a code fence, or amid prose. */
export function jsonAnswerIn(text: string, answerName: string): JsonAnswer {
  const answer = text.replace(THINKING, '');
  // A draft inside the thinking is not the answer.
  if (UNFINISHED_THINKING.test(answer)) return { flaw: 'malformed' };
  const value =
    objectOf(text) ??
    objectOf(answer.slice(answer.indexOf('{'), answer.lastIndexOf('}') + 1)) ??
    objectOf(CODE_FENCE.exec(answer)?.[1] ?? '');
  if (!value) return { flaw: 'malformed' };
  const isToolCallAsText = value.name === answerName && isRecord(value.arguments);
  return { value: (isToolCallAsText ? value.arguments : value) as Json };
}

function objectOf(text: string): Record<string, unknown> | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return isRecord(value) ? value : undefined;
  } catch {
    return undefined;
  }
}
