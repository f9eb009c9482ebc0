import { canonicalJson, type Json } from '../../../json.js';
import { hashKey } from '../../../scope.js';
import type { LogEvent, TEXT_EVENT_TYPES } from '../../log.js';
import type { LeaveOut } from '../format.js';
import { type Fields, idIn, jsonIn } from '../values.js';

export type Voice = (typeof TEXT_EVENT_TYPES)[number];

/** Reads one block of content. `voice` is that of the message around it. */
export type BlockReader = (block: Fields, reading: Reading, voice: Voice) => void;

export interface Result {
  readonly call: unknown;
  /** Finds the call where the result names none. */
  readonly tool?: unknown;
  readonly text: string;
  readonly error?: boolean;
  readonly blocked?: boolean;
}

/** Gathers the events of a list of messages, and pairs each result with its call. */
export class Reading {
  /** The call that each request for approval is about. */
  readonly approvals = new Map<unknown, unknown>();
  private events: LogEvent[] = [];
  private readonly callsOfMessage = new Set<string>();
  private readonly unanswered = new Map<string, string>();
  private readonly refused = new Set<string>();
  private readonly repeats = new Map<string, number>();

  constructor(readonly leaveOut: LeaveOut) {}

  /** Neighbouring texts of one voice make one event, as history often holds them joined. */
  say(type: Voice, text: unknown, joint = '\n'): void {
    if (typeof text !== 'string' || !text.trim()) return;
    const last = this.events.at(-1);
    if (last?.type === type) last.text += joint + text;
    else this.events.push({ type, text });
  }

  call(id: unknown, name: unknown, written: unknown): string {
    const tool = idIn(name) ?? 'unknown';
    const input = written === undefined || written === '' ? {} : jsonIn(written);
    const call = idIn(id) ?? this.madeId(tool, input);
    // LangChain keeps a call both in the content and beside it.
    if (this.callsOfMessage.has(call)) return call;
    this.callsOfMessage.add(call);
    this.refused.delete(call);
    this.unanswered.set(call, tool);
    this.events.push({ type: 'tool_call', call, tool, input });
    return call;
  }

  result({ call: id, tool, text, error, blocked }: Result): void {
    const call = idIn(id) ?? this.unansweredCall(idIn(tool)) ?? this.madeId('result', text);
    // A refusal is written twice: as the person's answer, and as what the model is told.
    if (this.refused.has(call)) return;
    if (blocked) this.refused.add(call);
    this.unanswered.delete(call);
    const flags = blocked ? { blocked } : error === undefined ? {} : { error };
    this.events.push({ type: 'tool_result', call, text, ...flags });
  }

  /** Ends a message, and gives its events. */
  take(): LogEvent[] {
    const { events } = this;
    this.events = [];
    this.callsOfMessage.clear();
    return events;
  }

  private unansweredCall(tool: string | undefined): string | undefined {
    for (const [call, name] of this.unanswered) if (tool === undefined || name === tool) return call;
    return undefined;
  }

  private madeId(tool: string, input: Json): string {
    const key = hashKey(tool, canonicalJson(input)).slice(0, 12);
    const repeat = (this.repeats.get(key) ?? 0) + 1;
    this.repeats.set(key, repeat);
    return `call-${key}-${repeat}`;
  }
}
