import { type Clock, SECOND } from '../../memory/ports/clock.js';
import type { Delivery, Queue } from '../../memory/ports/queue.js';
import type { Database } from './database.js';

// AUTOINCREMENT never reuses an id, so an id and an attempt name one delivery for good.
const SCHEMA = `
  CREATE TABLE IF NOT EXISTS queue_messages (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    queue TEXT NOT NULL,
    hidden_until REAL NOT NULL DEFAULT 0,
    attempt INTEGER NOT NULL DEFAULT 0,
    json TEXT NOT NULL
  );
  CREATE INDEX IF NOT EXISTS queue_messages_by_age ON queue_messages (queue, id, hidden_until)`;

const OLDEST_WAITING = 'SELECT id FROM queue_messages WHERE queue = ? AND hidden_until <= ? ORDER BY id LIMIT 1';
const TAKE = `
  UPDATE queue_messages SET hidden_until = ?, attempt = attempt + 1
  WHERE id = (${OLDEST_WAITING}) RETURNING id, attempt, json`;
const ACKNOWLEDGE = 'DELETE FROM queue_messages WHERE id = ? AND attempt = ?';
const POSTPONE = 'UPDATE queue_messages SET hidden_until = ? WHERE id = ? AND attempt = ?';

interface Taken {
  readonly id: number;
  readonly attempt: number;
  readonly json: string;
}

/** Delivers the oldest waiting message first. A delivery loses its hold once another consumer takes the message. */
export class SqliteQueue<Message> implements Queue<Message> {
  constructor(
    private readonly database: Database,
    private readonly name: string,
    private readonly clock: Clock,
  ) {
    database.exec(SCHEMA);
  }

  async send(message: Message): Promise<void> {
    this.sendSync(message);
  }

  /** For a message that must commit with the caller's own transaction. */
  sendSync(message: Message): void {
    this.database.run('INSERT INTO queue_messages (queue, json) VALUES (?, ?)', this.name, JSON.stringify(message));
  }

  async receive(hideSeconds: number): Promise<Delivery<Message> | undefined> {
    // Consumers poll, so look before taking the write lock.
    if (!this.database.get(OLDEST_WAITING, this.name, this.clock.now())) return undefined;
    const taken = this.database.transaction(() =>
      this.database.get<Taken>(TAKE, this.fromNow(hideSeconds), this.name, this.clock.now()),
    );
    return taken && this.deliver(taken);
  }

  private deliver({ id, attempt, json }: Taken): Delivery<Message> {
    return {
      message: JSON.parse(json) as Message,
      attempt,
      acknowledge: async () => {
        this.database.run(ACKNOWLEDGE, id, attempt);
      },
      postpone: async (seconds) => {
        this.database.run(POSTPONE, this.fromNow(seconds), id, attempt);
      },
    };
  }

  private fromNow(seconds: number): number {
    return this.clock.now() + seconds * SECOND;
  }
}
