import type { LogEvent, Session } from '../index.js';
import { unansweredFrom } from './parts.js';
import type { Message, Step } from './sdk.js';
import { type Entry, Transcript } from './transcript.js';
import type { WithMemoryOptions } from './with-memory.js';

interface Logged {
  transcript: Transcript;
  readonly ids: Set<string>;
}

interface Execution {
  readonly startedAt: number;
  endedAt?: number;
  aborted?: boolean;
}

const loggedBySession = new WeakMap<Session, Logged>();

/** Logs one run: the messages that it was given, and then each step. */
export class StepLog {
  private readonly transcript: Transcript;
  private readonly ids: Set<string>;
  private readonly executions = new Map<string, Execution>();
  private askedAt = Date.now();
  private answeredAt: number | undefined;

  /** A run that is given no history goes on from the session's last run, so that a repeated prompt is a new event. */
  constructor(
    private readonly session: Session,
    private readonly options: WithMemoryOptions,
    hasHistory: boolean,
  ) {
    const logged = loggedBySession.get(session) ?? { transcript: new Transcript(), ids: new Set() };
    if (hasHistory) logged.transcript = new Transcript();
    loggedBySession.set(session, logged);
    this.transcript = logged.transcript;
    this.ids = logged.ids;
  }

  history(messages: readonly Message[]): void {
    // What precedes the first user turn is the end of a turn that was cut off, whose ids cannot be made again.
    const firstTurn = messages.findIndex(({ role }) => role === 'user');
    const from = Math.max(firstTurn, this.options.logHistory === false ? unansweredFrom(messages) : 0);
    const entries = messages.map((message) => this.transcript.read(message));
    this.record(entries.slice(from).flat());
  }

  interjection(message: Message): void {
    this.record(this.transcript.read(message));
  }

  modelAsked(): void {
    this.askedAt = Date.now();
    this.answeredAt = undefined;
  }

  modelAnswered(): void {
    this.answeredAt ??= Date.now();
  }

  callStarted(call: string): void {
    this.executions.set(call, { startedAt: Date.now() });
  }

  callEnded(call: string, aborted: boolean): void {
    const execution = this.executions.get(call);
    if (execution) Object.assign(execution, { endedAt: Date.now(), aborted });
  }

  step(step: Step): void {
    const [first, ...rest] = messagesOf(step).flatMap((message) => this.transcript.read(message));
    if (!first) return;
    const answeredAt = this.answeredAt ?? Date.now();
    const { inputTokens = 0, outputTokens = 0 } = step.usage;
    const cost = { tokens: inputTokens + outputTokens || undefined, durationMs: answeredAt - this.askedAt };
    this.record([{ ...first, ...cost }, ...rest]);
  }

  private record(entries: readonly Entry[]): void {
    for (const entry of entries) {
      if (this.ids.has(entry.id)) continue;
      this.ids.add(entry.id);
      this.session.record(this.completed(entry));
    }
    this.executions.clear();
  }

  private completed({ toolCallId = '', ...entry }: Entry): LogEvent {
    if (entry.type === 'user' && this.options.subagent) return { ...entry, type: 'system' };
    if (entry.type !== 'tool_result' || entry.blocked) return entry;
    const { startedAt = 0, endedAt, aborted } = this.executions.get(toolCallId) ?? {};
    if (endedAt === undefined) return entry;
    // The error of a call that its caller gave up on says nothing about the call.
    const cutShort = aborted && entry.error && { error: undefined, blocked: true };
    return { ...entry, ...cutShort, durationMs: endedAt - startedAt };
  }
}

/** Version 6 gives the messages of all steps so far, and version 7 those of this step. */
function messagesOf({ content, response: { messages } }: Step): readonly Message[] {
  const wroteMessage = content.some(({ type, text }) => type !== 'source' && (type !== 'text' || text));
  return wroteMessage ? messages.slice(Math.max(0, unansweredFrom(messages) - 1)) : [];
}
