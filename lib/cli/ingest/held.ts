import type { Finding, FoundLog } from '../../memory/capture/intake/finding.js';
import type { Owners } from '../../memory/capture/intake/owners.js';

export interface InFile<Found extends Finding = Finding> {
  readonly file: string;
  readonly found: Found;
}

/** Logs that wait for another file, or a later reading of theirs, to tell their user or their session. */
export class Held {
  private logs: InFile<FoundLog>[] = [];
  /** Those of the file that is being read again, and the ids of their events that it has not shown yet. */
  private former: InFile<FoundLog>[] = [];
  private unseen = new Set<string | undefined>();

  /** Only while `isWatching` can a file grow, and so change the id of an unnamed session. */
  constructor(
    readonly owners: Owners,
    private readonly isWatching = false,
  ) {}

  /** To work on until the server has taken what it gives up. */
  copy(): Held {
    const copy = new Held(this.owners, this.isWatching);
    copy.logs = [...this.logs];
    return copy;
  }

  eventsOf(file: string): number {
    return this.logs.reduce((sum, held) => sum + (held.file === file ? held.found.log.events.length : 0), 0);
  }

  begin(file: string): void {
    this.former = this.logs.filter((held) => held.file === file);
    this.logs = this.logs.filter((held) => held.file !== file);
    this.unseen = new Set(this.former.flatMap(({ found }) => found.log.events.map(({ id }) => id)));
  }

  /** Whether the finding must wait. If so, it is kept. */
  keeps(file: string, found: Finding): boolean {
    if (!('log' in found)) return false;
    for (const { id } of found.log.events) this.unseen.delete(id);
    const waits = found.awaits === 'session' ? this.isWatching : found.awaits === 'user';
    if (waits) this.logs.push({ file, found });
    return waits;
  }

  /** Those whose user a log of this session may have told. */
  releasedBy({ log }: FoundLog): InFile[] {
    const released: InFile[] = [];
    this.logs = this.logs.filter(({ file, found: waiting }) => {
      if (waiting.awaits !== 'user' || waiting.log.session !== log.session) return true;
      const found = this.owners.place(waiting);
      if ('log' in found && found.awaits) return true;
      released.push({ file, found });
      return false;
    });
    return released;
  }

  /** What the file no longer holds cannot grow any more. It may still get its user from another. */
  endOfFile(): InFile[] {
    const gone = this.former.splice(0).filter(({ found }) => found.log.events.some(({ id }) => this.unseen.has(id)));
    for (const held of gone) if (held.found.awaits === 'user') this.logs.push(held);
    return gone.filter(({ found }) => found.awaits !== 'user');
  }

  releaseAll(): InFile[] {
    return this.logs.splice(0).map(({ file, found }) => ({ file, found: this.owners.settle(found) }));
  }
}
