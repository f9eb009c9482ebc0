import { canonicalJson } from '../../../json.js';
import { hashKey } from '../../../scope.js';
import type { LogEvent } from '../../log.js';
import { NO_CALL_ID } from './parts.js';

/** An event's name in its session: what it holds, and how many like it came before it in the span's messages. */
export interface Named {
  readonly event: LogEvent;
  readonly name: string;
}

type Call = LogEvent & { type: 'tool_call' };
type Result = LogEvent & { type: 'tool_result' };

/** Each span that repeats the history gives its events the same names, and a second "yes" gets one of its own. */
export function nameEvents(events: readonly LogEvent[]): Named[] {
  const counts = new Map<string, number>();
  const calls = new Map<string, string>();
  return withCallIds(events).map((event) => {
    if (event.type === 'tool_result') return { event, name: resultName(calls.get(event.call) ?? callName(event.call)) };
    const content = event.type === 'tool_call' ? callContent(event.call) : textContent(event);
    const repeat = counts.get(content) ?? 0;
    counts.set(content, repeat + 1);
    const name = `${content} ${repeat}`;
    if (event.type === 'tool_call') calls.set(event.call, name);
    return { event, name };
  });
}

export function callName(call: string): string {
  return `${callContent(call)} 0`;
}

export function resultName(nameOfCall: string): string {
  return `${nameOfCall} result`;
}

/** The name of the next event like this one. */
export function nextName(name: string): string {
  return name.replace(/\d+$/, (repeat) => String(Number(repeat) + 1));
}

function callContent(call: string): string {
  return hashKey('tool_call', call);
}

function textContent(event: LogEvent): string {
  return hashKey(event.type, 'text' in event ? event.text?.trim() : undefined);
}

/**
 * Pairs calls with results where their ids do not. Some models give calls no ids; and for OpenAI's Responses, some
 * instrumentations record a call in the history under its item's id, and the result under the call's.
 */
function withCallIds(events: readonly LogEvent[]): LogEvent[] {
  const copies = events.map((event) => ({ ...event }));
  const idsOf = (type: string): Set<string> =>
    new Set(copies.flatMap((event) => (event.type === type && 'call' in event && event.call ? [event.call] : [])));
  const [called, answered] = [idsOf('tool_call'), idsOf('tool_result')];
  const repeats = new Map<string, number>();
  let open: Call[] = [];
  let previous: LogEvent['type'] | undefined;
  for (const event of copies) {
    if (event.type === 'tool_call') {
      if (previous === 'tool_result' || previous === 'user') open = [];
      if (!answered.has(event.call)) open.push(event);
      if (event.call === NO_CALL_ID) event.call = madeUpId(event, repeats);
    } else if (event.type === 'tool_result' && !called.has(event.call)) pair(open.shift(), event);
    previous = event.type;
  }
  return copies;
}

function madeUpId({ tool, input }: Call, repeats: Map<string, number>): string {
  const content = hashKey(tool, canonicalJson(input)).slice(0, 16);
  repeats.set(content, (repeats.get(content) ?? 0) + 1);
  return `call-${content}-${repeats.get(content)}`;
}

function pair(call: Call | undefined, result: Result): void {
  if (call && result.call !== NO_CALL_ID) call.call = result.call;
  else if (result.call === NO_CALL_ID) result.call = call?.call ?? `call-${hashKey(result.text).slice(0, 16)}`;
}
