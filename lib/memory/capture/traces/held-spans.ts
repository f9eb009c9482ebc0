import { randomBytes, randomUUID } from 'node:crypto';
import { chunks, groupBy } from '../../collections.js';
import type { Memory } from '../../memory.js';
import { DAY, isoTime } from '../../ports/clock.js';
import { type Key, TABLE_LIMITS } from '../../ports/table.js';
import { hashKey } from '../../scope.js';
import { retryOnConflict } from '../../storage/retry.js';
import { getRow, queryAll, sortable } from '../../storage/rows.js';
import type { Labels } from '../formats/otel/labels.js';
import type { Span } from '../formats/otel/span.js';
import { decrypt, encrypt } from '../seal.js';

/** For a sender that never comes back. */
const HELD_DAYS = 7;
const ROW_CHARACTERS = TABLE_LIMITS.valueBytes - 1000;
const ROWS_AT_ONCE = Math.floor(TABLE_LIMITS.transactionBytes / TABLE_LIMITS.valueBytes) - 1;

/** What a span that comes after its root needs to know of the trace. */
export interface Outline {
  readonly labels: readonly Labels[];
  readonly hasModels: boolean;
}

export interface Held {
  readonly spans: Span[];
  /** When the first of them came. */
  readonly since?: number;
  /** To be deleted once the spans are captured. */
  readonly keys: Key[];
}

interface Sealed {
  readonly at: number;
  readonly sealed: string;
}

interface Waiting {
  readonly dueAt: number;
  readonly size: number;
}

/**
 * One sender's spans that wait for the root of their trace. Nobody knows yet whose they are, so they are sealed with
 * the key of their day, which expires.
 */
export class HeldSpans {
  private readonly dayKeys = new Map<number, Promise<string>>();

  constructor(
    private readonly memory: Memory,
    private readonly sender: string,
  ) {}

  /** Gives the size of all that the trace has waiting, as JSON. Writers that race may undercount it. */
  async hold(trace: string, spans: readonly Span[], waitMs: number): Promise<number> {
    const { table } = this.memory;
    const partition = this.partitionOf(trace);
    const { at, sealed } = await this.seal(spans);
    const expiresAt = at + HELD_DAYS * DAY;
    const waitingKey = { partition, sort: 'held#waiting' };
    const before = (await getRow<Waiting>(table, waitingKey))?.value ?? { dueAt: at + waitMs, size: 0 };
    const waiting = { ...before, size: before.size + JSON.stringify(spans).length };
    const [piece, rows] = [randomUUID(), Math.ceil(sealed.length / ROW_CHARACTERS)];
    const parts = Array.from({ length: rows }, (_, n) => ({
      put: { partition, sort: `held#part#${piece}#${sortable(n)}` },
      value: { at, piece, rows, sealed: sealed.slice(n * ROW_CHARACTERS, (n + 1) * ROW_CHARACTERS) },
      expiresAt,
    }));
    const listing = [
      { put: waitingKey, value: waiting, expiresAt },
      { put: this.dueKey(trace, waiting), value: trace, expiresAt },
    ];
    for (const [n, step] of chunks(parts, ROWS_AT_ONCE).entries()) {
      await retryOnConflict(() => table.transact(n === 0 ? [...listing, ...step] : step));
    }
    return waiting.size;
  }

  /** A piece that is still being written is left to its writer, who looks for the outline afterwards. */
  async read(trace: string): Promise<Held> {
    type Part = Sealed & { piece: string; rows: number };
    const rows = await queryAll<Part | Waiting>(this.memory.table, this.partitionOf(trace), 'held#');
    const parts = rows.flatMap(({ value, ...key }) => ('piece' in value ? [{ key, ...value }] : []));
    const pieces = [...groupBy(parts, ({ piece }) => piece).values()].filter((own) => own.length === own[0].rows);
    const opened = pieces
      .sort(([a], [b]) => a.at - b.at)
      .map((own) => this.unseal<Span[]>({ at: own[0].at, sealed: own.map(({ sealed }) => sealed).join('') }));
    const listing = rows.flatMap(({ value, ...key }) => ('dueAt' in value ? [key, this.dueKey(trace, value)] : []));
    const keys = [...pieces.flat().map(({ key }) => key), ...(pieces.flat().length === parts.length ? listing : [])];
    return { spans: (await Promise.all(opened)).flat(), since: pieces[0]?.[0].at, keys };
  }

  /** Traces that have waited too long. */
  async overdue(limit: number): Promise<{ trace: string; key: Key }[]> {
    const now = isoTime(this.memory.clock.now());
    const rows = await this.memory.table.query<string>(`traces#${this.sender}`, { limit });
    return rows.filter(({ sort }) => sort < now).map(({ value: trace, ...key }) => ({ trace, key }));
  }

  /** Present for a day after the trace's root came. */
  async outline(trace: string): Promise<Outline | undefined> {
    const row = await getRow<Sealed>(this.memory.table, { partition: this.partitionOf(trace), sort: 'outline' });
    return row && this.unseal(row.value);
  }

  async close(trace: string, outline: Outline): Promise<void> {
    const value = await this.seal(outline);
    const put = { partition: this.partitionOf(trace), sort: 'outline' };
    await retryOnConflict(() => this.memory.table.transact([{ put, value, expiresAt: value.at + DAY }]));
  }

  private partitionOf(trace: string): string {
    return `trace#${hashKey(this.sender, trace)}`;
  }

  private dueKey(trace: string, { dueAt }: Waiting): Key {
    return { partition: `traces#${this.sender}`, sort: `${isoTime(dueAt)}#${hashKey(trace)}` };
  }

  private async seal(content: unknown): Promise<Sealed> {
    const at = this.memory.clock.now();
    return { at, sealed: encrypt(await this.keyAt(at), content) };
  }

  private async unseal<Content>({ at, sealed }: Sealed): Promise<Content> {
    return decrypt(await this.keyAt(at), sealed);
  }

  /** It outlives all that it sealed, and lies where no backup keeps it. */
  private keyAt(time: number): Promise<string> {
    const day = Math.floor(time / DAY);
    const { sealingKeys } = this.memory;
    const put = { partition: `holding#${this.sender}#${day}`, sort: 'key' };
    const key =
      this.dayKeys.get(day) ??
      retryOnConflict(async () => {
        const row = await getRow<string>(sealingKeys, put);
        if (row) return row.value;
        const value = randomBytes(32).toString('base64');
        await sealingKeys.transact([{ put, value, expect: null, expiresAt: (day + HELD_DAYS + 2) * DAY }]);
        return value;
      });
    this.dayKeys.set(day, key);
    return key;
  }
}
