import { randomUUID } from 'node:crypto';
import { chunks, groupBy } from '../../collections.js';
import type { Memory } from '../../memory.js';
import { DAY, isoTime } from '../../ports/clock.js';
import { type Key, TABLE_LIMITS } from '../../ports/table.js';
import { hashKey } from '../../scope.js';
import { retryOnConflict } from '../../storage/retry.js';
import { getRow, queryAll, sortable } from '../../storage/rows.js';
import type { Labels } from '../formats/otel/labels.js';
import type { Period } from '../formats/otel/root.js';
import type { Span } from '../formats/otel/span.js';
import type { FirstSaid } from '../formats/otel/story.js';
import { DaySeal, SEALED_DAYS, type Sealed } from './day-seal.js';

const MOST_SAID = 2000;
const ROW_CHARACTERS = TABLE_LIMITS.valueBytes - 1000;
const ROWS_AT_ONCE = Math.floor(TABLE_LIMITS.transactionBytes / TABLE_LIMITS.valueBytes) - 1;

/** What a span that comes after its root needs to know of the trace. */
export interface Outline {
  readonly labels: readonly Labels[];
  readonly hasModels: boolean;
  /** Of a root whose parent is remote. It speaks only for the spans of its time. */
  readonly period?: Period;
}

export interface Held {
  readonly spans: Span[];
  /** When the first of them came. */
  readonly since?: number;
  /** To be deleted once the spans are captured. */
  readonly keys: Key[];
}

interface Waiting {
  readonly dueAt: number;
  readonly size: number;
}

/** One sender's spans that wait for the root of their trace, and what is remembered of its earlier traces. */
export class HeldSpans {
  private readonly seals: DaySeal;

  constructor(
    private readonly memory: Memory,
    private readonly sender: string,
  ) {
    this.seals = new DaySeal(memory, sender);
  }

  /** Gives the size of all that the trace has waiting, as JSON. Writers that race may undercount it. */
  async hold(trace: string, spans: readonly Span[], waitMs: number): Promise<number> {
    const { table } = this.memory;
    const partition = this.partitionOf(trace);
    const { at, sealed } = await this.seals.seal(spans);
    const expiresAt = at + SEALED_DAYS * DAY;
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
      .map((own) => this.seals.unseal<Span[]>({ at: own[0].at, sealed: own.map(({ sealed }) => sealed).join('') }));
    const listing = rows.flatMap(({ value, ...key }) => ('dueAt' in value ? [key, this.dueKey(trace, value)] : []));
    const keys = [...pieces.flat().map(({ key }) => key), ...(pieces.flat().length === parts.length ? listing : [])];
    return { spans: (await Promise.all(opened)).flatMap((spans) => spans ?? []), since: pieces[0]?.[0].at, keys };
  }

  /** Traces that have waited too long. */
  async overdue(limit: number): Promise<{ trace: string; key: Key }[]> {
    const now = isoTime(this.memory.clock.now());
    const rows = await this.memory.table.query<string>(`traces#${this.sender}`, { limit });
    return rows.filter(({ sort }) => sort < now).map(({ value: trace, ...key }) => ({ trace, key }));
  }

  /** Present for a day after the trace's root came. */
  outline(trace: string): Promise<Outline | undefined> {
    return this.get({ partition: this.partitionOf(trace), sort: 'outline' });
  }

  close(trace: string, outline: Outline): Promise<void> {
    return this.put({ partition: this.partitionOf(trace), sort: 'outline' }, outline, DAY);
  }

  /** Lends out what a session's traces have said, and keeps what `tell` adds. */
  async withFirstSaid<Result>(session: string, tell: (firstSaid: FirstSaid) => Result): Promise<Result> {
    const key = { partition: `said#${hashKey(this.sender, session)}`, sort: 'first' };
    const firstSaid: FirstSaid = new Map(await this.get<[string, string][]>(key));
    const before = firstSaid.size;
    const result = tell(firstSaid);
    if (firstSaid.size > before) await this.put(key, [...firstSaid].slice(-MOST_SAID), SEALED_DAYS * DAY);
    return result;
  }

  private async get<Content>(key: Key): Promise<Content | undefined> {
    const row = await getRow<Sealed>(this.memory.table, key);
    return row && this.seals.unseal(row.value);
  }

  private async put(key: Key, content: unknown, lifeMs: number): Promise<void> {
    const value = await this.seals.seal(content);
    await retryOnConflict(() => this.memory.table.transact([{ put: key, value, expiresAt: value.at + lifeMs }]));
  }

  private partitionOf(trace: string): string {
    return `trace#${hashKey(this.sender, trace)}`;
  }

  private dueKey(trace: string, { dueAt }: Waiting): Key {
    return { partition: `traces#${this.sender}`, sort: `${isoTime(dueAt)}#${hashKey(trace)}` };
  }
}
