import pMap from 'p-map';
import { groupBy } from '../../collections.js';
import { hashKey } from '../../scope.js';
import type { FirstSaid } from '../formats/otel/story.js';
import { type Share, sharesOf, TraceLogs } from '../formats/otel/trace-logs.js';
import { idIn } from '../formats/values.js';
import { checkedLog } from '../intake/checked-log.js';
import type { FoundLog } from '../intake/finding.js';
import type { Log } from '../log.js';
import type { Gathered } from './gather.js';
import type { HeldSpans } from './held-spans.js';

const SESSIONS_AT_ONCE = 16;

/** A log's `line` is the place of its trace, from 1. */
export async function logsOf(
  held: HeldSpans,
  traces: readonly Gathered[],
  fault: (reason: string) => void,
  isDropped: (log: Log, since?: number) => Promise<boolean>,
): Promise<FoundLog[]> {
  const report = { fault, leaveOut: () => undefined };
  const reader = new TraceLogs();
  const shares = traces.flatMap((trace, index) =>
    sharesOf(trace.spans, report).map((share) => ({
      share: trace.unowned ? setApart(share) : share,
      trace,
      line: index + 1,
    })),
  );
  const readSession = async (own: [(typeof shares)[number], ...typeof shares]): Promise<FoundLog[]> => {
    const [{ share: first }] = own;
    const tell = (firstSaid?: FirstSaid) => own.map((each) => ({ ...each, made: reader.of(each.share, firstSaid) }));
    const found: FoundLog[] = [];
    const told = first.labels.session === first.trace ? tell() : await held.withFirstSaid(first.key, tell);
    for (const { trace, line, made } of told) {
      const log = checkedLog(made, line, report);
      if (log && !(await isDropped(log, trace.since))) found.push({ line, sent: log, log });
    }
    return found;
  };
  const sessions = groupBy(shares, ({ share }) => share.key).values();
  return (await pMap(sessions, readSession, { concurrency: SESSIONS_AT_ONCE })).flat();
}

/** Only reviewers read what belongs to a user who does not exist. */
function setApart(share: Share): Share {
  const user = idIn(`trace:${share.trace}`);
  return { ...share, key: hashKey(share.key, user), labels: { ...share.labels, user } };
}
