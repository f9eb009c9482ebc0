import type { ApiRequest } from './connection.js';
import { type Part, partOf, Repeats } from './cuts.js';
import { bytesOf, clip, toJson } from './json.js';
import type { Log, LogEvent } from './types/logs.js';

/** Far under the API's 5 MB and 10,000 events, which also leaves room for API Gateway's escaping. */
const REQUEST = { bytes: 1024 * 1024, events: 5000, logs: 200 };
/** Of a longer text the server keeps 32 KB. */
const LONGEST_TEXT = 256 * 1024;

/** Cuts a log so that each event keeps the identity that it has in the whole. Messages stay together. */
export function partsOf(log: Log): Part[] {
  if (!('events' in log && Array.isArray(log.events))) return [partOf(toJson(log), 1, 0)];
  const { events, ...head } = log;
  const parts: Part[] = [];
  let [held, bytes, first] = [[] as string[], 0, 0];
  const cut = (): void => {
    const fields = toJson({ ...head, offset: first > 0 ? (head.offset ?? 0) + first : head.offset, events: [] });
    parts.push(partOf(`${fields.slice(0, -2)}${held.join()}]}`, held.length, first));
    [held, bytes, first] = [[], 0, first + held.length];
  };
  const repeats = new Repeats();
  for (const [index, event] of (events as LogEvent[]).entries()) {
    let json = eventJson(event);
    const size = bytesOf(json) + 1;
    if (held.length > 0 && (bytes + size > REQUEST.bytes || held.length === REQUEST.events)) cut();
    if (event?.id === undefined && event?.at !== undefined) {
      const repeat = repeats.note(index, json, toJson(event.at));
      if (repeat && repeat.original < first) json = eventJson({ ...event, id: repeat.id });
    }
    held.push(json);
    bytes += size;
  }
  cut();
  return parts;
}

/** How many of the first parts fit one request. A larger one goes alone. */
export function batchLength(parts: readonly Part[]): number {
  let [count, bytes, events] = [0, 0, 0];
  for (const part of parts.slice(0, REQUEST.logs)) {
    [bytes, events] = [bytes + part.bytes, events + part.events];
    if (count > 0 && (bytes > REQUEST.bytes || events > REQUEST.events)) break;
    count++;
  }
  return count;
}

export function requestFor(batch: readonly Part[], dryRun?: boolean): ApiRequest {
  const json = `[${batch.map((part) => part.json).join()}]`;
  return { method: 'POST', path: '/v1/logs', query: { format: 'somni', dryRun }, json, repeatable: true };
}

function eventJson(event: LogEvent): string {
  const json = toJson(event);
  if (json.length <= REQUEST.bytes) return json;
  return JSON.stringify(JSON.parse(json), (_, value) =>
    typeof value === 'string' ? clip(value, LONGEST_TEXT) : value,
  );
}
