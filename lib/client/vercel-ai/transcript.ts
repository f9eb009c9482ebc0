import { REREAD_ID, type ResultFields, resultFields } from '../agents/results.js';
import type { LogEvent } from '../index.js';
import { outputText, partsOf, textOf } from './parts.js';
import type { Message, Part, ResultPart } from './sdk.js';

export type Entry = LogEvent & { readonly id: string };

/**
 * Turns a conversation's messages into events, in order. The SDK's messages have no ids, so an event's id is made from
 * its content and its turn, and not from its position: it is the same when the message comes back as history, in
 * another process, without its reasoning, or with the start of the conversation cut off.
 */
export class Transcript {
  private readonly counts = new Map<string, number>();
  private readonly callIds = new Map<string, string>();
  private asked = '';
  private answered = '';

  read(message: Message): Entry[] {
    if (message.role === 'system') return [];
    if (message.role === 'user') return this.userTurn(textOf(partsOf(message)).trim());
    return joined(partsOf(message)).flatMap((part) => this.entriesOf(part));
  }

  private userTurn(text: string): Entry[] {
    // What came before a first "yes" may be cut off later. A second one is told apart by what it answers.
    const first = hash(['user', text]);
    const id = this.counts.has(first) ? this.nextId(['user', text, this.answered]) : this.nextId(['user', text]);
    this.asked = first;
    return text ? [{ id, type: 'user', text }] : [];
  }

  private entriesOf(part: Part): Entry[] {
    switch (part.type) {
      case 'text':
      case 'reasoning': {
        const [type, text] = [part.type === 'text' ? 'assistant' : 'plan', part.text.trim()] as const;
        if (!text) return [];
        if (type === 'assistant') this.answered = text;
        return [{ id: this.nextId([type, this.asked, text]), type, text }];
      }
      case 'tool-call': {
        const id = this.nextId(['call', this.asked, part.toolCallId, part.toolName]);
        this.callIds.set(part.toolCallId, id);
        return [{ id, type: 'tool_call', call: part.toolCallId, tool: part.toolName, input: part.input ?? {} }];
      }
      case 'tool-result': {
        const callId = this.callIds.get(part.toolCallId);
        return callId
          ? [{ id: `${callId}-result`, type: 'tool_result', call: part.toolCallId, ...outcomeOf(part) }]
          : [];
      }
      default:
        return [];
    }
  }

  private nextId(identity: readonly string[]): string {
    const key = hash(identity);
    const repeat = this.counts.get(key) ?? 0;
    this.counts.set(key, repeat + 1);
    return `${REREAD_ID}${key}-${repeat}`;
  }
}

export function outcomeOf({ output }: ResultPart): ResultFields {
  const failed = output.type === 'error-text' || output.type === 'error-json';
  return resultFields(outputText(output), { failed, refused: output.type === 'execution-denied' });
}

/** A provider may split one answer into many parts, which an application then stores as one. */
function joined(parts: readonly Part[]): Part[] {
  const whole: Part[] = [];
  for (const part of parts) {
    const last = whole.at(-1);
    if (part.type === 'text' && last?.type === 'text')
      whole[whole.length - 1] = { ...last, text: last.text + part.text };
    else whole.push(part);
  }
  return whole;
}

/** Two 32-bit multiplicative hashes. It need only tell one session's events apart, at once, in any runtime. */
function hash(identity: readonly string[]): string {
  const text = JSON.stringify(identity);
  const lanes = [0x01000193, 0x5bd1e995].map((multiplier) => {
    let state = text.length;
    for (let index = 0; index < text.length; index++) {
      state = Math.imul(state ^ text.charCodeAt(index), multiplier);
      state ^= state >>> 15;
    }
    return (state >>> 0).toString(16).padStart(8, '0');
  });
  return lanes.join('');
}
