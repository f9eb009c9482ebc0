import { copyFileSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import Libsql from 'libsql';
import { describe, expect, it } from 'vitest';
import { type Database, openDatabase } from '../../lib/adapters/local/database.js';
import { explained } from '../../lib/adapters/local/sqlite-faults.js';
import type { SqlValue } from '../../lib/adapters/local/sqlite-values.js';
import { tempDatabase, tempDatabasePath } from '../support/temp-database.js';
import { tempFolder } from '../support/temp-folder.js';

const INSERT = 'INSERT INTO items VALUES (?)';

function withItems(path?: string): Database {
  const database = tempDatabase(path);
  database.exec('CREATE TABLE IF NOT EXISTS items (item UNIQUE)');
  return database;
}

function items(database: Database): SqlValue[] {
  return database.all<{ item: SqlValue }>('SELECT item FROM items ORDER BY item').map(({ item }) => item);
}

describe('opening', () => {
  it('sets the file up for durability, erasure and sharing', () => {
    const database = tempDatabase();
    const pragmas = ['journal_mode', 'synchronous', 'secure_delete', 'busy_timeout', 'user_version'];
    const settings = pragmas.flatMap((name) => Object.values(database.get<object>(`PRAGMA ${name}`) ?? {}));
    expect(settings).toEqual(['wal', 2, 1, 30_000, 2]);
  });

  it.skipIf(process.platform === 'win32')('makes the folder and every file for their owner only', () => {
    const folder = join(tempFolder(), 'new');
    withItems(join(folder, 'a.db'));
    const modes = ['.', ...readdirSync(folder)].map((name) => [name, statSync(join(folder, name)).mode & 0o777]);
    expect(Object.fromEntries(modes)).toEqual({ '.': 0o700, 'a.db': 0o600, 'a.db-shm': 0o600, 'a.db-wal': 0o600 });
  });

  it('refuses a newer format, and leaves the file as it was', () => {
    const path = tempDatabasePath();
    const newer = openDatabase(path);
    newer.exec('PRAGMA user_version = 7');
    newer.close();
    const before = readFileSync(path);
    expect(() => openDatabase(path)).toThrow(`${path}: it has format version 7, and this Somni reads version 2.`);
    expect(readFileSync(path).equals(before)).toBe(true);
  });

  it('names a file that is no database', () => {
    const path = tempDatabasePath();
    writeFileSync(path, 'Some other file. '.repeat(100));
    expect(() => openDatabase(path)).toThrow(`${path}: somni.db is damaged, or is not a database`);
  });
});

describe('statements', () => {
  it.each<[SqlValue]>([[null], [1.5], ['a\0b'], [Buffer.of(0, 255)], [Buffer.of()]])(
    'take %j as a lone parameter, and return it alike from get and all',
    (value) => {
      const database = tempDatabase();
      expect(database.get('SELECT ? AS value', value)).toStrictEqual({ value });
      expect(database.all('SELECT ? AS value', value)).toStrictEqual([{ value }]);
    },
  );

  it('keep the content and the order of text with control characters', () => {
    const database = withItems();
    const text = fc.string({ unit: fc.constantFrom('\0', '\x01', '\x02', 'a') });
    const keeps = fc.property(fc.uniqueArray(text), (texts) => {
      database.run('DELETE FROM items');
      for (const item of texts) database.run(INSERT, item);
      expect(items(database)).toEqual(texts.toSorted());
    });
    fc.assert(keeps, { seed: 3, numRuns: 30 });
  });

  it.each([true, undefined, {}])('refuse %j as a parameter', (value) => {
    expect(() => tempDatabase().get('SELECT ?', value as SqlValue)).toThrow(TypeError);
  });

  it('work again after failing', () => {
    const database = withItems();
    const insert = (item: string): unknown => database.get(`${INSERT} RETURNING item`, item);
    insert('a');
    expect(() => insert('a')).toThrow('UNIQUE');
    expect(insert('b')).toEqual({ item: 'b' });
  });

  it('finish even when their rows go unread', () => {
    const path = tempDatabasePath();
    const [first, second] = [withItems(path), withItems(path)];
    expect(first.run('INSERT INTO items VALUES (1), (2) RETURNING item')).toEqual({ changes: 2, lastInsertRowid: 2 });
    first.get('SELECT item FROM items');
    expect(second.run(INSERT, 3)).toEqual({ changes: 1, lastInsertRowid: 3 });
    expect(items(first)).toEqual([1, 2, 3]);
  });
});

describe('transactions', () => {
  const insertThenFail = (database: Database, item: string) => (): void =>
    database.transaction(() => {
      database.transaction(() => database.run(INSERT, item));
      throw new Error('Failed.');
    });

  it('undo everything, nested work included, when they throw', () => {
    const database = withItems();
    expect(insertThenFail(database, 'lost')).toThrow('Failed.');
    expect(items(database)).toEqual([]);
  });

  it('go on after a nested one fails, and return their result', () => {
    const database = withItems();
    const result = database.transaction(() => {
      database.run(INSERT, 'kept');
      expect(insertThenFail(database, 'lost')).toThrow('Failed.');
      return 'done';
    });
    expect([result, items(database)]).toEqual(['done', ['kept']]);
  });

  it('hold the write lock from the start', () => {
    const path = tempDatabasePath();
    const [first, second] = [withItems(path), withItems(path)];
    second.exec('PRAGMA busy_timeout = 0');
    expect(() => first.transaction(() => second.run(INSERT, 1))).toThrow('locked');
  });

  it('refuse work that waits', () => {
    const database = withItems();
    expect(() => database.transaction(async () => database.run(INSERT, 1))).toThrow('synchronous');
    expect(items(database)).toEqual([]);
  });

  it('report a full disk, and recover from it', () => {
    const database = withItems();
    database.exec('PRAGMA max_page_count = 10');
    expect(() => database.transaction(() => database.run(INSERT, 'x'.repeat(100_000)))).toThrow('full');
    database.transaction(() => database.run(INSERT, 'small'));
    expect(items(database)).toEqual(['small']);
  });
});

describe('closing', () => {
  it('leaves every write in the main file, and no deleted text in any', () => {
    const [path, copy] = [tempDatabasePath(), tempDatabasePath()];
    const database = withItems(path);
    for (const item of ['kept', 'a secret']) database.run(INSERT, item);
    database.run('DELETE FROM items WHERE item = ?', 'a secret');
    database.close();
    copyFileSync(path, copy);
    expect(items(tempDatabase(copy))).toEqual(['kept']);
    expect(readFileSync(path).includes('a secret')).toBe(false);
    expect(statSync(`${path}-wal`, { throwIfNoEntry: false })?.size ?? 0).toBe(0);
  });

  it('works while another connection writes', () => {
    const path = tempDatabasePath();
    const [closing, writing] = [withItems(path), withItems(path)];
    writing.transaction(() => {
      writing.run(INSERT, 1);
      closing.close();
    });
    expect(items(writing)).toEqual([1]);
  });

  it('refuses further use, even of a statement that ran before', () => {
    const database = withItems();
    database.run(INSERT, 1);
    database.close();
    expect(() => database.run(INSERT, 2)).toThrow('is closed');
    expect(() => database.transaction(() => 1)).toThrow('is closed');
  });
});

describe('a file that is out of reach', () => {
  it('is named, with what to check', () => {
    const folder = tempFolder();
    expect(() => openDatabase(folder)).toThrow(`Cannot open ${folder}. Check that it is a file`);
  });

  it('has a remedy when its folder is read-only', () => {
    const error = new Libsql.SqliteError('attempt to write a readonly database', 'UNKNOWN_SQLITE_ERROR_1544', 1544);
    expect(explained(error, { path: 'somni.db' })).toMatchObject({ message: expect.stringContaining('its folder') });
  });
});
