import type { ContentBlock, Message } from '@strands-agents/sdk';
import type { MemoryOptions } from '../agents/options.js';
import { type Call, REREAD_ID } from '../agents/results.js';
import type { LogEvent, Session } from '../index.js';
import { callOf, isUserTurn, outcomeOf } from './blocks.js';
import type { InputIds } from './input-ids.js';

interface Added {
  readonly message: Message;
  readonly isInput: boolean;
}

/**
 * Logs each message as it is added, under its tracking id or its id as input. The agent's list of messages is never
 * logged, so it does not matter what a conversation manager drops or summarizes, or what a session manager restores.
 */
export class MessageLog {
  /** The ids of calls that a hook or a person kept from running. */
  readonly refused = new Set<string>();
  private readonly executions = new Map<string, { readonly call: Call; readonly durationMs: number }>();
  /** How long the model took over each of its messages, by tracking id. */
  private readonly answers = new Map<string, number>();
  /** Held until the model has answered, as a guardrail may yet redact the last of them. */
  private held: Added[] = [];

  constructor(private readonly options: MemoryOptions) {}

  /** `isInput`: the caller passed it to `invoke` or `stream`. */
  added(message: Message, isInput: boolean): void {
    this.held.push({ message, isInput });
  }

  answered({ trackingId }: Message, askedAt: number): void {
    this.answers.set(trackingId, Date.now() - askedAt);
  }

  executed(call: Call, startedAt: number): void {
    this.refused.delete(call.id);
    this.executions.set(call.id, { call, durationMs: Date.now() - startedAt });
  }

  hasExecuted(id: string): boolean {
    return this.executions.has(id);
  }

  dropRedacted(): void {
    const last = this.held.at(-1)?.message;
    if (last?.role === 'user') this.held.pop();
  }

  writeTo(session: Session, inputIds?: InputIds): void {
    for (const added of withoutHistory(this.held.splice(0))) {
      const { trackingId, content, metadata } = added.message;
      const durationMs = this.answers.get(trackingId);
      const id = inputIds?.of(added.message) ?? trackingId;
      const events = content.flatMap((block, index): LogEvent[] => {
        const event = this.eventOf(block, added);
        return event ? [{ id: `${REREAD_ID}${id}-${index}`, ...event }] : [];
      });
      if (events[0]) events[0] = { tokens: metadata?.usage?.totalTokens, durationMs, ...events[0] };
      session.record(...events);
      if (this.answers.delete(trackingId)) inputIds?.answered();
    }
  }

  private eventOf(block: ContentBlock, added: Added): LogEvent | undefined {
    switch (block.type) {
      case 'textBlock':
      case 'citationsBlock': {
        const text = block.type === 'textBlock' ? block.text : block.content.map((cited) => cited.text).join('');
        return text.trim() ? { type: this.speakerOf(added), text } : undefined;
      }
      case 'reasoningBlock':
        return block.text?.trim() ? { type: 'plan', text: block.text } : undefined;
      case 'toolUseBlock': {
        // A hook may have changed the call. The result is of the one that ran.
        const { id, tool, input } = this.executions.get(block.toolUseId)?.call ?? callOf(block);
        return { type: 'tool_call', call: id, tool, input };
      }
      case 'toolResultBlock': {
        const durationMs = this.executions.get(block.toolUseId)?.durationMs;
        this.executions.delete(block.toolUseId);
        const outcome = outcomeOf(block, this.refused.has(block.toolUseId));
        return { type: 'tool_result', call: block.toolUseId, ...outcome, durationMs };
      }
      default:
        return undefined;
    }
  }

  /** Strands and its plugins write in both roles: "Cancelled by user", or a prompt to go on. */
  private speakerOf({ message, isInput }: Added): 'user' | 'assistant' | 'system' {
    if (message.role === 'user') return isInput && !this.options.subagent ? 'user' : 'system';
    return this.answers.has(message.trackingId) || message.metadata?.usage ? 'assistant' : 'system';
  }
}

/** A caller that passes a whole conversation gives its messages new tracking ids, so only its open turn is news. */
function withoutHistory(held: readonly Added[]): Added[] {
  const input = held.filter(({ isInput }) => isInput);
  if (!input.some(({ message }) => isUserTurn(message))) return [...held];
  // An assistant's message at the end is the start of an answer, for the model to go on with.
  if (input.at(-1)?.message.role === 'assistant') input.pop();
  const openTurn = input.slice(input.findLastIndex(({ message }) => !isUserTurn(message)) + 1);
  return held.filter((added) => !added.isInput || openTurn.includes(added));
}
