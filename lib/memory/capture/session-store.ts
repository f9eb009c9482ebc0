import { isDefined } from '../collections.js';
import { shortTermPointer } from '../govern/forget/writes.js';
import type { Key, Row, Table, Write } from '../ports/table.js';
import { audienceKey, hashKey, type Scope, type SpaceRef, spaceKey } from '../scope.js';
import { type Page, type PageRequest, pageTargets, pointerKey, readPointers } from '../storage/pointer-list.js';
import { getRow } from '../storage/rows.js';
import { type ModelStage, type SessionHead, type SessionState, stateOf } from './session.js';

/** A count of waiting sessions stops here. */
export const MAX_COUNTED = 10_000;
const MAX_ARRIVING_COUNTED = 100;

export function sessionPartition(key: string): string {
  return `session#${key}`;
}

export function sessionHeadKey(key: string): Key {
  return { partition: sessionPartition(key), sort: 'head' };
}

interface SessionPointer {
  readonly key: string;
}

const lists = {
  ofSpace: (ref: SpaceRef): string => `sessions#${spaceKey(ref)}`,
  ofUser: (scope: Scope): string => `sessions#${audienceKey(scope)}`,
  named: (ref: SpaceRef, session: string): string => `sessions#${hashKey(spaceKey(ref), session)}`,
  pending: (ref: SpaceRef): string => `pending#${spaceKey(ref)}`,
  arriving: (ref: SpaceRef): string => `arriving#${spaceKey(ref)}`,
  waiting: (ref: SpaceRef, stage: ModelStage): string => `${stage}#${spaceKey(ref)}`,
  calling: (ref: SpaceRef, tool: string): string => `calling#${hashKey(spaceKey(ref), tool)}`,
};

/** Sessions' heads, and the pointers that find them. */
export class SessionStore {
  constructor(private readonly table: Table) {}

  get(key: string): Promise<Row<SessionHead> | undefined> {
    return getRow(this.table, sessionHeadKey(key));
  }

  /** Leaves out sessions that do not exist. */
  async getMany(keys: readonly string[]): Promise<Row<SessionHead>[]> {
    return (await this.table.get<SessionHead>(keys.map(sessionHeadKey))).filter(isDefined);
  }

  /** The writes, at most nine, that replace a head and keep its pointers true. They fail if `before` is stale. */
  writes(before: Row<SessionHead> | undefined, after: SessionHead): Write[] {
    const name = (key: Key): string => `${key.partition} ${key.sort}`;
    const missingFrom = (keys: Key[], others: Key[]): Key[] =>
      keys.filter((key) => !others.some((other) => name(other) === name(key)));
    const [old, next] = [before ? pointersOf(before.value) : [], pointersOf(after)];
    return [
      { put: sessionHeadKey(after.key), value: after, expect: before?.stamp ?? null },
      ...missingFrom(old, next).map((key) => ({ delete: key })),
      ...missingFrom(next, old).map((key) => ({ put: key, value: { key: after.key } })),
    ];
  }

  /** Enters a session among those that a backtest of this tool reads. */
  callingWrite(head: SessionHead, tool: string): Write {
    return { put: this.callingKey(head, tool), value: { key: head.key } };
  }

  callingKey(head: SessionHead, tool: string): Key {
    return pointerKey(lists.calling(head, tool), `${head.startedAt}#${head.key}`);
  }

  /** The writes that delete a head and its pointers. They fail if it is stale. */
  deletes({ value, stamp }: Row<SessionHead>): Write[] {
    return [{ delete: sessionHeadKey(value.key), expect: stamp }, ...pointersOf(value).map((key) => ({ delete: key }))];
  }

  /** Newest first: one user's sessions by their `audienceKey`, or with none the whole space's. */
  within(ref: SpaceRef, audience: string | undefined, request: PageRequest): Promise<Page<SessionHead>> {
    return this.page(audience ? `sessions#${audience}` : lists.ofSpace(ref), {}, request);
  }

  /** Newest first. With no user, every user's. */
  list(scope: Scope, filter: { state?: SessionState }, request: PageRequest): Promise<Page<SessionHead>> {
    const list = scope.user === undefined ? lists.ofSpace(scope) : lists.ofUser(scope);
    return this.page(list, filter, request);
  }

  private page(list: string, filter: { state?: SessionState }, request: PageRequest): Promise<Page<SessionHead>> {
    return pageTargets<SessionPointer, SessionHead>(this.table, [list], request, async (pointers) => {
      const rows = await this.table.get<SessionHead>(pointers.map(({ key }) => sessionHeadKey(key)));
      return rows.map((row) =>
        row && (!filter.state || stateOf(row.value).state === filter.state) ? row.value : undefined,
      );
    });
  }

  /** Sessions of any user that go by this id. */
  named(ref: SpaceRef, session: string, limit: number): Promise<SessionHead[]> {
    return this.follow(lists.named(ref, session), limit, false);
  }

  /** Sessions that wait for a dream, in the order that it should read them. */
  pending(ref: SpaceRef, limit: number): Promise<SessionHead[]> {
    return this.follow(lists.pending(ref), limit, false);
  }

  /** Sessions that wait for the model, in the order that it should read them. */
  waiting(ref: SpaceRef, stage: ModelStage, limit: number): Promise<SessionHead[]> {
    return this.follow(lists.waiting(ref, stage), limit, false);
  }

  /** The sessions that called this tool, latest first. */
  calling(ref: SpaceRef, tool: string, limit: number): Promise<SessionHead[]> {
    return this.follow(lists.calling(ref, tool), limit, true);
  }

  /** Sessions that wait for the sanitizer, for a dream or for the model. */
  countWaiting(ref: SpaceRef): Promise<number> {
    return this.count([lists.pending(ref), lists.arriving(ref), lists.waiting(ref, 'reflect')]);
  }

  /** Sessions that wait for the sanitizer or for the miners. */
  countUnread(ref: SpaceRef): Promise<number> {
    return this.count([lists.pending(ref), lists.arriving(ref)]);
  }

  private async count(waiting: readonly string[]): Promise<number> {
    const rows = await readPointers<SessionPointer>(this.table, waiting, { limit: MAX_COUNTED });
    return new Set(rows.map((row) => row.value.key)).size;
  }

  /** Sessions with a log that the sanitizer has not reached. One that it failed on is not among them. */
  async countArriving(ref: SpaceRef): Promise<number> {
    const heads = await this.follow(lists.arriving(ref), MAX_ARRIVING_COUNTED, false);
    return heads.filter((head) => head.arriving > 0).length;
  }

  private async follow(list: string, limit: number, descending: boolean): Promise<SessionHead[]> {
    const pointers = await readPointers<SessionPointer>(this.table, [list], { limit, descending });
    return (await this.getMany(pointers.map((row) => row.value.key))).map((row) => row.value);
  }
}

function pointersOf(head: SessionHead): Key[] {
  const byAge = `${head.createdAt}#${head.key}`;
  return [
    pointerKey(lists.ofSpace(head), byAge),
    pointerKey(lists.named(head, head.session), byAge),
    head.user === undefined ? undefined : pointerKey(lists.ofUser(head), byAge),
    shortTermPointer(head),
    head.pending && pointerKey(lists.pending(head), head.pending.sort),
    head.waiting && pointerKey(lists.waiting(head, head.waiting.stage), head.waiting.sort),
    head.arriving > 0 || head.failing ? pointerKey(lists.arriving(head), head.key) : undefined,
  ].filter(isDefined);
}
