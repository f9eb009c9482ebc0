import type { LogEvent } from '../../log.js';
import { REJECTED } from '../messages/langchain.js';

/** What Somni's own clients and Strands' hooks give as the result of a call that never ran. */
const STOPPED = /^(?:\w*Error: )?(?:Somni stopped this call before it ran\.|tool cancelled by (?:user|hook)$)/i;

/** A span shows a refused call as one that failed, which would teach a pitfall that is none. */
export function withRefusal(event: LogEvent): LogEvent {
  if (event.type !== 'tool_result' || !(STOPPED.test(event.text) || REJECTED.test(event.text))) return event;
  return { ...event, error: undefined, blocked: true };
}
