import { type Part, partOf, Repeats } from '../../client/cuts.js';
import { CAPTURE_LIMITS, type Log, type LogEvent } from '../../memory/capture/log.js';
import { canonicalJson } from '../../memory/json.js';
import { hashKey } from '../../memory/scope.js';

/** Room for the `offset`, and for the brackets of the request. */
const SPARE_BYTES = 64;
/** Lambda takes 6 MB, counted after API Gateway has escaped the body, which can double it. A larger event goes alone. */
const PART_BYTES = 2.5 * 1024 * 1024;

/** The field that no request could hold. Without one, the log's own fields are too large. */
export interface TooLarge {
  readonly tooLarge: string | undefined;
}

/** Cuts a log so that each event keeps the identity that it has in the whole, and a repeat stores it once. */
export function* splitLog(sent: Record<string, unknown>, log: Log): Generator<Part | TooLarge> {
  const whole = partOf(JSON.stringify(sent), log.events.length, 0);
  const limit = CAPTURE_LIMITS.requestBytes - SPARE_BYTES;
  if (whole.bytes <= PART_BYTES && whole.events <= CAPTURE_LIMITS.requestEvents) return yield whole;
  const room = limit - sizeOf({ ...sent, events: [] });
  if (room <= 0) return yield { tooLarge: undefined };

  const repeats = new Repeats();
  let events: object[] = [];
  let first = 0;
  let used = 0;
  function* cut(next: number): Generator<Part> {
    const offset = (log.offset ?? 0) + first;
    if (events.length > 0) yield partOf(JSON.stringify({ ...sent, offset, events }), events.length, first);
    [events, first, used] = [[], next, 0];
  }
  for (const [index, event] of (sent.events as object[]).entries()) {
    const read = log.events[index] as LogEvent;
    const repeat =
      read.id === undefined && read.at !== undefined
        ? repeats.note(index, hashKey(canonicalJson(read)), read.at)
        : undefined;
    const bytes = sizeOf({ ...event, id: repeat?.id ?? read.id }) + 1;
    if (bytes > room) {
      yield* cut(index + 1);
      yield { tooLarge: `events[${index}]` };
      continue;
    }
    if (used + bytes > Math.min(room, PART_BYTES) || events.length === CAPTURE_LIMITS.requestEvents) yield* cut(index);
    events.push(repeat && repeat.original < first ? { ...event, id: repeat.id } : event);
    used += bytes;
  }
  yield* cut(0);
}

function sizeOf(value: object): number {
  return Buffer.byteLength(JSON.stringify(value));
}
