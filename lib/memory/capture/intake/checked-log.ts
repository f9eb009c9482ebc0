import { nestsDeeperThan } from '../../json.js';
import { invalidInput } from '../../validation.js';
import { CAPTURE_LIMITS, eventSchema, type Log, type LogEvent, logSchema } from '../log.js';

/** An event lies two levels down in its log. */
const DEEPEST_EVENT = CAPTURE_LIMITS.jsonDepth - 2;

/** What a reader made, held to the rules for any log. An event that breaks them is left out alone. */
export function checkedLog(log: Log, fault: (reason: string) => void): Log | undefined {
  const head = logSchema.safeParse({ ...log, events: [] });
  if (!head.success) {
    fault(invalidInput(head.error).message);
    return undefined;
  }
  const events = log.events.flatMap((event): LogEvent[] => {
    const parsed = eventSchema.safeParse(event);
    if (parsed.success && !nestsDeeperThan(event, DEEPEST_EVENT)) return [parsed.data];
    const cause = parsed.error ? invalidInput(parsed.error).message : `JSON may nest at most ${DEEPEST_EVENT} deep`;
    fault(`a ${event.type} event was left out: ${cause}`);
    return [];
  });
  return events.length > 0 ? { ...head.data, events } : undefined;
}
