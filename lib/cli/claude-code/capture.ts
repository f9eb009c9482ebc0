import type { LogEvent } from '../../memory/capture/log.js';
import type { ApiClient } from '../api-client.js';
import { type IngestSummary, ingestSources, type Sieve } from '../ingest/ingest.js';
import { findSources } from '../ingest/sources.js';
import type { CaptureJob } from './jobs.js';
import { SentMarks } from './sent-marks.js';
import { SessionState } from './session-state.js';
import type { Target } from './target.js';

export interface CaptureOptions {
  readonly dryRun?: boolean;
  /** Also send what was sent before. */
  readonly reimport?: boolean;
}

export interface Captured extends IngestSummary {
  /** Events that were sent before. */
  readonly withheld: number;
  /** None of its logs was taken, as when the key may not enter the space. `skipped` says why. */
  readonly isRefused: boolean;
}

/** Sends what is new in one transcript. @param sent From `everyMark`. It is kept up to date. */
export async function capture(
  api: ApiClient,
  target: Target,
  { transcript, session, space, user }: CaptureJob,
  sent: Set<string>,
  { dryRun, reimport }: CaptureOptions = {},
): Promise<Captured> {
  const marksBySession = new Map<string, SentMarks>();
  const blocked = new Set(new SessionState(target, session).blockedCalls());
  // The transcript shows a refusal as a failure, in words that change between versions.
  const markBlocked = (event: LogEvent): LogEvent =>
    event.type === 'tool_result' && blocked.has(event.call)
      ? { ...event, text: 'Stopped by a warning.', error: false, blocked: true }
      : event;
  let [offered, withheld] = [0, 0];
  const sieve: Sieve = (found) => {
    if (!('log' in found)) return found;
    const { events: all, offset = 0, session: owner } = found.log;
    const marks = marksBySession.get(owner) ?? new SentMarks(target, owner, transcript, sent);
    marksBySession.set(owner, marks);
    const fresh = all.filter(({ id }) => id === undefined || marks.take(id) || reimport);
    offered += fresh.length;
    withheld += all.length - fresh.length;
    if (!fresh[0]) return undefined;
    const part = { events: fresh.map(markBlocked), offset: offset + all.indexOf(fresh[0]) };
    return { ...found, log: { ...found.log, ...part }, sent: { ...found.sent, ...part } };
  };
  const options = { space, user, session, dryRun, format: 'claude-code', quiet: true };
  const summary = await ingestSources(api, findSources([transcript]), options, () => undefined, sieve);
  const isRefused = offered > 0 && summary.sessions === 0;
  if (!isRefused) for (const marks of marksBySession.values()) marks.save(dryRun);
  return { ...summary, withheld, isRefused };
}
