import { hashKey } from '../../../scope.js';
import type { LogEvent } from '../../log.js';
import type { LeaveOut } from '../format.js';
import type { Exchange, Histories } from '../history/index.js';
import { measured, readMessage } from '../messages/index.js';
import { Reading } from '../messages/reading.js';
import { fieldsIn } from '../values.js';
import { eventsOfReply } from './exchange-of.js';
import { type Names, namesIn, timeOf } from './names.js';
import type { Reply } from './reply.js';

/** A longer conversation goes on in parts. */
const MOST_HELD_EVENTS = 2000;

interface Conversation {
  readonly session?: string;
  user?: string;
  readonly reading: Reading;
  events: LogEvent[];
  readonly line: number;
  after?: Exchange['after'];
}

/** Messages that stand alone, one after another. They are one conversation, unless they name their sessions. */
export class LooseMessages {
  private readonly conversations = new Set<Conversation>();
  private readonly latest = new Map<string, Conversation>();
  private current?: Conversation;

  constructor(
    private readonly histories: Histories,
    private readonly leaveOut: LeaveOut,
  ) {}

  get isOpen(): boolean {
    return this.current !== undefined;
  }

  /** `row` is what holds the message, if anything does. */
  add(message: unknown, row: unknown, line: number): void {
    const conversation = this.conversationOf(namesIn(row), line);
    this.append(conversation, measured(readMessage(message, conversation.reading), { at: timeOf(fieldsIn(row)) }));
  }

  addReply(reply: Reply): void {
    if (this.current) this.append(this.current, eventsOfReply(reply, this.current.reading));
  }

  end(): void {
    for (const conversation of this.conversations) this.handOn(conversation);
    this.conversations.clear();
    this.latest.clear();
    this.current = undefined;
  }

  /** Often only a user's own rows name them, so a row that names less belongs with the latest that it fits. */
  private conversationOf({ user, session }: Names, line: number): Conversation {
    const latest = session ? this.latest.get(hashKey('session', session)) : this.current;
    const fits = latest && (!user || !latest.user || latest.user === user);
    const found = fits ? latest : this.latest.get(hashKey(session, user));
    const conversation: Conversation = found ?? { session, reading: new Reading(this.leaveOut), events: [], line };
    conversation.user ??= user;
    this.conversations.add(conversation);
    this.latest.set(hashKey('session', session), conversation).set(hashKey(session, user), conversation);
    this.current = conversation;
    return conversation;
  }

  private append(conversation: Conversation, events: readonly LogEvent[]): void {
    for (const event of events) conversation.events.push(event);
    if (conversation.events.length >= MOST_HELD_EVENTS) this.handOn(conversation);
  }

  private handOn(conversation: Conversation): void {
    const { user, session, line, events, after } = conversation;
    if (events.length > 0) conversation.after = this.histories.add({ user, session, line, history: events, after });
    conversation.events = [];
  }
}
