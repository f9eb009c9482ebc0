import { sessionPartition } from '../capture/session-store.js';
import { chunks } from '../collections.js';
import { InjectionCounts } from '../govern/measure/injection-counts.js';
import type { Assignment } from '../govern/rollout/arms.js';
import { notePartition } from '../notes/note-store.js';
import { DAY } from '../ports/clock.js';
import { type Key, TABLE_LIMITS, type Table, type Write } from '../ports/table.js';
import { audienceKey, hashKey, type Scope, type SpaceRef, sessionKey, spaceKey } from '../scope.js';
import { pointerKey } from '../storage/pointer-list.js';
import { getRow, queryAll } from '../storage/rows.js';

export const USE_DAYS = 30;
/** While the table takes no writes, older records are dropped past this number. */
const MAX_UNSAVED = 10_000;
/** Each takes up to three writes. */
const USES_A_TRANSACTION = 25;

/** What one injection or check offered. It holds nothing of the task or the call. */
export interface Use extends Scope {
  readonly id: string;
  readonly type: 'injection' | 'check';
  readonly session?: string;
  readonly at: string;
  readonly notes: readonly { readonly id: string; readonly version: number }[];
  /** The ids of notes that it would have held, but for the holdout. */
  readonly withheld?: readonly string[];
  /** The arm of each note that it entered in a trial. */
  readonly arms?: readonly Assignment[];
  /** The passages that it held. A passage is the reader's own or the space's, so its session is named by key. */
  readonly passages?: readonly { readonly sessionKey: string; readonly event: string }[];
  /** The size of an injection's context. */
  readonly bytes?: number;
}

export type SessionUse = Pick<Use, 'id' | 'at' | 'notes' | 'withheld' | 'arms' | 'bytes'> & Partial<Pick<Use, 'type'>>;

interface OfferCount {
  readonly count: number;
  /** Epoch milliseconds. */
  readonly lastAt: number;
}

/**
 * Records of use, and each note's count of offers. Both wait in this process until they are saved, so that the
 * platform chooses when a read pays for a write. What waits is read along with what is stored.
 */
export class UseStore {
  /** Saved with the notes' counts. */
  readonly injections = new InjectionCounts();
  private readonly unsaved = new Map<string, Use>();
  /** By the note's partition. */
  private readonly uncounted = new Map<string, OfferCount>();

  constructor(private readonly table: Table) {}

  add(use: Use): void {
    this.unsaved.set(use.id, use);
    const [oldest] = this.unsaved.keys();
    if (oldest && this.unsaved.size > MAX_UNSAVED) this.unsaved.delete(oldest);
    for (const { id } of use.notes) this.count(notePartition(use.tenant, id), { count: 1, lastAt: Date.parse(use.at) });
  }

  /** Forgets records that are not saved yet, and takes back their offers. */
  drop(matches: (use: Use) => boolean): void {
    for (const use of [...this.unsaved.values()].filter(matches)) {
      this.unsaved.delete(use.id);
      for (const { id } of use.notes) {
        const partition = notePartition(use.tenant, id);
        const waiting = this.uncounted.get(partition);
        if (waiting && waiting.count > 1) this.uncounted.set(partition, { ...waiting, count: waiting.count - 1 });
        else this.uncounted.delete(partition);
      }
    }
  }

  async get(tenant: string, id: string): Promise<Use | undefined> {
    const use = this.unsaved.get(id) ?? (await getRow<Use>(this.table, useKey(tenant, id)))?.value;
    return use?.tenant === tenant ? use : undefined;
  }

  /** In no particular order. One that is being saved may come twice. */
  async inSession(key: string): Promise<SessionUse[]> {
    const waiting = [...this.unsaved.values()].filter((use) => sessionKeyOf(use) === key);
    const rows = await queryAll<SessionUse>(this.table, sessionPartition(key), 'use#');
    return [...rows.map((row) => row.value), ...waiting];
  }

