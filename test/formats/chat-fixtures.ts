import type { LogEvent } from '../../lib/memory/capture/log.js';
import type { Read } from './support.js';

export const system = (content: unknown) => ({ role: 'system', content });
export const user = (content: unknown) => ({ role: 'user', content });
export const assistant = (content: unknown) => ({ role: 'assistant', content });

export function calling(id: string, name: string, input: object) {
  return {
    ...assistant(null),
    tool_calls: [{ id, type: 'function', function: { name, arguments: JSON.stringify(input) } }],
  };
}

export function completion(message: object, fields: object = {}) {
  return { object: 'chat.completion', choices: [{ index: 0, message }], ...fields };
}

/** One model call as a proxy logs it. */
export function pair(messages: readonly object[], answer: string, request: object = {}, response: object = {}) {
  return { request: { model: 'm', messages, ...request }, response: completion(assistant(answer), response) };
}

/** An event in one line, without its id and its figures. */
export function brief(event: LogEvent): string {
  if (event.type === 'tool_call') return `call ${event.call} ${event.tool} ${JSON.stringify(event.input)}`;
  if (event.type !== 'tool_result') return `${event.type}: ${event.text}`;
  return `${event.blocked ? 'blocked' : event.error ? 'error' : 'result'} ${event.call} ${event.text}`.trim();
}

/** What would be stored of these readings: each session's events, once for each id. */
export function sessionsOf(...readings: readonly Read[]): string[][] {
  const sessions = new Map<string, Map<unknown, string>>();
  for (const log of readings.flatMap((reading) => reading.logs)) {
    const key = JSON.stringify([log.user, log.session]);
    const events = sessions.get(key) ?? new Map<unknown, string>();
    for (const event of log.events) if (!events.has(event.id)) events.set(event.id, brief(event));
    sessions.set(key, events);
  }
  return [...sessions.values()].map((events) => [...events.values()]);
}
