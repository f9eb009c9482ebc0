import type { FoundLog } from '../../memory/capture/intake/finding.js';
import { DEFAULT_SPACE, hashKey } from '../../memory/scope.js';
import type { ApiClient } from '../api-client.js';
import type { CommonOptions } from '../options.js';
import type { ReportProgress } from '../progress.js';
import { counted } from '../views/words.js';
import { Batch, placeInFile } from './batch.js';
import type { Skips } from './skips.js';
import { splitLog } from './split-log.js';

const TOO_LARGE = 'is over the 5 MB that a request can hold, and was left out; shorten it';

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
  private readonly counts = { accepted: 0, duplicates: 0, discarded: 0 };
  private readonly sessions = new Set<string>();
  private readonly spaces = new Set<string>();

  constructor(
    private readonly api: ApiClient,
    private readonly options: CommonOptions & { readonly dryRun?: boolean },
    private readonly skips: Skips,
    private readonly report: ReportProgress,
  ) {}

  async add(file: string, read: FoundLog): Promise<void> {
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

  async finish(): Promise<Uploaded> {
    await this.flush();
    return { ...this.counts, sessions: this.sessions.size, spaces: [...this.spaces] };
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
      if (skipped.some(({ code }) => code === 'forbidden' || code === 'invalid_request')) continue;
      const { space = DEFAULT_SPACE, user, session } = entry.found.log;
      this.spaces.add(space);
      this.sessions.add(hashKey(space, user, session));
    }
    const events = counted(counts.accepted + counts.duplicates, 'event');
    this.report(`Read ${events} from ${counted(this.sessions.size, 'session')}`);
  }
}
