import { canonicalJson, isRecord } from '../../json.js';
import type { Findings, Format, FormatReader } from './format.js';
import { ClaudeCodeSession } from './transcripts/claude-code-session.js';
import { SessionLogs } from './transcripts/session-logs.js';
import { subagentSession } from './transcripts/subagent-session.js';
import { unnamedSession } from './unnamed-session.js';
import { type Fields, fieldsIn, idIn, keywordIn } from './values.js';

const NAME = 'claude-code';
const TURNS = new Set<unknown>(['user', 'assistant']);
/** Lines that a transcript may begin with, or consist of. */
const BOOKKEEPING =
  /^(?:queue-operation|(?:permission-)?mode|(?:custom|ai)-title|agent-(?:name|color|setting)|last-prompt|pr-link)$/;

class ClaudeCodeReader implements FormatReader {
  private readonly sessions = new Map<string, ClaudeCodeSession>();
  private lastSession?: string;

  constructor(private readonly findings: Findings) {}

  read(value: unknown, line: number): void {
    const entry = fieldsIn(value);
    const type = keywordIn(entry.type);
    if (!type) this.findings.fault('is no line of a Claude Code transcript: it has no `type`', line);
    else if (TURNS.has(type) && (fieldsIn(entry.message).content ?? null) === null) {
      this.findings.fault(`a line of type ${type} has no \`message.content\``, line);
    } else if (TURNS.has(type) || type === 'attachment') this.sessionOf(entry).read(entry, line);
    else this.findings.leaveOut('bookkeeping line');
  }

  end(): void {
    for (const { logs } of this.sessions.values()) logs.send();
    this.sessions.clear();
  }

  private sessionOf(entry: Fields): ClaudeCodeSession {
    // A fork begins with a copy of its origin. Given back to that, the copy is stored once and is no second witness.
    const named = idIn(fieldsIn(entry.forkedFrom).sessionId) ?? idIn(entry.sessionId) ?? idIn(entry.session_id);
    const main = named ?? this.lastSession ?? unnamedSession(idIn(entry.uuid), canonicalJson(entry.message ?? null));
    // In transcripts that were joined into one file, each session is done with when the next begins.
    if (main !== this.lastSession) for (const { logs } of this.sessions.values()) logs.send();
    this.lastSession = main;
    const agent = idIn(entry.isSidechain ? entry.agentId : entry.parent_tool_use_id);
    const session = agent ? subagentSession(main, agent) : main;
    const known = this.sessions.get(session);
    if (known) return known;
    const logs = new SessionLogs(this.findings, { session, source: NAME });
    const opened = new ClaudeCodeSession(logs, this.findings.leaveOut);
    this.sessions.set(session, opened);
    return opened;
  }
}

function recognises(value: unknown): boolean {
  const entry = fieldsIn(value);
  const type = keywordIn(entry.type);
  if (!type) return false;
  if (TURNS.has(type) && isRecord(entry.message))
    return ['sessionId', 'session_id', 'uuid'].some((key) => key in entry);
  if (type === 'summary') return 'leafUuid' in entry;
  if (type === 'system' && entry.subtype === 'init') return 'session_id' in entry;
  return (
    type === 'file-history-snapshot' || ('sessionId' in entry && ('parentUuid' in entry || BOOKKEEPING.test(type)))
  );
}

/** Claude Code's transcripts, and what `claude -p --output-format stream-json` prints. */
export const claudeCode: Format = { name: NAME, recognises, open: (findings) => new ClaudeCodeReader(findings) };
