import { jsonText } from '../agents/results.js';
import type { CallOptions, Message, Part, ResultPart, ToolOutput } from './sdk.js';

export function partsOf({ content }: Message): readonly Part[] {
  return typeof content === 'string' ? [{ type: 'text', text: content }] : content;
}

/** A copy, which stays as it is when the call's own messages are changed in place. */
export function promptOf({ prompt, messages }: CallOptions): Message[] {
  const given = prompt ?? messages ?? [];
  if (typeof given === 'string') return [{ role: 'user', content: given }];
  return given.map((message) => ({ ...message, content: partsOf(message).map((part) => ({ ...part })) }));
}

export function resultsOf(message: Message): ResultPart[] {
  return partsOf(message).filter((part) => part.type === 'tool-result');
}

export function textOf(parts: readonly Part[]): string {
  return parts.flatMap((part) => (part.type === 'text' ? [part.text] : [])).join('\n');
}

export function outputText(output: ToolOutput): string {
  if (output.type === 'execution-denied') return output.reason ?? '';
  if (output.type === 'content') return textOf(output.value);
  return jsonText(output.value);
}

/** Where the messages begin that the model has not answered yet. */
export function unansweredFrom(messages: readonly Message[]): number {
  return messages.findLastIndex(({ role }) => role === 'assistant') + 1;
}
