import type { LogEvent } from '../../log.js';
import type { LeaveOut } from '../format.js';
import { readContent } from '../messages/blocks.js';
import { blocksIn } from '../messages/content.js';
import { measured } from '../messages/index.js';
import { Reading } from '../messages/reading.js';
import { tokensIn } from '../messages/usage.js';
import { countIn, type Fields, fieldsIn, idIn, keywordIn, timeIn } from '../values.js';
import { readResult } from './claude-code-result.js';
import { readPrompt } from './prompt.js';
import type { SessionLogs } from './session-logs.js';

const HUMAN_ORIGINS = new Set(['human', 'user', 'cli']);

/** One answer of the model. Each of its blocks has a line, and each line repeats the usage so far. */
interface Answer {
  readonly id: string | undefined;
  first?: LogEvent;
  tokens?: number;
  costUsd?: number;
}

/** Reads the entries of one Claude Code session, or of one of its subagents. */
export class ClaudeCodeSession {
  private readonly reading: Reading;
  private readonly deniedCalls = new Set<unknown>();
  private answer?: Answer;

  constructor(
    readonly logs: SessionLogs,
    private readonly leaveOut: LeaveOut,
  ) {
    this.reading = new Reading(leaveOut);
  }

  read(entry: Fields, line: number): void {
    const type = keywordIn(entry.type);
    if (type === 'assistant') return void this.readAnswer(entry, line);
    if (type === 'user') this.readTurn(entry);
    else this.readAttachment(entry);
    const { durationMs, totalDurationMs } = fieldsIn(entry.toolUseResult);
    this.add(entry, line, countIn(durationMs ?? totalDurationMs));
  }

  private readAnswer(entry: Fields, line: number): void {
    const message = fieldsIn(entry.message);
    if (entry.isApiErrorMessage) return void this.leaveOut('API error');
    if (message.model === '<synthetic>') return void this.leaveOut('bookkeeping line');
    const id = idIn(message.id) ?? idIn(entry.requestId);
    if (id === undefined || id !== this.answer?.id) {
      this.logs.sendIfFull();
      this.answer = { id };
    }
    readContent(message.content, this.reading, 'assistant');
    const { answer } = this;
    const [first] = this.add(entry, line, countIn(entry.durationMs));
    answer.first ??= first;
    answer.tokens = tokensIn(message.usage) ?? answer.tokens;
    answer.costUsd = countIn(entry.costUSD) ?? answer.costUsd;
    if (answer.first && answer.tokens !== undefined) answer.first.tokens = answer.tokens;
    if (answer.first && answer.costUsd !== undefined) answer.first.costUsd = answer.costUsd;
  }

  private readTurn(entry: Fields): void {
    for (const block of blocksIn(fieldsIn(entry.message).content)) {
      const fields = fieldsIn(block);
      if (keywordIn(fields.type) !== 'tool_result') readPrompt(block, isTyped(entry), this.reading);
      else readResult(fields, entry, this.deniedCalls.delete(fields.tool_use_id), this.reading);
    }
  }

  /** Only one kind of attachment is part of the conversation: what was typed while the agent worked. */
  private readAttachment(entry: Fields): void {
    const attachment = fieldsIn(entry.attachment);
    const type = keywordIn(attachment.type) ?? '';
    if (type === 'queued_command') {
      const isPrompt = (keywordIn(attachment.commandMode) ?? 'prompt') === 'prompt';
      return void readPrompt(attachment.prompt, isPrompt && isTyped({ ...entry, ...attachment }), this.reading);
    }
    const isBlocking = type === 'hook_blocking_error' && attachment.hookEvent === 'PreToolUse';
    if (isBlocking || (type === 'hook_permission_decision' && attachment.decision === 'deny')) {
      this.deniedCalls.add(attachment.toolUseID);
    }
    this.leaveOut(type.includes('hook') ? 'hook message' : 'attachment');
  }

  private add(entry: Fields, line: number, durationMs: number | undefined): LogEvent[] {
    const events = measured(this.reading.take(), { at: timeIn(entry.timestamp), durationMs });
    return this.logs.add(events, line, idIn(fieldsIn(entry.forkedFrom).messageUuid) ?? idIn(entry.uuid));
  }
}

/** Whether a person wrote a turn. In a sidechain, the parent agent plays the user. */
function isTyped(entry: Fields): boolean {
  if (entry.isMeta || entry.isCompactSummary || entry.isSynthetic || entry.isVisibleInTranscriptOnly) return false;
  const origin = keywordIn(fieldsIn(entry.origin).kind);
  return origin ? HUMAN_ORIGINS.has(origin) : !entry.isSidechain && !entry.parent_tool_use_id;
}
