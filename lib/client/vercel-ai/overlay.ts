import type { Recalled } from '../agents/advisor.js';
import { outputText, partsOf, resultsOf, textOf } from './parts.js';
import type { CallOptions, Message, ResultPart, ToolOutput } from './sdk.js';

/** Somni's text, laid over the messages of one request to the model. The caller's own messages never hold it. */
export class Overlay {
  /** By call id. */
  readonly remarks = new Map<string, string>();
  memory: Recalled = { task: '', context: '' };
  /** What each message that was made here stands for. One that stands for nothing was inserted. */
  private readonly originals = new WeakMap<Message, Message[]>();

  /** Version 7 starts a step from the messages that the one before it sent. */
  removeFrom(messages: readonly Message[]): Message[] {
    return messages.flatMap((message) => this.originals.get(message) ?? [message]);
  }

  /** Each text keeps its place from step to step, so that the provider's prompt cache holds. */
  applyTo(messages: readonly Message[], tools: CallOptions['tools']): Message[] {
    // Some providers give a later call the id of an earlier one.
    const latest = new Map(messages.flatMap(resultsOf).map((result) => [result.toolCallId, result]));
    const remarkOn = (result: ResultPart): string | undefined =>
      latest.get(result.toolCallId) === result ? this.remarks.get(result.toolCallId) : undefined;
    return this.withContext(messages).flatMap((message) => this.withRemarks(message, remarkOn, tools));
  }

  private withContext(messages: readonly Message[]): readonly Message[] {
    const { task, context } = this.memory;
    if (!context) return messages;
    const asked = messages.filter(({ role }) => role === 'user');
    const target = asked.findLast((message) => textOf(partsOf(message)) === task) ?? asked.at(-1);
    if (!target) return [...messages, this.inserted(context)];
    const content = [...partsOf(target), { type: 'text', text: `\n\n${context}` } as const];
    return messages.with(messages.lastIndexOf(target), this.changed(target, content));
  }

  private withRemarks(
    message: Message,
    remarkOn: (result: ResultPart) => string | undefined,
    tools: CallOptions['tools'],
  ): Message[] {
    if (message.role !== 'tool' || !resultsOf(message).some(remarkOn)) return [message];
    const apart: string[] = [];
    const content = partsOf(message).map((part) => {
      if (part.type !== 'tool-result') return part;
      const remark = remarkOn(part);
      if (!remark) return part;
      // A provider parses the output of a tool that it defines, such as a shell, by a schema of its own.
      if (tools?.[part.toolName]?.type !== 'provider') return { ...part, output: extended(part.output, remark) };
      apart.push(remark);
      return part;
    });
    return [this.changed(message, content), ...(apart.length > 0 ? [this.inserted(apart.join('\n'))] : [])];
  }

  private changed(original: Message, content: Message['content']): Message {
    const message = { ...original, content };
    this.originals.set(message, [original]);
    return message;
  }

  private inserted(content: string): Message {
    const message: Message = { role: 'user', content };
    this.originals.set(message, []);
    return message;
  }
}

function extended(output: ToolOutput, remark: string): ToolOutput {
  if (output.type === 'execution-denied') return output;
  if (output.type === 'content') return { ...output, value: [...output.value, { type: 'text', text: remark }] };
  const type = output.type.startsWith('error') ? 'error-text' : 'text';
  return { ...output, type, value: `${outputText(output)}\n\n${remark}` };
}
