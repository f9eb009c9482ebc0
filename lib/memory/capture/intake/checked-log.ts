import { nestsDeeperThan } from '../../json.js';
import { invalidInput } from '../../validation.js';
import type { Findings } from '../formats/format.js';
import { CAPTURE_LIMITS, eventSchema, type Log, type LogEvent, logSchema } from '../log.js';

/** An event lies two levels down in its log. */
const DEEPEST_EVENT = CAPTURE_LIMITS.jsonDepth - 2;
/** Two such ends fit a request however they are escaped, and the evidence keeps far less of each. */
const END_CHARACTERS = 200_000;

const headSchema = logSchema.omit({ events: true });

/** What a reader made, held to the rules for any log. An event that breaks them is left out alone. */
export function checkedLog(log: Log, line: number, { fault, leaveOut }: Omit<Findings, 'log'>): Log | undefined {
  const head = headSchema.safeParse(log);
  if (!head.success) {
    fault(invalidInput(head.error).message, line);
    return undefined;
  }
  const events = log.events.flatMap((given): LogEvent[] => {
    const { data: event, error } = eventSchema.safeParse(given);
    if (!event || nestsDeeperThan(event, DEEPEST_EVENT)) {
      const cause = error ? invalidInput(error).message : `JSON may nest at most ${DEEPEST_EVENT} deep`;
      fault(`one ${given.type} event was not taken: ${cause}`, line);
      return [];
    }
    if (!('text' in event) || !event.text || event.text.length <= 2 * END_CHARACTERS) return [event];
    leaveOut('middle of a very long text');
    return [{ ...event, text: `${event.text.slice(0, END_CHARACTERS)}\n…\n${event.text.slice(-END_CHARACTERS)}` }];
  });
  return events.length > 0 ? { ...head.data, events } : undefined;
}
