import { isDeepStrictEqual } from 'node:util';
import type { Findings } from '../format.js';
import { type Names, personOf } from '../names.js';
import { fieldsIn, keywordIn } from '../values.js';
import { type Call, namesOf } from './call.js';

/** A batch's results follow all of its requests, of which OpenAI takes 50,000 in one. */
const MOST_WAITING_MESSAGES = 150_000;
/** More calls than run at once. */
const MOST_OPEN = 500;

export const AMBIGUOUS_ANSWER =
  'an answer follows unanswered turns of several users or sessions, so whose it is cannot be told; ' +
  'log it with its `user_id` and `session_id`, or with the `request_id` of its request';

/** Space, person and session. */
type Owner = readonly (string | undefined)[];

interface Waiting {
  readonly call: Call;
  readonly line: number;
  readonly owner: Owner;
  /** It was handed on alone, but its answer may still come. */
  isTaken?: boolean;
  /** An answer that could not be placed may have been its own. */
  isDoubted?: boolean;
}

/** Joins a request and a reply that are logged apart: by the key or the names that they share, else as neighbours. */
export class Pairing {
  private readonly keyed = new Map<string, Waiting>();
  /** The latest requests that have no answer, oldest first. */
  private open: Waiting[] = [];
  private unplaced = 0;
  private waitingMessages = 0;

  constructor(
    private readonly take: (call: Call, line: number) => void,
    private readonly fault: Findings['fault'],
  ) {}

  /** Whether a reply with these names could be that of a request. */
  awaits(names: Names): boolean {
    return this.open.some(({ owner }) => agree(owner, ownerOf(names)));
  }

  /** Whether a reply with these names could be that of a request by someone else than its `likeliest` owner. */
  owesOtherThan(likeliest: Names, names: Names): boolean {
    const others = this.open.filter(({ owner: [, person] }) => person && person !== personOf(likeliest));
    return others.some(({ call, owner }) => !endsWithAnswer(call) && agree(owner, ownerOf(names)));
  }

  /** Whether a reply says that it is that of a request. */
  isNamedBy(call: Call): boolean {
    const owner = ownerOf(namesOf(call));
    return this.keyed.has(call.pairKey ?? '') || this.open.some((asked) => share(asked.owner, owner));
  }

  add(call: Call, line: number): void {
    const next = { call, line, owner: ownerOf(namesOf(call)) };
    if (call.request) this.addRequest(next);
    else this.addReply(next);
    this.closeDoubted();
  }

  end(): void {
    for (const waiting of [...this.keyed.values(), ...this.open]) this.release(waiting);
  }

  /** Hands on the requests that `next` comes after, so that a conversation is read in its order. */
  private makeWayFor(next: Waiting): void {
    for (const earlier of this.open) {
      const isSameOwner = earlier.owner.every((name, index) => name === next.owner[index]);
      const isOver = endsWithAnswer(earlier.call) || (isSameOwner && repeats(next.call, earlier.call));
      if (isOver) this.close(earlier);
      if (isOver && earlier.isDoubted) this.unplaced = Math.max(0, this.unplaced - 1);
      if ((isOver || isSameOwner) && !earlier.call.pairKey) this.release(earlier);
    }
  }

  private addRequest(next: Waiting): void {
    const { reply, isFailed, pairKey } = next.call;
    this.makeWayFor(next);
    const early = this.keyed.get(pairKey ?? '');
    if (!reply && early && !early.call.request && agree(early.owner, next.owner)) return void this.join(next, early);
    if (reply || isFailed) return void this.take(next.call, next.line);
    this.open.push(next);
    const oldest = this.open.length > MOST_OPEN ? this.open.shift() : undefined;
    if (oldest && !oldest.call.pairKey) this.release(oldest);
    if (pairKey) this.wait(pairKey, next);
  }

  private addReply(next: Waiting): void {
    const { reply, pairKey } = next.call;
    const candidates = this.candidatesFor(next);
    const asked = candidates.at(-1);
    if (!asked) return void (pairKey ? this.wait(pairKey, next) : this.release(next));
    if (candidates.every(({ owner }) => isDeepStrictEqual(owner, asked.owner))) return void this.join(asked, next);
    for (const candidate of candidates) candidate.isDoubted = true;
    this.unplaced++;
    if (reply) this.fault(AMBIGUOUS_ANSWER, next.line);
  }

  private candidatesFor({ call: { pairKey }, owner }: Waiting): Waiting[] {
    const keyed = this.keyed.get(pairKey ?? '');
    const fitting = [...this.open, ...(keyed?.call.request ? [keyed] : [])].filter((each) => agree(each.owner, owner));
    const namesakes = fitting.filter(({ call }) => pairKey && call.pairKey === pairKey);
    const possible = namesakes.length > 0 ? namesakes : fitting.filter(({ call }) => !pairKey || !call.pairKey);
    const named = possible.filter((each) => share(each.owner, owner));
    return named.length > 0 ? named : possible;
  }

  /** With as many answers as requests, all have had theirs, and what follows is clear again. */
  private closeDoubted(): void {
    const doubted = this.open.filter(({ isDoubted }) => isDoubted);
    if (doubted.length > this.unplaced) return;
    this.unplaced = 0;
    for (const waiting of doubted) {
      this.close(waiting);
      if (!waiting.call.pairKey) this.release(waiting);
    }
  }

  private wait(pairKey: string, waiting: Waiting): void {
    const namesake = this.keyed.get(pairKey);
    if (namesake) this.release(namesake);
    if (this.waitingMessages > MOST_WAITING_MESSAGES) for (const older of this.keyed.values()) this.release(older);
    this.keyed.set(pairKey, waiting);
    this.waitingMessages += waiting.call.request?.length ?? 1;
  }

  private join(asked: Waiting, answered: Waiting): void {
    this.close(asked);
    this.forget(asked);
    this.forget(answered);
    const [first, second] = [asked.call, answered.call];
    const holders = [...first.holders, ...second.holders];
    const measures = { ...second.measures, at: first.measures.at ?? second.measures.at };
    this.take({ ...first, reply: second.reply, isFailed: second.isFailed, holders, measures }, asked.line);
  }

  private release(waiting: Waiting): void {
    this.forget(waiting);
    if (!waiting.isTaken) this.take(waiting.call, waiting.line);
    waiting.isTaken = true;
  }

  private close(waiting: Waiting): void {
    this.open = this.open.filter((other) => other !== waiting);
  }

  private forget(waiting: Waiting): void {
    const { pairKey = '', request } = waiting.call;
    if (this.keyed.get(pairKey) !== waiting) return;
    this.keyed.delete(pairKey);
    this.waitingMessages -= request?.length ?? 1;
  }
}

function ownerOf(names: Names): Owner {
  return [names.space, personOf(names), names.session];
}

function agree(first: Owner, second: Owner): boolean {
  return first.every((name, index) => !name || !second[index] || name === second[index]);
}

/** They agree, and both name the user or the session. */
function share(first: Owner, second: Owner): boolean {
  return agree(first, second) && first.some((name, index) => index > 0 && name && name === second[index]);
}

/** A whole conversation waits for nothing, unless it is a prefilled answer that the very next value completes. */
function endsWithAnswer({ request }: Call): boolean {
  return keywordIn(fieldsIn(request?.at(-1)).role) === 'assistant';
}

/** A request that is tried again, or that the conversation has moved past, gets no answer any more. */
function repeats(later: Call, { request = [] }: Call): boolean {
  return later.request?.some((message) => isDeepStrictEqual(message, request.at(-1))) ?? false;
}
