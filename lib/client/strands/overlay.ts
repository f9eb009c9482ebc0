import { type InvokeModelContext, Message, TextBlock, ToolResultBlock } from '@strands-agents/sdk';
import type { Recalled } from '../agents/advisor.js';
import { isUserTurn, resultsOf, textOf } from './blocks.js';

/** Somni's text, laid over the messages of one request to the model. The agent's own messages never hold it. */
export class Overlay {
  /** By call id. */
  readonly remarks = new Map<string, string>();
  memory: Recalled = { task: '', context: '' };

  /** Each text keeps its place from cycle to cycle, so that the provider's prompt cache holds. */
  applyTo(request: InvokeModelContext): InvokeModelContext {
    const messages = this.withRemarks(request.messages);
    const { task, context } = this.memory;
    // Once the window has slid past the task, the earliest message that is left takes its place.
    const target =
      messages.findLast((message) => isUserTurn(message) && textOf(message).includes(task)) ??
      messages.find(({ role }) => role === 'user');
    if (!context || !target) return { ...request, messages };
    const extended = new Message({ ...target, content: [...target.content, new TextBlock(`\n\n${context}`)] });
    // The next invocation's request will not hold this block, so a cache point goes before it.
    const dynamicTrailingBlocks = (request.dynamicTrailingBlocks ?? 0) + Number(target === messages.at(-1));
    return { ...request, messages: messages.with(messages.indexOf(target), extended), dynamicTrailingBlocks };
  }

  private withRemarks(messages: readonly Message[]): Message[] {
    // Some providers give a later call the id of an earlier one.
    const latest = new Map(messages.flatMap(resultsOf).map((result) => [result.toolUseId, result]));
    return messages.map((message) => {
      const content = message.content.map((block) => {
        if (block.type !== 'toolResultBlock' || latest.get(block.toolUseId) !== block) return block;
        const remark = this.remarks.get(block.toolUseId);
        return remark
          ? new ToolResultBlock({ ...block, content: [...block.content, new TextBlock(`\n\n${remark}`)] })
          : block;
      });
      return new Message({ ...message, content });
    });
  }
}
