import { hashKey } from '../../../scope.js';
import type { LogEvent } from '../../log.js';
import type { Findings } from '../format.js';
import type { Exchange } from '../history/exchange.js';
import type { Histories } from '../history/index.js';
import { type Keeping, keepingIn } from '../keeping.js';
import { measured, readMessage } from '../messages/index.js';
import { Reading } from '../messages/reading.js';
import { type Names, namesIn, personOf, refusalOf } from '../names.js';
import { fieldsIn } from '../values.js';
import { eventsOfReply } from './exchange-of.js';
import { AMBIGUOUS_ANSWER, type Pairing } from './pairing.js';
import type { Reply } from './reply.js';
import { ownIdOf, stamped, timeOf } from './times.js';

/** A longer conversation goes on in parts. */
const MOST_HELD_EVENTS = 2000;

interface Conversation {
  names: Names;
  keeping: Keeping;
  readonly reading: Reading;
  events: LogEvent[];
  readonly line: number;
  after?: Exchange['after'];
}

/** The conversations whose user has had no answer yet, and the answers that could not be placed among them. */
interface Unanswered {
  readonly asking: Set<Conversation>;
  unplaced: number;
}

/** Messages that stand alone, one after another. They are one conversation, unless they name their sessions. */
export class LooseMessages {
  private readonly conversations = new Set<Conversation>();
  private readonly latest = new Map<string, Conversation>();
  /** For each session, and under no name for them all. */
  private readonly unanswered = new Map<string | undefined, Unanswered>();
  private current?: Conversation;

  constructor(
    private readonly histories: Histories,
    private readonly findings: Findings,
    private readonly requests: Pairing,
  ) {}

  get isOpen(): boolean {
    return this.current !== undefined;
  }

  /** `row` is what holds the message, if anything does. */
  add(message: unknown, row: unknown, line: number): void {
    const [at, id] = [timeOf(fieldsIn(row)), ownIdOf(message, row)];
    this.place(row === message ? [row] : [row, message], line, (reading) =>
      measured(readMessage(message, reading), { at }).map((event) => stamped(event, id)),
    );
  }

  addReply(reply: Reply, holders: readonly unknown[], line: number): void {
    this.place(holders, line, (reading) => eventsOfReply(reply, reading));
  }

  end(): void {
    for (const conversation of this.conversations) this.handOn(conversation);
    this.conversations.clear();
    this.latest.clear();
    this.unanswered.clear();
    this.current = undefined;
  }

  private place(holders: readonly unknown[], line: number, read: (reading: Reading) => LogEvent[]): void {
    const names = namesIn(...holders);
    const conversation = this.conversationOf(names, line);
    const events = read(conversation.reading);
    const isAsked = events.some(({ type }) => type === 'user');
    const isAnswered = events.at(-1)?.type === 'assistant';
    const isByAgent = !isAsked && events.some(({ type }) => type !== 'system');
    const isContested = (): boolean =>
      this.isContested(conversation, names.session, isAnswered) ||
      this.requests.owesOtherThan(conversation.names, names);
    if (isByAgent && !personOf(names) && isContested()) {
      return void this.findings.fault(AMBIGUOUS_ANSWER, line);
    }
    for (const session of [undefined, conversation.names.session]) {
      if (isAsked) this.unansweredIn(session).asking.add(conversation);
      else if (isAnswered) this.unansweredIn(session).asking.delete(conversation);
    }
    // What a user's row asks for holds for the answer too, whose row seldom repeats it.
    const keeping = { ...(!isAsked && conversation.keeping), ...keepingIn(holders, this.findings.leaveOut) };
    if (conversation.events.length >= MOST_HELD_EVENTS) this.handOn(conversation);
    conversation.keeping = keeping;
    for (const event of events) conversation.events.push({ ...event, ...keeping });
  }

  /** Whether someone else waits for an answer too. With as many answers as questions, what follows is clear again. */
  private isContested(likeliest: Conversation, session: string | undefined, isAnswer: boolean): boolean {
    const unanswered = this.unansweredIn(session);
    const { asking } = unanswered;
    if (asking.size === (asking.has(likeliest) ? 1 : 0)) return false;
    if (isAnswer && ++unanswered.unplaced >= asking.size) this.unanswered.delete(session);
    return true;
  }

  private unansweredIn(session: string | undefined): Unanswered {
    const unanswered = this.unanswered.get(session) ?? { asking: new Set(), unplaced: 0 };
    this.unanswered.set(session, unanswered);
    return unanswered;
  }

  /** Often only a user's own rows name them, so a row that names less belongs with the latest that it fits. */
  private conversationOf(names: Names, line: number): Conversation {
    const { space, session } = names;
    const person = personOf(names);
    const latest = session ? this.latest.get(hashKey('session', session)) : this.current;
    const fits = latest && mayBe(person, personOf(latest.names)) && mayBe(space, latest.names.space);
    const found = fits ? latest : this.latest.get(hashKey(space, session, person));
    const reading = found?.reading ?? new Reading(this.findings.leaveOut);
    const conversation: Conversation = found ?? { names, keeping: {}, reading, events: [], line };
    const { user, doubt } = personOf(conversation.names) ? conversation.names : names;
    conversation.names = { ...conversation.names, user, doubt, space: conversation.names.space ?? space };
    this.conversations.add(conversation);
    this.latest.set(hashKey('session', session), conversation);
    for (const named of [session, undefined]) this.latest.set(hashKey(space, named, person), conversation);
    this.current = conversation;
    return conversation;
  }

  private handOn(conversation: Conversation): void {
    const { names, line, events: history, after } = conversation;
    conversation.events = [];
    if (history.length === 0) return;
    const refusal = refusalOf(names, this.findings.hasDefaultUser);
    if (refusal) this.findings.fault(refusal, line);
    else conversation.after = this.histories.add({ ...names, line, history, after, isLoose: true });
  }
}

function mayBe(first: string | undefined, second: string | undefined): boolean {
  return !first || !second || first === second;
}
