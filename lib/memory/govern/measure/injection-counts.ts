import { randomInt } from 'node:crypto';
import { chunks } from '../../collections.js';
import { type Key, TABLE_LIMITS, type Table } from '../../ports/table.js';
import { type SpaceRef, spaceKey } from '../../scope.js';
import { dayOf, type InjectionCount, measureKey } from './store.js';

/** A day's count is spread over so many rows, so that processes seldom meet on one. */
export const INJECTION_ROWS = 8;

interface Waiting extends InjectionCount {
  readonly ref: SpaceRef;
  readonly day: string;
}

/** Counts each space's injections by day, the empty ones too. The counts wait in this process until they are saved. */
export class InjectionCounts {
  private readonly waiting = new Map<string, Waiting>();
  private row = randomInt(INJECTION_ROWS);

  add({ tenant, space }: SpaceRef, now: number, isHit: boolean): void {
    this.hold({ ref: { tenant, space }, day: dayOf(now), injections: 1, hits: Number(isHit) });
  }

  unsaved(ref: SpaceRef): Waiting[] {
    return [...this.waiting.values()].filter((count) => spaceKey(count.ref) === spaceKey(ref));
  }

  /** The rows that `save` would read after one more injection. */
  keys(ref: SpaceRef, now: number): Key[] {
    return [...this.waiting.values(), { ref, day: dayOf(now) }].map((count) => this.keyOf(count));
  }

  drop(ref: SpaceRef): void {
    for (const count of this.unsaved(ref)) this.waiting.delete(nameOf(count));
  }

  /** What fails waits for the next call, which tries another row. */
  async save(table: Table): Promise<void> {
    for (const names of chunks([...this.waiting.keys()], TABLE_LIMITS.transactionWrites)) {
      const taken = names.flatMap((name) => this.waiting.get(name) ?? []);
      for (const name of names) this.waiting.delete(name);
      try {
        await this.write(table, taken);
      } catch (error) {
        for (const count of taken) this.hold(count);
        this.row = randomInt(INJECTION_ROWS);
        throw error;
      }
    }
  }

  private async write(table: Table, counts: readonly Waiting[]): Promise<void> {
    const keyed = counts.map((count) => ({ count, key: this.keyOf(count) }));
    const rows = await table.get<InjectionCount>(keyed.map(({ key }) => key));
    await table.transact(
      keyed.map(({ count, key }, n) => ({
        put: key,
        value: addInjections(count, rows[n]?.value),
        expect: rows[n]?.stamp ?? null,
      })),
    );
  }

  private keyOf({ ref, day }: Pick<Waiting, 'ref' | 'day'>): Key {
    return measureKey(ref, `injections#${day}#${this.row}`);
  }

  private hold(count: Waiting): void {
    this.waiting.set(nameOf(count), { ...count, ...addInjections(count, this.waiting.get(nameOf(count))) });
  }
}

export function addInjections(a: InjectionCount | undefined, b: InjectionCount | undefined): InjectionCount {
  return { injections: (a?.injections ?? 0) + (b?.injections ?? 0), hits: (a?.hits ?? 0) + (b?.hits ?? 0) };
}

function nameOf({ ref, day }: Waiting): string {
  return `${spaceKey(ref)}#${day}`;
}
