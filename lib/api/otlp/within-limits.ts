import type { FoundLog } from '../../memory/capture/intake/finding.js';
import { CAPTURE_LIMITS, type Log } from '../../memory/capture/log.js';

/** Leaves room for a log's own fields. */
const MOST_BYTES = CAPTURE_LIMITS.requestBytes - 8192;

/** A trace that came in many requests can be larger than one may be, and an exporter cannot split it. */
export function withinLimits(found: readonly FoundLog[], fault: (reason: string) => void): FoundLog[][] {
  const batches: FoundLog[][] = [];
  let [bytes, count] = [MOST_BYTES, 0];
  for (const { line, log } of found) {
    let part: Log | undefined;
    const headBytes = Buffer.byteLength(JSON.stringify({ ...log, events: [] }));
    for (const [index, event] of log.events.entries()) {
      const size = Buffer.byteLength(JSON.stringify(event)) + 1;
      if (size > MOST_BYTES) {
        fault('A tool call is over 5 MB.');
        continue;
      }
      if (bytes + size > MOST_BYTES || count === CAPTURE_LIMITS.requestEvents) {
        batches.push([]);
        [bytes, count, part] = [0, 0, undefined];
      }
      if (!part) {
        part = { ...log, offset: (log.offset ?? 0) + index, events: [] };
        batches.at(-1)?.push({ line, sent: part, log: part });
        bytes += headBytes;
      }
      part.events.push(event);
      bytes += size;
      count++;
    }
  }
  return batches;
}