  /** How often each of these notes was offered. */
  async offerCounts(tenant: string, notes: readonly string[]): Promise<number[]> {
    const keys = notes.map((id) => countKey(notePartition(tenant, id)));
    const waiting = keys.map(({ partition }) => this.uncounted.get(partition)?.count ?? 0);
    const rows = await this.table.get<OfferCount>(keys);
    return waiting.map((count, n) => count + (rows[n]?.value.count ?? 0));
  }

  /** When each of these notes was last offered, in epoch milliseconds; 0 if never. */
  async lastOffered(tenant: string, notes: readonly string[]): Promise<number[]> {
    const keys = notes.map((id) => countKey(notePartition(tenant, id)));
    const waiting = keys.map(({ partition }) => this.uncounted.get(partition)?.lastAt ?? 0);
    const rows = await this.table.get<OfferCount>(keys);
    return waiting.map((at, n) => Math.max(at, rows[n]?.value.lastAt ?? 0));
  }

  /** What fails waits for the next call. @param table Another way into the same table. */
  async saveRecords(table: Table = this.table): Promise<void> {
    for (const uses of chunks([...this.unsaved.values()], USES_A_TRANSACTION)) {
      await table.transact(uses.flatMap(useWrites));
      for (const { id } of uses) this.unsaved.delete(id);
    }
  }

  /** The rows that `saveCounts` would read after an injection that offered these notes. */
  countKeys(ref: SpaceRef, now: number, notes: readonly string[]): Key[] {
    const partitions = [...this.uncounted.keys(), ...notes.map((id) => notePartition(ref.tenant, id))];
    return [...partitions.map(countKey), ...this.injections.keys(ref, now)];
  }

  /** What fails, as when another process counts the same note, waits for the next call. */
  async saveCounts(table: Table = this.table): Promise<void> {
    const results = await Promise.allSettled([this.saveOffers(table), this.injections.save(table)]);
    for (const result of results) if (result.status === 'rejected') throw result.reason;
  }

  private async saveOffers(table: Table): Promise<void> {
    for (const partitions of chunks([...this.uncounted.keys()], TABLE_LIMITS.transactionWrites)) {
      const rows = await table.get<OfferCount>(partitions.map(countKey));
      const taken = partitions.flatMap((partition, n) => {
        const added = this.uncounted.get(partition);
        this.uncounted.delete(partition);
        return added ? { partition, added, row: rows[n] } : [];
      });
      try {
        await table.transact(
          taken.map(({ partition, added, row }) => ({
            put: countKey(partition),
            value: sum(added, row?.value),
            expect: row?.stamp ?? null,
          })),
        );
      } catch (error) {
        for (const { partition, added } of taken) this.count(partition, added);
        throw error;
      }
    }
  }

  private count(partition: string, added: OfferCount): void {
    this.uncounted.set(partition, sum(added, this.uncounted.get(partition)));
  }
}

function sum(a: OfferCount, b: OfferCount | undefined): OfferCount {
  return b ? { count: a.count + b.count, lastAt: Math.max(a.lastAt, b.lastAt) } : a;
}

export function useKey(tenant: string, id: string): Key {
  return { partition: `use#${hashKey(tenant, id)}`, sort: 'head' };
}

export function useList(ref: Scope): string {
  return `uses#${spaceKey(ref)}`;
}

function countKey(partition: string): Key {
  return { partition, sort: 'offered' };
}

function sessionKeyOf({ session, ...scope }: Use): string | undefined {
  return session === undefined ? undefined : sessionKey({ ...scope, session });
}

/** The space's list is sorted by audience first, so that it also finds one user's records. */
export function useWrites(use: Use): Write[] {
  const { tenant, id, type, at, notes, withheld, arms, bytes } = use;
  const expiresAt = Date.parse(at) + USE_DAYS * DAY;
  const session = sessionKeyOf(use);
  const inSession = session && { partition: sessionPartition(session), sort: `use#${at}#${id}` };
  return [
    { put: useKey(tenant, id), value: use, expiresAt },
    { put: pointerKey(useList(use), `${audienceKey(use)}#${at}#${id}`), value: id, expiresAt },
    ...(inSession ? [{ put: inSession, value: { id, type, at, notes, withheld, arms, bytes }, expiresAt }] : []),
  ];
}
