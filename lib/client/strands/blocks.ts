import type { Message, ToolResultBlock } from '@strands-agents/sdk';
import { type Call, type FinishedCall, jsonText, type ResultFields, resultFields } from '../agents/results.js';

export function textOf({ content }: Message): string {
  return content.flatMap((block) => (block.type === 'textBlock' ? [block.text] : [])).join('\n');
}

export function resultsOf({ content }: Message): ToolResultBlock[] {
  return content.filter((block) => block.type === 'toolResultBlock');
}

/** Tool results have the role `user` too. */
export function isUserTurn(message: Message): boolean {
  return message.role === 'user' && resultsOf(message).length === 0;
}

export function callOf({ toolUseId, name, input }: { toolUseId: string; name: string; input: unknown }): Call {
  return { id: toolUseId, tool: name, input };
}

export function outcomeOf({ content, status }: ToolResultBlock, refused = false): ResultFields {
  const texts = content.flatMap((block) => {
    if (block.type === 'textBlock') return [block.text];
    return block.type === 'jsonBlock' ? [jsonText(block.json)] : [];
  });
  const failed = status === 'error';
  return resultFields(texts.join('\n'), { failed, refused: failed && refused });
}

export function finishedCalls(messages: readonly Message[], refused: ReadonlySet<string>): FinishedCall[] {
  const calls = new Map<string, Call>();
  return messages
    .flatMap(({ content }) => content)
    .flatMap((block) => {
      if (block.type === 'toolUseBlock') calls.set(block.toolUseId, callOf(block));
      if (block.type !== 'toolResultBlock') return [];
      const call = calls.get(block.toolUseId);
      return call ? [{ ...call, result: outcomeOf(block, refused.has(call.id)) }] : [];
    });
}
