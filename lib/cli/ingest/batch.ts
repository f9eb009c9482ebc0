import { inWholeLog, type Part } from '../../client/cuts.js';
import type { Receipt, Skipped } from '../../memory/capture/capture.js';
import type { FoundLog } from '../../memory/capture/intake/finding.js';
import { CAPTURE_LIMITS } from '../../memory/capture/log.js';
import { type ApiClient, Refusal } from '../api-client.js';
import type { Skip } from './skips.js';

/** Well under the API's limits, so that progress shows and Ctrl-C is soon heard. A larger part goes alone. */
const BATCH = { bytes: 1024 * 1024, logs: 200 };

export interface Entry {
  readonly file: string;
  readonly found: FoundLog;
  readonly part: Part;
}

/** The logs of one request. */
export class Batch {
  readonly entries: Entry[] = [];
  private bytes = 0;
  private events = 0;

  hasRoomFor({ bytes, events }: Part): boolean {
    if (this.entries.length >= BATCH.logs) return false;
    return this.bytes + bytes <= BATCH.bytes && this.events + events <= CAPTURE_LIMITS.requestEvents;
  }

  add(entry: Entry): void {
    this.entries.push(entry);
    this.bytes += entry.part.bytes;
    this.events += entry.part.events;
  }

  async send(api: ApiClient, dryRun: boolean | undefined): Promise<Omit<Receipt, 'sessions'>> {
    const body = `[${this.entries.map(({ part }) => part.json).join()}]`;
    try {
      return await api.request<Receipt>('POST', '/v1/logs', { dryRun }, body);
    } catch (error) {
      // Each of these logs was refused, and the next request's may be fine.
      if (!(error instanceof Refusal && error.problem.skipped)) throw error;
      return { accepted: 0, duplicates: 0, skipped: error.problem.skipped };
    }
  }
}

/** The API counts lines in a request and events in a part. The user needs them counted in the file. */
export function placeInFile({ file, found, part }: Entry, skipped: Skipped): Skip {
  const { field, reason } = inWholeLog(skipped, part);
  return { file, line: found.lineOf?.(field) ?? found.line, field, reason };
}
