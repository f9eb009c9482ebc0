import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isRecord, type Json } from '../../memory/json.js';
import type { WholeCall } from '../../runtime/check-folder.js';
import { unlessMissing } from './files.js';
import type { Payload } from './payload.js';

const NEWLINE = 0x0a;
const CALL_MARK = '"tool_use"';

/** Where Claude Code keeps the transcripts of a session's subagents. */
export function subagentsFolder(transcript: string): string {
  return join(transcript.replace(/\.jsonl$/, ''), 'subagents');
}

/**
 * This agent's calls before the present one, or undefined when its transcript is missing. The format's reader would
 * take too long for a check, so only the lines that hold a call are parsed.
 */
export function earlierCalls({
  transcript_path: main,
  agent_id: agent,
  tool_use_id,
}: Payload): WholeCall[] | undefined {
  if (!main) return undefined;
  const bytes = unlessMissing(() => readFileSync(agent ? join(subagentsFolder(main), `agent-${agent}.jsonl`) : main));
  if (!bytes) return undefined;
  const calls: WholeCall[] = [];
  for (let at = bytes.indexOf(CALL_MARK); at >= 0; ) {
    const found = bytes.indexOf(NEWLINE, at);
    const end = found < 0 ? bytes.length : found;
    for (const { type, id, name, input } of blocksOf(bytes.toString('utf8', bytes.lastIndexOf(NEWLINE, at) + 1, end))) {
      if (type !== 'tool_use' || typeof name !== 'string') continue;
      if (id === tool_use_id) return calls;
      calls.push({ tool: name, input: input as Json });
    }
    at = bytes.indexOf(CALL_MARK, end);
  }
  return calls;
}

function blocksOf(line: string): Record<string, unknown>[] {
  try {
    const content: unknown = JSON.parse(line)?.message?.content;
    return Array.isArray(content) ? content.filter(isRecord) : [];
  } catch {
    // Claude Code is still writing this line.
    return [];
  }
}
