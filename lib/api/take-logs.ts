import { capture, type Receipt, type SentLog, type Skipped } from '../memory/capture/capture.js';
import type { Finding } from '../memory/capture/intake/finding.js';
import { CAPTURE_LIMITS } from '../memory/capture/log.js';
import { unique } from '../memory/collections.js';
import { SomniError } from '../memory/errors.js';
import { type Principal, scopeFor } from '../memory/govern/access.js';
import { sessionKey } from '../memory/scope.js';
import type { ApiOptions } from './api.js';
import { LogsRefused } from './problem.js';

const SESSIONS_LOGGED = 20;

export interface Taking {
  readonly dryRun?: boolean;
  /** For logs that name none. */
  readonly defaults?: { readonly space?: string; readonly user?: string };
}

/** Stores the logs of one request. A bad one is reported, and costs no other. */
export async function takeLogs(
  { memory, afterWrite, maxSessions, annotate }: ApiOptions,
  caller: Principal,
  findings: Iterable<Finding>,
  { dryRun = false, defaults }: Taking = {},
): Promise<Receipt> {
  const { logs, skipped } = inScope(findings, caller, defaults);
  const [first, ...others] = skipped;
  if (logs.length === 0 && first) throw new LogsRefused([first, ...others]);
  const sessions = unique(logs.map(({ ref }) => sessionKey(ref)));
  annotate?.({ session: sessions.slice(0, SESSIONS_LOGGED).join(' '), sessions: sessions.length });
  if (maxSessions !== undefined) requireAtMost(sessions.length, 'sessions', maxSessions);
  requireRoom(logs);
  const receipt = await capture(memory, logs, dryRun);
  if (!dryRun) await afterWrite?.();
  return { ...receipt, skipped: [...skipped, ...receipt.skipped].sort((a, b) => a.line - b.line) };
}

export function requireAtMost(count: number, what: string, most: number = CAPTURE_LIMITS.requestEvents): void {
  if (count > most) throw new SomniError('too_large', `A request may hold at most ${most} ${what}, not ${count}.`);
}

function inScope(
  findings: Iterable<Finding>,
  caller: Principal,
  defaults: Taking['defaults'],
): { logs: SentLog[]; skipped: Skipped[] } {
  const logs: SentLog[] = [];
  const skipped: Skipped[] = [];
  for (const found of findings) {
    if (!('log' in found)) {
      skipped.push({ line: found.line ?? 1, code: 'invalid_request', field: found.field, reason: found.reason });
      continue;
    }
    const { line, sent, log } = found;
    try {
      const scope = scopeFor(caller, { space: log.space ?? defaults?.space, user: log.user ?? defaults?.user });
      logs.push({ line, sent, log, ref: { ...scope, session: log.session } });
    } catch (error) {
      if (!(error instanceof SomniError)) throw error;
      skipped.push({ line, code: 'forbidden', field: error.field, reason: error.message });
    }
  }
  return { logs, skipped };
}

/** A small body can unpack or convert to more than the tiers behind it take. */
function requireRoom(logs: readonly SentLog[]): void {
  let [events, bytes] = [0, 0];
  for (const { log, sent } of logs) {
    events += log.events.length;
    bytes += Buffer.byteLength(JSON.stringify(sent));
  }
  requireAtMost(events, 'events');
  if (bytes <= CAPTURE_LIMITS.requestBytes) return;
  const detail = 'A request may hold at most 5 MB of logs, once unpacked and converted. `somni ingest` splits more.';
  throw new SomniError('too_large', detail);
}
