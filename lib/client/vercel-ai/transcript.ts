import { hash, inKeyOrder } from '../agents/identity.js';
import { REREAD_ID, type ResultFields, resultFields } from '../agents/results.js';
import type { LogEvent } from '../index.js';
import { outputText, partsOf, textOf } from './parts.js';
import type { CallPart, Message, Part, ResultPart } from './sdk.js';

/** A result has `toolCallId`, the provider's id of its call, which is not for the log. */
export type Entry = LogEvent & { readonly id: string; readonly toolCallId?: string };

interface OpenCall {
  readonly part: CallPart;
  readonly id: string;
  readonly call: string;
}

/** Leaves room in a call's id for what makes it unique. */
const LONGEST_PROVIDER_ID = 64;

/**
 * Turns a conversation's messages into events, in order. The SDK's messages have no ids, so an event's id is made from
 * its content and its turn, and not from its position: it is the same when the message comes back as history, in
 * another process, without its reasoning, or with the start of the conversation cut off.
 */
export class Transcript {
  private readonly counts = new Map<string, number>();
  /** The calls that have no result yet. */
  private open: OpenCall[] = [];
  private asked = '';
  private answered = '';

  read(message: Message): Entry[] {
    if (message.role === 'system') return [];
    if (message.role === 'user') return this.userTurn(textOf(partsOf(message)).trim());
    // A call that was never answered must not take the result of a later one with its id.
    const calls = partsOf(message).filter((part) => part.type === 'tool-call');
    this.open = this.open.filter(({ part }) => !calls.some((call) => isSameCall(call, part)));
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
      case 'tool-call':
        return [this.call(part)];
      case 'tool-result':
        return this.result(part);
      default:
        return [];
    }
  }

  /** Some providers number calls from 0 in each answer, so their id neither names an event nor pairs it with a result. */
  private call(part: CallPart): Entry {
    const { toolCallId, toolName, input } = part;
    // Input that is not JSON is `{}` in a step's messages, and its raw text in a browser's history.
    const fields = inKeyOrder(typeof input === 'object' && input ? input : {});
    const id = this.nextId(['call', this.asked, toolCallId, toolName, fields]);
    const call = `${toolCallId.slice(0, LONGEST_PROVIDER_ID)}~${id.slice(REREAD_ID.length)}`;
    this.open.push({ part, id, call });
    return { id, type: 'tool_call', call, tool: toolName, input: input ?? {} };
  }

  private result(part: ResultPart): Entry[] {
    const answered = this.open.find((open) => isSameCall(open.part, part));
    if (!answered) return [];
    this.open = this.open.filter((open) => open !== answered);
    const outcome = outcomeOf(part);
    // A result's text may differ when it comes back as history. Whether it failed does not.
    const id = `${answered.id}-${outcome.error || outcome.blocked ? 'failure' : 'result'}`;
    return [{ id, type: 'tool_result', call: answered.call, toolCallId: part.toolCallId, ...outcome }];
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

function isSameCall(call: CallPart, other: CallPart | ResultPart): boolean {
  return call.toolCallId === other.toolCallId && call.toolName === other.toolName;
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
