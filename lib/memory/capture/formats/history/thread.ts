import { readId } from '../../identity.js';
import type { Log, LogEvent } from '../../log.js';
import type { Awaits } from '../format.js';
import { isCommonplace } from './event-key.js';
import type { Said } from './exchange.js';

/** One session being read, with the events that it has not handed on yet. */
export class Thread {
  /** Its name may change until its opening is complete, or some of it has been handed on. */
  isSettled = false;
  /** It is made of loose messages, and none of them is a user's turn. */
  lacksUser?: boolean;
  private readonly held = new Map<string, Said>();
  private readonly counts = new Map<string, number>();
  private handedOn = 0;
  private latest?: string;

  constructor(
    public session: string,
    readonly user: string | undefined,
    readonly space: string | undefined,
    readonly line: number,
  ) {}

  awaits(hasDefaultUser = false): Awaits | undefined {
    if (this.lacksUser && this.user === undefined && !hasDefaultUser) return 'user';
    return this.isSettled ? undefined : 'session';
  }

  /**
   * A turn is its content and how often that came before, which holds in a window that has lost the start.
   * A commonplace one would be miscounted there, so it goes by the turn before it, unless it has an id of its own.
   */
  idOfTurn(turn: LogEvent, key: string, previousId: string | undefined, seed: string | undefined): string {
    const mark = `${seed ?? ''} ${isCommonplace(turn) && !turn.id ? (previousId ?? '') : ''} ${key}`;
    return readId(mark, this.count(mark));
  }

  /** The id of an event that is no turn, unless the session has it already. A system prompt is kept once, wherever it stands. */
  idOfAside({ type }: LogEvent, key: string, previousId: string | undefined): string | undefined {
    const mark = `${type === 'system' ? '' : (previousId ?? '')} ${key}`;
    return this.count(mark) === 0 ? readId(mark) : undefined;
  }

  hold(id: string, event: LogEvent): void {
    this.latest = event.at ?? this.latest;
    this.held.set(id, { ...event, id, ...(this.latest && { at: this.latest }) });
  }

  /** The call that made an event may be logged after a request that repeats it, and knows its time and cost. */
  complete(id: string, copy: LogEvent): void {
    const event = this.held.get(id);
    if (!event) return;
    const at = event.at && copy.at && copy.at < event.at ? copy.at : (event.at ?? copy.at);
    this.held.set(id, { ...copy, ...event, sensitivity: event.sensitivity, tags: event.tags, ...(at && { at }) });
  }

  /** A log for each run of events that are to be kept alike. */
  handOn(source: string): Log[] {
    const { session, user, space } = this;
    const logs: Log[] = [];
    for (const { sensitivity, tags, ...event } of this.held.values()) {
      const [last, offset] = [logs.at(-1), this.handedOn++];
      if (last && last.sensitivity === sensitivity && last.tags?.join() === tags?.join()) last.events.push(event);
      else {
        const given = Object.entries({ space, user, sensitivity, tags }).filter(([, value]) => value !== undefined);
        logs.push({ session, ...Object.fromEntries(given), source, ...(offset > 0 && { offset }), events: [event] });
      }
    }
    this.held.clear();
    this.isSettled = true;
    return logs;
  }

  private count(mark: string): number {
    const before = this.counts.get(mark) ?? 0;
    this.counts.set(mark, before + 1);
    return before;
  }
}
