import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { Database } from '../../bench/learning/database.js';
import { tempFolder } from '../support/temp-folder.js';
import { writeShop } from './shop.js';

const ENDLESS = 'WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers)';

function shop(timeoutMs?: number) {
  const folder = tempFolder();
  const database = new Database(writeShop(folder).database, timeoutMs);
  onTestFinished(() => database.close());
  return { database, folder };
}

describe("the benchmark's database", () => {
  it('lists its tables', async () => {
    expect(await shop().database.schema()).toBe('orders(region,amount)');
  });

  it('writes nothing', async () => {
    const { database, folder } = shop();
    const before = readdirSync(folder);
    expect(await database.query('WITH none AS (SELECT 1) DELETE FROM orders RETURNING 1')).toEqual({
      error: 'attempt to write a readonly database',
    });
    expect(await database.query(`VACUUM INTO '${join(folder, 'copy')}'`)).toEqual({ error: 'only SELECT is allowed' });
    expect(await database.query('SELECT count(*) FROM orders; DROP TABLE orders')).toEqual({ rows: [[14]] });
    expect(await database.query('SELECT count(*) FROM orders')).toEqual({ rows: [[14]] });
    expect(readdirSync(folder)).toEqual(before);
  });

  it('stops an endless query, and answers the next', async () => {
    const { database } = shop(2000);
    expect(await database.query(`${ENDLESS} SELECT max(n) FROM numbers`)).toEqual({ error: 'the query took too long' });
    expect(await database.query(`${ENDLESS} SELECT n FROM numbers`)).toEqual({ rows: [[1], [2], [3], [4], [5]] });
  });

  it('says when the file is missing', () => {
    expect(() => new Database(join(tempFolder(), 'absent.sqlite'))).toThrow('There is no database at');
  });
});
