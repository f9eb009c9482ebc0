import { canonicalJson } from '../../../json.js';
import { isPleasantry } from '../../../sanitize/dialogue.js';
import { withoutInjected } from '../../../sanitize/injected.js';
import { hashKey } from '../../../scope.js';
import type { LogEvent } from '../../log.js';

/** Providers draw their call ids at random. Shorter ones, such as `call_1`, recur in other conversations. */
const RANDOM_CALL = /[a-z\d]{16}|[\da-f]{8}-[\da-f]{4}-/i;
/** The count in the id that a call without one is given. It restarts when older history is cut. */
const MADE_COUNT = /(?<=^call-[\da-f]{12})-\d+$/;
/** One short word or number, or a few words that begin as a stock answer does. */
const COMMONPLACE =
  /^\s*(?:\p{L}{0,12}|\d{1,3}|(?:yes|no|ok|okay|sure|go|do it|try again|thanks?|please|done)\b\D{0,20})[\s\p{P}\p{S}]{0,4}$/iu;

/** Whether later requests repeat the event. They may drop reasoning, and rewrite a system prompt. */
export function isTurn({ type }: LogEvent): boolean {
  return type !== 'system' && type !== 'plan' && type !== 'state';
}

export function isByModel({ type }: LogEvent): boolean {
  return type === 'assistant' || type === 'tool_call';
}

export function hasRandomCall(event: LogEvent): boolean {
  return 'call' in event && RANDOM_CALL.test(event.call);
}

/** Words such as "yes", which say nothing of where in a conversation they stand. */
export function isCommonplace(event: LogEvent): boolean {
  return (event.type === 'user' || event.type === 'assistant') && COMMONPLACE.test(withoutInjected(event.text));
}

export function isOnlyInjected(event: LogEvent): boolean {
  return (event.type === 'user' || event.type === 'system') && withoutInjected(event.text) === '';
}

/** What stays the same when history repeats an event. */
export function keyOf(event: LogEvent): string {
  if ('call' in event) {
    // Agents shorten old results to save room, so a random id alone says more than the content does.
    if (hasRandomCall(event)) return hashKey(event.type, event.call, 'tool' in event ? event.tool : undefined);
    const content = event.type === 'tool_call' ? canonicalJson([event.tool, event.input]) : essenceOf(event.text);
    return hashKey(event.type, event.call.replace(MADE_COUNT, ''), content);
  }
  const text = essenceOf(event.text ?? '');
  return hashKey(event.type, event.type === 'system' ? text.replace(/\d+/g, '0') : text);
}

/**
 * How many turns tell a conversation from others: up to the model's first answer to more than a greeting, with the
 * call that the answer leads to. Undefined while there is no such answer.
 */
export function openingLength(turns: readonly LogEvent[]): number | undefined {
  let isAsked = false;
  for (const [index, turn] of turns.entries()) {
    if (turn.type === 'user') isAsked ||= !isPleasantry(withoutInjected(turn.text));
    if (turn.type === 'tool_call') return index + 1;
    if (turn.type === 'assistant' && isAsked && turns[index + 1]?.type !== 'tool_call') return index + 1;
  }
  return undefined;
}

function essenceOf(text: string): string {
  return withoutInjected(text).replace(/\s+/g, '');
}
