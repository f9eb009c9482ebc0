import { describe, expect, it } from 'vitest';
import { SqliteBlobs } from '../../lib/adapters/local/sqlite-blobs.js';
import { SqliteQueue } from '../../lib/adapters/local/sqlite-queue.js';
import { SqliteRawLog } from '../../lib/adapters/local/sqlite-raw-log.js';
import { SqliteTable } from '../../lib/adapters/local/sqlite-table.js';
import { DAY, SECOND } from '../../lib/memory/ports/clock.js';
import { RAW_LOG_RETENTION_DAYS } from '../../lib/memory/ports/raw-log.js';
import { writeInSteps } from '../../lib/memory/storage/rows.js';
import { blobsContract } from '../contracts/blobs.js';
import { queueContract } from '../contracts/queue.js';
import { rawLogContract, rawRecord } from '../contracts/raw-log.js';
import { tableContract } from '../contracts/table.js';
import { ManualClock } from '../support/manual-clock.js';
import { tempDatabase, tempDatabasePath } from '../support/temp-database.js';

/** All four adapters on one database. */
function openStorage(path: string = tempDatabasePath(), clock = new ManualClock()) {
  const database = tempDatabase(path);
  return {
    path,
    database,
    clock,
    table: new SqliteTable(database, clock),
    blobs: new SqliteBlobs(database),
    queue: new SqliteQueue<unknown>(database, 'work', clock),
    rawLog: new SqliteRawLog(database, clock),
    passSeconds: (seconds: number): void => clock.advance(seconds * SECOND),
  };
}

/** Of every queue, waiting and hidden alike. */
const messagesIn = (database) =>
  database.all('SELECT json FROM queue_messages ORDER BY id').map(({ json }) => JSON.parse(json));

describe('SqliteTable', () => {
  tableContract(openStorage);

  it('purges every expired row, and no other', async () => {
    const { table, database, clock } = openStorage();
    const expiring = (sort: string, expiresAt?: number) => ({ put: { partition: 'p', sort }, value: 1, expiresAt });
    const many = Array.from({ length: 450 }, (_, n) => expiring(`${n}`, clock.now() + 1));
    await writeInSteps(table, [...many, expiring('later', clock.now() + 2), expiring('never')]);
    clock.advance(1);
    table.purgeExpired();
    expect(database.all('SELECT sort_key AS sort FROM table_rows ORDER BY 1')).toEqual([
      { sort: 'later' },
      { sort: 'never' },
    ]);
  });

  it('lets the event loop turn during a long chain of reads', async () => {
    const { table } = openStorage();
    let turned = false;
    setImmediate(() => {
      turned = true;
    });
    for (let reads = 0; reads < 2000; reads++) await table.query('p', { limit: 1 });
    expect(turned).toBe(true);
  });
});

describe('SqliteBlobs', () => blobsContract(openStorage));

describe('SqliteQueue', () => {
  queueContract(openStorage);

  it('delivers the oldest first, also when it comes round again', async () => {
    const { queue, passSeconds } = openStorage();
    for (const message of ['a', 'b', 'c']) await queue.send(message);
    const taken = [await queue.receive(1), await queue.receive(60)];
    passSeconds(1);
    taken.push(await queue.receive(60), await queue.receive(60));
    expect(taken.map((delivery) => delivery?.message)).toEqual(['a', 'b', 'a', 'c']);
  });

  it('ignores a delivery whose message another consumer has since taken', async () => {
    const { queue, passSeconds } = openStorage();
    await queue.send('work');
    const stale = await queue.receive(1);
    passSeconds(1);
    await queue.receive(60);
    await stale?.postpone(0);
    expect(await queue.receive(60)).toBeUndefined();
    await stale?.acknowledge();
    passSeconds(60);
    expect(await queue.receive(60)).toMatchObject({ message: 'work', attempt: 3 });
  });

  it('honours a late acknowledgement when nobody has taken the message', async () => {
    const { database, queue, passSeconds } = openStorage();
    await queue.send('work');
    const late = await queue.receive(1);
    passSeconds(2);
    await late?.acknowledge();
    expect(messagesIn(database)).toEqual([]);
  });

  it('never lets a repeated acknowledgement remove a later message', async () => {
    const { database, queue } = openStorage();
    await queue.send('first');
    const first = await queue.receive(60);
    await first?.acknowledge();
    await queue.send('second');
    await queue.receive(60);
    await first?.acknowledge();
    expect(messagesIn(database)).toEqual(['second']);
  });

  it('keeps its waiting and hidden messages from another queue', async () => {
    const { queue, database, clock } = openStorage();
    const other = new SqliteQueue(database, 'other', clock);
    await queue.send('hidden');
    await queue.send('waiting');
    await queue.receive(60);
    expect([messagesIn(database), await other.receive(60)]).toEqual([['hidden', 'waiting'], undefined]);
  });
});

describe('SqliteRawLog', () => {
  rawLogContract(openStorage);

  it('stores no record when its arrival cannot be stored', async () => {
    const { rawLog, database } = openStorage();
    database.exec("CREATE TRIGGER refuse BEFORE INSERT ON queue_messages BEGIN SELECT RAISE(ABORT, 'refused'); END");
    await expect(rawLog.append([rawRecord('a')])).rejects.toThrow('refused');
    expect(database.all('SELECT * FROM raw_records')).toEqual([]);
  });

  it('announces nothing for an empty append', async () => {
    const { database, rawLog } = openStorage();
    await rawLog.append([]);
    expect(messagesIn(database)).toEqual([]);
  });

  it('purges every expired record, and no other', async () => {
    const { rawLog, database, clock } = openStorage();
    await rawLog.append(Array.from({ length: 450 }, (_, n) => rawRecord(`old${n}`)));
    clock.advance(1);
    await rawLog.append([rawRecord('new')]);
    clock.advance(RAW_LOG_RETENTION_DAYS * DAY - 1);
    rawLog.purgeExpired();
    expect(database.all("SELECT json ->> 'id' AS id FROM raw_records")).toEqual([{ id: 'new' }]);
  });
});

describe('the adapters on one file', () => {
  it('keep everything across reopening', async () => {
    const before = openStorage();
    const [key, record] = [{ partition: 'p', sort: 's' }, rawRecord('a')];
    const stamp = await before.table.transact([{ put: key, value: 'row' }]);
    await before.blobs.put('name', Buffer.from('blob'));
    await before.rawLog.append([record]);
    await before.queue.send('work');
    await before.queue.receive(60);
    before.database.close();

    const { table, blobs, rawLog, queue, passSeconds } = openStorage(before.path, before.clock);
    expect(await table.get([key])).toEqual([{ ...key, value: 'row', stamp }]);
    expect(await blobs.get('name')).toEqual(Buffer.from('blob'));
    expect(await rawLog.read((await rawLog.arrivals.receive(60))?.message.batch ?? '')).toEqual([record]);
    expect(await queue.receive(60)).toBeUndefined();
    passSeconds(60);
    expect(await queue.receive(60)).toMatchObject({ message: 'work', attempt: 2 });
  });

  it('open, poll and purge without the write lock when there is nothing to do', async () => {
    const writer = openStorage();
    await writer.queue.send('hidden');
    await writer.queue.receive(60);
    writer.database.exec('BEGIN IMMEDIATE');

    const { database, queue, table, rawLog } = openStorage(writer.path, writer.clock);
    database.exec('PRAGMA busy_timeout = 0');
    table.purgeExpired();
    rawLog.purgeExpired();
    expect(await queue.receive(60)).toBeUndefined();
    await expect(queue.send('proof that the lock is held')).rejects.toThrow('locked');
  });
});
