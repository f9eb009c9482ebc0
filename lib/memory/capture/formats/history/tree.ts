import type { Thread } from './thread.js';

/** Many conversations may hold the same two turns in a row. Only the latest are looked at, to keep the work linear. */
const MOST_ALIKE = 8;
const MOST_TRIES = 32;

/** One turn, below those that came before it. */
export interface Place {
  readonly number: number;
  readonly key: string;
  readonly parent?: Place;
  /** The first that reached it. A root has none. */
  readonly thread?: Thread;
  readonly eventId?: string;
  isLast: boolean;
  /** How many model calls were seen to end here. */
  replies: number;
}

/** The conversations seen so far, as a tree of their turns for each scope. */
export class Tree {
  private readonly places = new Map<string, Place>();
  private readonly byLastTwo = new Map<string, Place[]>();
  private made = 0;

  get size(): number {
    return this.places.size;
  }

  root(scope: string): Place {
    const root = this.places.get(scope) ?? { number: this.made++, key: scope, isLast: true, replies: 0 };
    this.places.set(scope, root);
    return root;
  }

  grow(root: Place, parent: Place, turn: Pick<Place, 'key' | 'thread' | 'eventId'>): Place {
    const place = { ...turn, number: this.made++, parent, isLast: true, replies: 0 };
    parent.isLast = false;
    this.places.set(`${parent.number} ${turn.key}`, place);
    const pair = pairOf(root, parent.key, turn.key);
    this.byLastTwo.set(pair, [place, ...(this.byLastTwo.get(pair) ?? []).slice(0, MOST_ALIKE - 1)]);
    return place;
  }

  /** The places of as many of the keys as are known to follow `start`. */
  follow(start: Place, keys: readonly string[]): Place[] {
    const path: Place[] = [];
    for (const key of keys) {
      const next = this.places.get(`${(path.at(-1) ?? start).number} ${key}`);
      if (!next) break;
      path.push(next);
    }
    return path;
  }

  /** Like `follow`, but the first `sent` keys may be a window that has lost its older turns, or all but the first few. */
  find(root: Place, keys: readonly string[], sent: number): Place[] {
    const head = this.follow(root, keys);
    if (head.length > 1 && head.at(-1)?.isLast) return head;
    const endingAt = (end: number): { end: number; last: Place }[] =>
      (this.byLastTwo.get(pairOf(root, keys[end - 2], keys[end - 1])) ?? []).map((last) => ({ end, last }));
    const ends = Array.from({ length: Math.max(0, sent - Math.max(head.length, 1)) }, (_, back) => sent - back);
    const candidates = ends.flatMap(endingAt);
    // A window reaches to where its conversation stood, unless the request is sent a second time.
    const continued = candidates.filter(({ last }) => last.isLast).slice(0, MOST_TRIES);
    const resent = candidates.filter(({ end }) => end === sent);
    for (const { end, last } of [...continued, ...resent]) {
      const window = pathUpFrom(last, keys, end);
      const kept = head.slice(0, end - window.length);
      const isWhole = kept.length + window.length === end && (kept.at(-1) ?? last).thread === last.thread;
      if (isWhole) return [...kept, ...window, ...this.follow(last, keys.slice(end))];
    }
    return head;
  }

  clear(): void {
    this.places.clear();
    this.byLastTwo.clear();
  }
}

function pairOf(root: Place, first = '', second = ''): string {
  return `${root.number} ${first.slice(0, 16)}${second.slice(0, 16)}`;
}

/** The places that lead to `last`, as far back as they agree with the keys before `end`. */
function pathUpFrom(last: Place, keys: readonly string[], end: number): Place[] {
  const path: Place[] = [];
  for (let place: Place | undefined = last; place && place.key === keys[end - path.length - 1]; place = place.parent) {
    path.push(place);
  }
  return path.reverse();
}
