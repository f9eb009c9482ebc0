import type { LogEvent } from '../../log.js';
import type { Findings } from '../format.js';
import type { Thread } from './thread.js';

const MOST_HELD_CHARACTERS = 4_000_000;
/** About what an event weighs beside its content. */
const EVENT_CHARACTERS = 500;

/** Holds sessions back for a while, so that each goes out in few logs and a large file still streams. */
export class Outbox {
  private readonly waiting = new Set<Thread>();
  private spared = new Set<Thread>();
  private characters = 0;

  constructor(
    private readonly findings: Findings,
    private readonly source: string,
  ) {}

  hold(thread: Thread, id: string, event: LogEvent): void {
    thread.hold(id, event);
    this.waiting.add(thread);
    const content = event.type === 'tool_call' ? JSON.stringify(event.input) : event.text;
    this.characters += EVENT_CHARACTERS + (content?.length ?? 0);
  }

  /** A conversation that has only begun is spared once, as its next request may be near. */
  sendIfFull(): void {
    if (this.characters < MOST_HELD_CHARACTERS) return;
    this.spared = new Set([...this.waiting].filter((thread) => !thread.isSettled && !this.spared.has(thread)));
    this.send([...this.waiting].filter((thread) => !this.spared.has(thread)));
  }

  sendAll(): void {
    this.send([...this.waiting]);
  }

  private send(threads: readonly Thread[]): void {
    for (const thread of threads) {
      const awaits = thread.awaits(this.findings.hasDefaultUser);
      for (const log of thread.handOn(this.source)) this.findings.log(log, thread.line, awaits);
      this.waiting.delete(thread);
    }
    this.characters = 0;
  }
}
