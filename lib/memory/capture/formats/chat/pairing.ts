import type { Call } from './call.js';

/** A batch's results follow all of its requests, of which OpenAI takes 50,000 in one. */
const MOST_WAITING_MESSAGES = 150_000;

interface Waiting {
  readonly call: Call;
  readonly line: number;
}

/** Joins a request and a reply that are logged apart: by the key that they share, else as neighbours. */
export class Pairing {
  private readonly keyed = new Map<string, Waiting>();
  private last?: Waiting;
  private waitingMessages = 0;

  constructor(private readonly take: (call: Call, line: number) => void) {}

  get awaitsReply(): boolean {
    return this.last !== undefined;
  }

  add(call: Call, line: number): void {
    const { request, reply, pairKey, isFailed } = call;
    const other = pairKey === undefined ? undefined : this.keyed.get(pairKey);
    const asked = request ? undefined : (other?.call.request && other) || this.last;
    if (asked && (asked === other || !pairKey || !asked.call.pairKey)) return void this.join(asked, { call, line });
    if (request && !reply && other && !other.call.request) return void this.join({ call, line }, other);
    if (this.last && !this.last.call.pairKey) this.release(this.last);
    this.last = undefined;
    if (request && (reply || isFailed)) return void this.take(call, line);
    this.wait({ call, line }, other);
  }

  end(): void {
    for (const waiting of this.keyed.values()) this.release(waiting);
    if (this.last) this.release(this.last);
  }

  private wait(waiting: Waiting, namesake: Waiting | undefined): void {
    const { request, pairKey } = waiting.call;
    if (request) this.last = waiting;
    if (pairKey === undefined) return void (request || this.release(waiting));
    if (namesake) this.release(namesake);
    if (this.waitingMessages > MOST_WAITING_MESSAGES) for (const older of this.keyed.values()) this.release(older);
    this.keyed.set(pairKey, waiting);
    this.waitingMessages += request?.length ?? 1;
  }

  private join(asked: Waiting, answered: Waiting): void {
    this.forget(asked);
    this.forget(answered);
    const [first, second] = [asked.call, answered.call];
    const holders = [...first.holders, ...second.holders];
    const measures = { ...second.measures, at: first.measures.at ?? second.measures.at };
    this.take({ ...first, reply: second.reply, isFailed: second.isFailed, holders, measures }, asked.line);
  }

  private release(waiting: Waiting): void {
    this.forget(waiting);
    this.take(waiting.call, waiting.line);
  }

  private forget(waiting: Waiting): void {
    const { pairKey = '', request } = waiting.call;
    if (this.last === waiting) this.last = undefined;
    if (this.keyed.get(pairKey) !== waiting) return;
    this.keyed.delete(pairKey);
    this.waitingMessages -= request?.length ?? 1;
  }
}
