import { canonicalJson } from '../../../json.js';
import { hashKey } from '../../../scope.js';
import { readId } from '../../identity.js';
import type { Log, LogEvent } from '../../log.js';
import type { Findings } from '../format.js';

const EVENTS_A_LOG = 500;

/** What an event says, apart from when it happened and what it cost. */
export function contentKey(event: LogEvent): string {
  if (event.type === 'tool_call') return hashKey(event.type, event.call, event.tool, canonicalJson(event.input));
  return hashKey(event.type, event.type === 'tool_result' ? event.call : event.text);
}

/** Gathers the events of one session, and hands them on in logs of a bounded size. */
export class SessionLogs {
  private events: LogEvent[] = [];
  private offset = 0;
  private line = 0;
  private lastTime?: string;
  private readonly repeats = new Map<string, number>();

  constructor(
    private readonly findings: Findings,
    private readonly head: Readonly<Omit<Log, 'events' | 'offset'>>,
  ) {}

  /**
   * Adds the events of one record, and gives them back as they are held: figures can be added until they are sent.
   * `record` is the format's own id for it. Without one, a repeat is told by how many came before it.
   */
  add(events: readonly LogEvent[], line: number, record?: string): LogEvent[] {
    const repeats = record === undefined ? this.repeats : new Map<string, number>();
    return events.map((event) => {
      const key = contentKey(event);
      const repeat = repeats.get(key) ?? 0;
      repeats.set(key, repeat + 1);
      this.lastTime = event.at ?? this.lastTime;
      const held = { ...event, id: readId(record, key, repeat), ...(this.lastTime && { at: this.lastTime }) };
      if (this.events.push(held) === 1) this.line = line;
      return held;
    });
  }

  /** To be called between model calls, when no event that is held still waits for its figures. */
  sendIfFull(): void {
    if (this.events.length >= EVENTS_A_LOG) this.send();
  }

  send(): void {
    const { events, offset } = this;
    if (events.length === 0) return;
    this.events = [];
    this.offset += events.length;
    this.findings.log({ ...this.head, offset, events }, this.line);
  }
}
