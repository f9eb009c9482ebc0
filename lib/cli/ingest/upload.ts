import { wasRefused } from '../../client/cuts.js';
import type { FoundLog } from '../../memory/capture/intake/finding.js';
import { DEFAULT_SPACE, hashKey } from '../../memory/scope.js';
import { counted } from '../../wording/phrases.js';
import type { ApiClient } from '../api-client.js';
import type { ReportProgress } from '../progress.js';
import { Batch, placeInFile } from './batch.js';
import type { IngestOptions } from './ingest.js';
import type { Skips } from './skips.js';
import { splitLog } from './split-log.js';

const TOO_LARGE = 'is over the 5 MB that a request can hold, and was left out; shorten it';
const MOST_EVENTS_WAITING = 1000;

export interface Uploaded {
  /** New events. */
  readonly accepted: number;
  readonly duplicates: number;
  /** Logs that asked not to be stored. */
  readonly discarded: number;
  readonly sessions: number;
  readonly spaces: string[];
}

/** Sends logs in requests of a size that the API takes, and adds up the receipts. */
export class Upload {
  private batch = new Batch();
  private undated?: { file: string; found: FoundLog };
  private readonly counts = { accepted: 0, duplicates: 0, discarded: 0 };
  private readonly sessions = new Set<string>();
  private readonly spaces = new Set<string>();

  constructor(
    private readonly api: ApiClient,
    private readonly options: IngestOptions,
    private readonly skips: Skips,
    private readonly report: ReportProgress,
  ) {}

  /**
   * A request has no times, so it would be dated by its arrival, after the answer in the next file.
   * In one log with that answer, it takes the answer's time.
   */
  async add(file: string, read: FoundLog): Promise<void> {
    const earlier = this.undated;
    this.undated = undefined;
    const joined = earlier && joinLogs(earlier.found, read);
    if (earlier && !joined) await this.queue(earlier.file, earlier.found);
    const found = joined ?? read;
    const { session, events } = found.log;
    const mayWait = !found.lineOf && session === this.options.session && events.length <= MOST_EVENTS_WAITING;
    if (mayWait && !events.some(({ at }) => at)) this.undated = { file, found };
    else await this.queue(file, found);
  }

  async finish(): Promise<Uploaded> {
    if (this.undated) await this.queue(this.undated.file, this.undated.found);
    await this.flush();
    return { ...this.counts, sessions: this.sessions.size, spaces: [...this.spaces] };
  }

  private async queue(file: string, read: FoundLog): Promise<void> {
    const scope = { space: read.log.space ?? this.options.space, user: read.log.user ?? this.options.user };
    const found = { ...read, log: { ...read.log, ...scope } };
    for (const part of splitLog({ ...read.sent, ...scope }, found.log)) {
      if ('tooLarge' in part) {
        const field = part.tooLarge;
        const reason = field ? `${field}: ${TOO_LARGE}` : TOO_LARGE;
        this.skips.add({ file, line: found.lineOf?.(field) ?? found.line, field, reason });
        continue;
      }
      if (!this.batch.hasRoomFor(part)) await this.flush();
      this.batch.add({ file, found, part });
    }
  }

  private async flush(): Promise<void> {
    const { batch, counts } = this;
    if (batch.entries.length === 0) return;
    this.batch = new Batch();
    const receipt = await batch.send(this.api, this.options.dryRun);
    counts.accepted += receipt.accepted;
    counts.duplicates += receipt.duplicates;
    for (const [index, entry] of batch.entries.entries()) {
      const skipped = receipt.skipped.filter(({ line }) => line === index + 1);
      for (const skip of skipped) {
        if (skip.code !== 'discard') this.skips.add(placeInFile(entry, skip));
        else if (entry.part.first === 0) counts.discarded++;
      }
      if (wasRefused(skipped)) continue;
      const { space = DEFAULT_SPACE, user, session } = entry.found.log;
      this.spaces.add(space);
      this.sessions.add(hashKey(space, user, session));
    }
    const events = counted(counts.accepted + counts.duplicates, 'event');
    this.report(`Read ${events} from ${counted(this.sessions.size, 'session')}`);
  }
}

/** Two converted logs as one, unless that would change whose they are or how they are kept. */
function joinLogs(first: FoundLog, second: FoundLog): FoundLog | undefined {
  const headOf = ({ log: { space, user, session, sensitivity, tags } }: FoundLog): string =>
    JSON.stringify([space, user, session, sensitivity, tags]);
  if (second.lineOf || headOf(first) !== headOf(second)) return undefined;
  const log = { ...first.log, events: [...first.log.events, ...second.log.events] };
  return { line: second.line, sent: log, log };
}
