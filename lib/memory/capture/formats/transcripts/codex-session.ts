import { canonicalJson } from '../../../json.js';
import type { LeaveOut } from '../format.js';
import { readContent } from '../messages/blocks.js';
import { blocksIn, textOfBlock } from '../messages/content.js';
import { Reading } from '../messages/reading.js';
import { tokensIn } from '../messages/usage.js';
import { type Fields, fieldsIn, keywordIn, listIn, textIn } from '../values.js';
import { CodexCalls } from './codex-calls.js';
import { CodexEvents, type Origin } from './codex-events.js';
import { runOf } from './codex-output.js';
import { readPrompt } from './prompt.js';
import type { SessionLogs } from './session-logs.js';

const OUTPUTS = new Set<unknown>(['function_call_output', 'custom_tool_call_output', 'local_shell_call_output']);
/** The screen shows neither of these as part of an answer. */
const CITATION = '<oai-mem-citation>';
const PLAN_TAG = /<\/?proposed_plan>/;

/** Reads the items and events of one Codex session. */
export class CodexSession {
  /** A subagent's prompts come from its parent. */
  isSubagent = false;
  readonly events: CodexEvents;
  private readonly reading: Reading;
  private readonly calls: CodexCalls;
  private lastTotal?: string;
  private lastResponse?: unknown;

  constructor(
    logs: SessionLogs,
    private readonly leaveOut: LeaveOut,
  ) {
    this.events = new CodexEvents(logs);
    this.reading = new Reading(leaveOut);
    this.calls = new CodexCalls(this.events, this.reading);
  }

  /** Reads an item of what the model sees. */
  readItem(item: Fields, origin: Origin): void {
    const { reading } = this;
    const type = keywordIn(item.type) ?? 'message';
    const role = type === 'message' ? keywordIn(item.role) : undefined;
    if (OUTPUTS.has(type)) this.calls.readOutput(item, origin);
    else if (type === 'reasoning') this.readThoughts([...listIn(item.summary), ...listIn(item.content)], origin);
    else if (role === 'user') readPrompt(item.content, !this.isSubagent, reading);
    else if (role === 'assistant') this.readAnswer(item.content);
    // An item of the type `agent_message` is from another agent.
    else if (type === 'message' || type === 'agent_message') readContent(item.content, reading, 'system');
    else if (type === 'ghost_snapshot') this.leaveOut('bookkeeping line');
    else readContent(item, reading, 'assistant');
    this.calls.made(this.events.add(reading.take(), origin));
  }

  /** Reads an event for the screen. Newer versions wrap it in `item_completed`. */
  readEvent(event: Fields, origin: Origin): void {
    const item = keywordIn(event.type) === 'item_completed' ? fieldsIn(event.item) : event;
    const run = runOf(item, this.leaveOut);
    if (run) return void this.calls.readRun(run, origin);
    this.readShown(item, origin);
    this.events.add(this.reading.take(), origin);
  }

  readUsage({ usage, response_id }: Fields): void {
    if (response_id === undefined || response_id !== this.lastResponse) this.count(usage, 'model');
    this.lastResponse = response_id;
  }

  readCompaction({ message, replacement_history }: Fields, origin: Origin): void {
    if (textIn(message)) this.readItem({ role: 'system', content: message }, origin);
    if (!textIn(message) || replacement_history) this.leaveOut('compacted history');
  }

  private readShown(item: Fields, origin: Origin): void {
    switch (keywordIn(item.type)?.replaceAll('_', '')) {
      case 'usermessage': {
        // Its images are counted with its twin.
        const texts = blocksIn(item.message ?? item.content).flatMap((block) => textOfBlock(block) ?? []);
        return void readPrompt(texts, !this.isSubagent && (item.kind ?? 'plain') === 'plain', this.reading);
      }
      case 'agentmessage':
        return void this.readAnswer(item.message ?? item.content);
      case 'agentreasoning':
      case 'agentreasoningrawcontent':
      case 'plan':
        return void this.readThoughts([item.text], origin);
      case 'reasoning':
        return void this.readThoughts([...listIn(item.summary_text), ...listIn(item.raw_content)], origin);
      case 'tokencount':
        return void this.readCount(item);
      case 'error':
      case 'streamerror':
        return void this.leaveOut('API error');
      default:
        this.leaveOut('bookkeeping line');
    }
  }

  private readAnswer(content: unknown): void {
    for (const block of blocksIn(content)) {
      const parts = textOfBlock(block)?.split(CITATION)[0]?.split(PLAN_TAG);
      if (!parts) readContent(block, this.reading, 'assistant');
      for (const [index, part] of (parts ?? []).entries())
        this.reading.say(index % 2 ? 'plan' : 'assistant', part.trim());
    }
  }

  /** One event for each section, as the screen gets them. */
  private readThoughts(sections: readonly unknown[], origin: Origin): void {
    const texts = sections.flatMap((section) => textOfBlock(section)?.trim() || []);
    if (texts.length === 0 && origin.channel === 'model') this.leaveOut('hidden reasoning block');
    for (const text of texts) this.events.add([{ type: 'plan', text }], origin);
  }

  /** A count is written again, with the same total, whenever the rate limits change. */
  private readCount(event: Fields): void {
    const { last_token_usage: usage = event, total_token_usage: sum } = fieldsIn(event.info);
    const total = sum ? canonicalJson(sum) : undefined;
    if (total === undefined || total !== this.lastTotal) this.count(usage, 'screen');
    this.lastTotal = total ?? this.lastTotal;
  }

  private count(usage: unknown, channel: Origin['channel']): void {
    // After a compaction, the total alone is set, to an estimate of the context's size.
    const { input_tokens, output_tokens, total_tokens } = fieldsIn(usage);
    const tokens = tokensIn({ input_tokens, output_tokens }) ?? tokensIn({ total_tokens });
    if (tokens && this.events.isNews(channel, 'tokens', String(tokens))) this.events.count(tokens);
  }
}
