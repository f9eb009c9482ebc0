import { hashKey } from '../../../scope.js';
import type { LogEvent } from '../../log.js';
import type { Findings } from '../format.js';
import { unnamedSession } from '../unnamed-session.js';
import { hasRandomCall, isByModel, isOnlyInjected, isTurn, keyOf, openingLength } from './event-key.js';
import { type Exchange, timed } from './exchange.js';
import { Outbox } from './outbox.js';
import { Thread } from './thread.js';
import { type Place, Tree } from './tree.js';

/** Past this the tree starts afresh, and what follows is read as another file would be. */
const MOST_PLACES = 100_000;

/** An exchange, laid against what is known. */
interface Match {
  readonly exchange: Exchange;
  readonly turns: readonly LogEvent[];
  readonly keys: readonly string[];
  /** How many of the turns are history. */
  readonly sent: number;
  readonly root: Place;
  readonly start: Place;
  /** The places of the first turns, which were seen before. */
  readonly known: readonly Place[];
  /** Sets apart the events of an exchange that repeats nothing. */
  readonly seed?: string;
}

/** Turns model calls that repeat their history into sessions that hold each event once, with lasting ids. */
export class Histories {
  private readonly tree = new Tree();
  private readonly named = new Map<string, Thread>();
  private readonly replies = new Map<string, Place>();
  private readonly outbox: Outbox;

  constructor(
    private readonly findings: Findings,
    source: string,
  ) {
    this.outbox = new Outbox(findings, source);
  }

  /** Gives where the conversation now stands. */
  add(exchange: Exchange): Place {
    if (this.tree.size > MOST_PLACES) this.forget();
    const [history, reply] = [this.withoutMemory(exchange.history), exchange.reply ?? []];
    const events = [...timed(history, exchange.at), ...timed(reply, exchange.at)];
    const match = this.match(exchange, events.filter(isTurn), history.filter(isTurn).length);
    const thread = this.threadFor(match, events);
    thread.lacksUser = (thread.lacksUser ?? exchange.isLoose ?? false) && !events.some(({ type }) => type === 'user');
    const last = this.store(
      events.map((event) => ({ ...exchange.keeping, ...event })),
      match,
      thread,
    );
    if (reply.some(isTurn)) last.replies++;
    if (exchange.replyId) this.replies.set(exchange.replyId, last);
    this.outbox.sendIfFull();
    return last;
  }

  end(): void {
    this.outbox.sendAll();
  }

  private withoutMemory(events: readonly LogEvent[]): LogEvent[] {
    const kept = events.filter((event) => !isOnlyInjected(event));
    for (let count = kept.length; count < events.length; count++) this.findings.leaveOut('block of injected memory');
    return kept;
  }

  private match(exchange: Exchange, turns: readonly LogEvent[], sent: number): Match {
    const { space, user, session, label, replyId, previousReplyId, at, line } = exchange;
    const keys = turns.map((turn) => (turn.id ? hashKey(keyOf(turn), turn.id) : keyOf(turn)));
    const root = this.tree.root(hashKey(space, user, session, label));
    const from = (start: Place, seed?: string): Match => {
      return { exchange, turns, keys, sent, root, start, seed, known: this.tree.follow(start, keys) };
    };
    const apart = (mark: string): Place => this.tree.root(hashKey(root.key, mark));
    if (exchange.after) return from(exchange.after);
    if (previousReplyId) {
      const previous = this.replies.get(previousReplyId);
      const owner = previous?.thread;
      const isOwn = owner && (user ?? owner.user) === owner.user && (space ?? owner.space) === owner.space;
      return from(isOwn ? previous : apart(previousReplyId), previousReplyId);
    }
    if (exchange.isOnlyNew) return from(apart(replyId ?? at ?? String(line)), replyId ?? at);
    if (sent === 0) return from(apart(replyId ?? at ?? ''));
    const known = this.tree.find(root, keys, sent);
    // In a named session, a question that comes again without history and gets a new reply is a real repeat.
    const wasAnswered = known[sent - 1]?.isLast === false && !turns.slice(0, sent).some(isByModel);
    const isNewReply = replyId !== undefined && !this.replies.has(replyId) && Boolean(known.at(-1)?.replies);
    if (session && wasAnswered && isNewReply) return from(apart(replyId), replyId);
    return { exchange, turns, keys, sent, root, start: root, known };
  }

  private threadFor(match: Match, events: readonly LogEvent[]): Thread {
    const { exchange, turns, keys, sent, start, known, seed } = match;
    const { session, label, line } = exchange;
    const user = exchange.user ?? start.thread?.user;
    const space = exchange.space ?? start.thread?.space;
    if (session) return this.namedThread(new Thread(session, user, space, line));
    const opening = openingLength(turns);
    const earlier = (known.at(-1) ?? start).thread;
    const isOther = earlier !== undefined && isOtherConversation(match, opening);
    const thread = earlier && !isOther ? earlier : new Thread('', user, space, line);
    if (thread.isSettled || (thread === earlier && (start.thread || known.length === turns.length))) return thread;
    const telling = keys.slice(0, Math.max(opening ?? keys.length, isOther ? known.length + 1 : 0));
    const mark = seed ?? (sent === 0 ? (exchange.replyId ?? exchange.at) : undefined);
    thread.session = unnamedSession(user, label, mark, (turns.length > 0 ? telling : events.map(keyOf)).join());
    thread.isSettled = opening !== undefined || mark !== undefined;
    return thread;
  }

  private namedThread(fresh: Thread): Thread {
    const key = hashKey(fresh.space, fresh.user, fresh.session);
    const thread = this.named.get(key) ?? fresh;
    thread.isSettled = true;
    this.named.set(key, thread);
    return thread;
  }

  private store(events: readonly LogEvent[], { root, start, known, keys, seed }: Match, thread: Thread): Place {
    const isRepeat = known.at(-1)?.thread === thread;
    let place = start;
    let index = 0;
    for (const event of events) {
      if (!isTurn(event)) {
        const id = thread.idOfAside(
          event,
          keyOf(event),
          index === 0 && seed ? seed : (known[index]?.parent ?? place).eventId,
        );
        if (id) this.outbox.hold(thread, id, event);
        continue;
      }
      const [seen, key = ''] = [known[index], keys[index]];
      index++;
      if (seen?.eventId && isRepeat) {
        thread.complete(seen.eventId, event);
        place = seen;
        continue;
      }
      const eventId = thread.idOfTurn(event, key, seed && index === 1 ? undefined : place.eventId, seed);
      this.outbox.hold(thread, eventId, event);
      place = seen ?? this.tree.grow(root, place, { key, thread, eventId });
    }
    return place;
  }

  private forget(): void {
    this.outbox.sendAll();
    this.tree.clear();
    this.named.clear();
    this.replies.clear();
  }
}

/**
 * Where an exchange parts from a known conversation, it is either that one with a turn edited or tried again, or
 * another that begins alike, as those do that share examples in their prompt.
 */
function isOtherConversation({ known, turns, sent, start }: Match, opening: number | undefined): boolean {
  if (start.thread || known.length === turns.length || known.at(-1)?.isLast) return false;
  if (known[0]?.parent !== start) return false;
  if (opening === undefined || known.length < opening) return true;
  if (known.length >= sent || turns.slice(0, known.length).some(hasRandomCall)) return false;
  // One conversation was seen to grow this far, unless the same replies were also given a second time.
  const replied = known.slice(opening - 1).filter((place) => place.replies > 0);
  return replied.length < 2 || replied.every((place) => place.replies > 1);
}
