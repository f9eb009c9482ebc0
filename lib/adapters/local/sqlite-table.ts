import { randomUUID } from 'node:crypto';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { chunks } from '../../memory/collections.js';
import type { Clock } from '../../memory/ports/clock.js';
import {
  type Key,
  type Range,
  type Row,
  type Stamp,
  type Table,
  type Write,
  WriteConflict,
} from '../../memory/ports/table.js';
import { type CheckedWrite, checkKey, checkQuery, checkWrites } from '../../memory/ports/table-limits.js';
import type { Database } from './database.js';
import { purgeExpiredRows } from './sqlite-purge.js';
import type { SqlValue } from './sqlite-values.js';

// With a rowid and the value last, no search for a key or a stamp has to page through a large value.
const SCHEMA = `
  CREATE TABLE IF NOT EXISTS table_rows (
    partition_key TEXT NOT NULL,
    sort_key TEXT NOT NULL,
    stamp TEXT NOT NULL,
    expires_at REAL,
    json TEXT NOT NULL,
    PRIMARY KEY (partition_key, sort_key)
  );
  CREATE INDEX IF NOT EXISTS table_rows_by_expiry ON table_rows (expires_at) WHERE expires_at IS NOT NULL`;

const LIVE = '(expires_at IS NULL OR expires_at > ?)';
const LIVE_ROW = `FROM table_rows WHERE partition_key = ? AND sort_key = ? AND ${LIVE}`;
const SELECT_STAMP = `SELECT stamp ${LIVE_ROW}`;
const SELECT_ONE = `SELECT stamp, json ${LIVE_ROW}`;
// CROSS JOIN fixes the order: one index search a key.
const SELECT_MANY = `
  SELECT group_concat('[' || asked.key || ',' || json_quote(stamp) || ',' || table_rows.json || ']') AS found
  FROM json_each(?) AS asked CROSS JOIN table_rows
  WHERE partition_key = asked.value ->> 0 AND sort_key = asked.value ->> 1 AND ${LIVE}`;
/** So many of the largest rows still fit in one string. */
const ROWS_A_READ = 500;
const selectRange = (order: 'ASC' | 'DESC'): string => `
  SELECT group_concat('[' || json_quote(sort_key) || ',' || json_quote(stamp) || ',' || json || ']') AS found FROM (
    SELECT sort_key, stamp, json FROM table_rows
    WHERE partition_key = ? AND sort_key >= ? AND sort_key < ? AND ${LIVE} ORDER BY sort_key ${order} LIMIT +?
  )`;
const SELECT_ASCENDING = selectRange('ASC');
const SELECT_DESCENDING = selectRange('DESC');
const PUT = `
  INSERT INTO table_rows (partition_key, sort_key, stamp, expires_at, json) VALUES (?, ?, ?, ?, ?)
  ON CONFLICT DO UPDATE SET stamp = excluded.stamp, expires_at = excluded.expires_at, json = excluded.json`;
const DELETE = 'DELETE FROM table_rows WHERE partition_key = ? AND sort_key = ?';

const FIRST_KEY_CHARACTER = ' ';
const PAST_KEY_CHARACTERS = '\x7f';
const READS_A_TURN = 1000;

interface Stored {
  readonly stamp: Stamp;
  readonly json: string;
}

export class SqliteTable implements Table {
  private reads = 0;

  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
  ) {
    database.exec(SCHEMA);
  }

  async get<Value>(keys: readonly Key[]): Promise<(Row<Value> | undefined)[]> {
    for (const key of keys) checkKey(key);
    if (this.isTimeToYield()) await nextTurn();
    return chunks(keys, ROWS_A_READ).flatMap((some) => this.find<Value>(some));
  }

  async query<Value>(partition: string, range: Range): Promise<Row<Value>[]> {
    checkQuery(partition, range);
    if (this.isTimeToYield()) await nextTurn();
    const rows: Row<Value>[] = [];
    for (let more = true; more && rows.length < range.limit; ) {
      const limit = Math.min(ROWS_A_READ, range.limit - rows.length);
      const page = this.findRange<Value>(partition, { ...range, after: rows.at(-1)?.sort ?? range.after, limit });
      rows.push(...page);
      more = page.length === limit;
    }
    return rows;
  }

  async transact(writes: readonly Write[]): Promise<Stamp> {
    const checked = checkWrites(writes);
    const stamp = randomUUID();
    if (checked.length === 0) return stamp;
    this.database.transaction(() => {
      const now = this.clock.now();
      if (!checked.every((write) => this.meetsExpectation(write, now))) throw new WriteConflict();
      for (const write of checked) this.apply(write, stamp);
    });
    return stamp;
  }

  /** Frees the space of expired rows. Reads already pass over them. */
  purgeExpired(): void {
    purgeExpiredRows(this.database, 'table_rows', this.clock.now());
  }

  /** libsql frees its cursors only when the event loop turns, which a long chain of awaited reads never lets it do. */
  private isTimeToYield(): boolean {
    return ++this.reads % READS_A_TURN === 0;
  }

  private find<Value>(keys: readonly Key[]): (Row<Value> | undefined)[] {
    const now = this.clock.now();
    if (keys.length === 1) {
      const { partition, sort } = keys[0] as Key;
      const stored = this.database.get<Stored>(SELECT_ONE, partition, sort, now);
      return [stored && { partition, sort, value: JSON.parse(stored.json) as Value, stamp: stored.stamp }];
    }
    const asked = JSON.stringify(keys.map(({ partition, sort }) => [partition, sort]));
    const rows: (Row<Value> | undefined)[] = keys.map(() => undefined);
    for (const [position, stamp, value] of this.select<number, Value>(SELECT_MANY, asked, now)) {
      const { partition, sort } = keys[position] as Key;
      rows[position] = { partition, sort, value, stamp };
    }
    return rows;
  }

  private findRange<Value>(partition: string, range: Range): Row<Value>[] {
    const { from, below } = boundsOf(range);
    const sql = range.descending ? SELECT_DESCENDING : SELECT_ASCENDING;
    const found = this.select<string, Value>(sql, partition, from, below, this.clock.now(), range.limit);
    return found.map(([sort, stamp, value]) => ({ partition, sort, value, stamp }));
  }

  /** One JSON value crosses from SQLite faster than many rows do. */
  private select<Place, Value>(sql: string, ...parameters: SqlValue[]): [Place, Stamp, Value][] {
    return JSON.parse(`[${this.database.get<{ found: string | null }>(sql, ...parameters)?.found ?? ''}]`);
  }

  private meetsExpectation({ key, expect }: CheckedWrite, now: number): boolean {
    if (expect === undefined) return true;
    const stored = this.database.get<{ stamp: Stamp }>(SELECT_STAMP, key.partition, key.sort, now);
    return (stored?.stamp ?? null) === expect;
  }

  private apply(write: CheckedWrite, stamp: Stamp): void {
    const { partition, sort } = write.key;
    if (write.action === 'put') this.database.run(PUT, partition, sort, stamp, write.expiresAt ?? null, write.json);
    if (write.action === 'delete') this.database.run(DELETE, partition, sort);
  }
}

/** `prefix` and `after` as one interval, because SQLite seeks by only one bound on each side. */
function boundsOf({ prefix = '', after, descending }: Range): { from: string; below: string } {
  const from = prefix;
  const below = prefix + PAST_KEY_CHARACTERS;
  if (after === undefined) return { from, below };
  if (descending) return { from, below: after < below ? after : below };
  return { from: after < from ? from : after + FIRST_KEY_CHARACTER, below };
}
