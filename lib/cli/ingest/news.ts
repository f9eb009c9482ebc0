import type { Finding, FoundLog } from '../../memory/capture/intake/finding.js';
import type { LeftOut } from '../../memory/capture/intake/left-out.js';
import { hashKey } from '../../memory/scope.js';

/** What one reading of a file found. */
export interface Known {
  readonly marks: ReadonlySet<string>;
  readonly leftOut: LeftOut;
}

/** Compares a reading of a file with the one before it, so that only what is new is sent or told. */
export class News {
  readonly marks = new Set<string>();
  /** Whether the file ends in the middle of a value. Its writer may be halfway through, so that is no fault. */
  isCut = false;

  constructor(private readonly before: Known | undefined) {}

  readonly sieve = (found: Finding): Finding | undefined => {
    if ('log' in found) return this.newEvents(found);
    this.isCut ||= found.cut !== undefined;
    return !found.cut && this.isNew(`${found.line} ${found.reason}`) ? found : undefined;
  };

  leftOutSince(leftOut: LeftOut): LeftOut {
    const more = Object.entries(leftOut).map(([what, count]) => [what, count - (this.before?.leftOut[what] ?? 0)]);
    return Object.fromEntries(more.filter(([, count]) => Number(count) > 0));
  }

  /** The log from its first new event on, each event in the place and with the time that it has in the whole. */
  private newEvents(found: FoundLog): FoundLog | undefined {
    const { events, offset = 0, ...head } = found.log;
    // A skip in a log of Somni's own is named by its place in the whole, and an event without an id is known by it.
    if (found.lineOf) return this.isNew(JSON.stringify(found.log)) ? found : undefined;
    const scope = JSON.stringify(head);
    const first = events.map(({ id }) => this.isNew(`${scope} ${id}`)).indexOf(true);
    const event = events[first];
    if (!event) return events.length === 0 && this.isNew(scope) ? found : undefined;
    const at = events.slice(0, first + 1).findLast((earlier) => earlier.at)?.at;
    const log = { ...head, offset: offset + first, events: [{ ...event, at }, ...events.slice(first + 1)] };
    return { line: found.line, sent: log, log };
  }

  private isNew(text: string): boolean {
    const mark = hashKey(text);
    this.marks.add(mark);
    return !this.before?.marks.has(mark);
  }
}
