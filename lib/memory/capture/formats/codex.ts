import { canonicalJson, isRecord } from '../../json.js';
import type { Findings, Format, FormatReader } from './format.js';
import { CodexFork } from './transcripts/codex-fork.js';
import { CodexSession } from './transcripts/codex-session.js';
import { SessionLogs } from './transcripts/session-logs.js';
import { unnamedSession } from './unnamed-session.js';
import { type Fields, fieldsIn, idIn, keywordIn, timeIn } from './values.js';

const NAME = 'codex';
const LINE_TYPES = new Set<unknown>(['session_meta', 'turn_context', 'response_item', 'event_msg', 'compacted']);

interface Rollout {
  readonly id: string;
  readonly session: CodexSession;
  readonly fork: CodexFork;
  /** The oldest rollouts have no other time. */
  readonly startedAt: string | undefined;
}

class CodexReader implements FormatReader {
  private rollout?: Rollout;

  constructor(private readonly findings: Findings) {}

  read(value: unknown, line: number): void {
    const entry = fieldsIn(value);
    const type = keywordIn(entry.type);
    const at = timeIn(entry.timestamp);
    if (type === 'session_meta') this.readHeader(fieldsIn(entry.payload), at);
    else if (isOldHeader(entry)) this.readHeader(entry, at);
    else if (entry.record_type) this.findings.leaveOut('bookkeeping line');
    else if (!type && !entry.role) this.findings.fault('is no line of a Codex rollout: it has no `type`', line);
    else if (LINE_TYPES.has(type) && !isRecord(entry.payload)) {
      this.findings.fault(`a line of type ${type} has no \`payload\``, line);
    } else this.readLine(entry, line, at);
  }

  end(): void {
    this.rollout?.session.events.end();
    this.rollout = undefined;
  }

  private readHeader(meta: Fields, at: string | undefined): void {
    if (this.rollout?.fork.beginsCopy(meta, at)) return;
    const id = idIn(meta.id ?? meta.session_id) ?? unnamedSession(at, idIn(meta.cwd));
    const { session } = this.rollout?.id === id ? this.rollout : this.begin(id, meta, at);
    session.isSubagent = 'subagent' in fieldsIn(meta.source) || meta.thread_source === 'subagent';
  }

  private readLine(entry: Fields, line: number, time: string | undefined): void {
    const payload = fieldsIn(entry.payload ?? entry);
    const { session, fork, startedAt } =
      this.rollout ?? this.begin(unnamedSession(time, canonicalJson(payload)), {}, time);
    if (fork.isCopy(entry, time)) return void this.findings.leaveOut('line copied from a parent session');
    const origin = { channel: 'model', line, at: time ?? (entry.payload ? undefined : startedAt) } as const;
    const type = entry.payload ? keywordIn(entry.type) : 'response_item';
    if (type === 'response_item') session.readItem(payload, origin);
    else if (type === 'event_msg') session.readEvent(payload, { ...origin, channel: 'screen' });
    else if (type === 'compacted') session.readCompaction(payload, origin);
    else if (type === 'token_usage_record') session.readUsage(payload);
    else this.findings.leaveOut('bookkeeping line');
  }

  private begin(id: string, meta: Fields, startedAt: string | undefined): Rollout {
    this.end();
    const logs = new SessionLogs(this.findings, { session: id, source: NAME });
    const session = new CodexSession(logs, this.findings.leaveOut);
    this.rollout = { id, session, fork: new CodexFork(id, meta), startedAt };
    return this.rollout;
  }
}

/** Before lines had a `payload`, a rollout was this header and then bare items. */
function isOldHeader(entry: Fields): boolean {
  const isOwnField = (key: string): boolean => ['id', 'timestamp', 'instructions', 'git', 'cwd'].includes(key);
  return 'id' in entry && 'timestamp' in entry && 'instructions' in entry && Object.keys(entry).every(isOwnField);
}

function recognises(value: unknown): boolean {
  const entry = fieldsIn(value);
  return (
    (LINE_TYPES.has(keywordIn(entry.type)) && 'payload' in entry) || entry.record_type === 'state' || isOldHeader(entry)
  );
}

/** The rollout files that Codex keeps of its sessions. */
export const codex: Format = { name: NAME, recognises, open: (findings) => new CodexReader(findings) };
