import { isRecord, type Json } from '../../memory/json.js';
import type { Logger } from '../../memory/ports/logger.js';
import type { Target } from './target.js';

/** What Claude Code writes to a hook's standard input, as far as Somni reads it. */
export interface Payload {
  readonly hook_event_name: string;
  readonly session_id: string;
  readonly transcript_path?: string;
  readonly cwd?: string;
  /** Present inside a subagent, which has a context and a transcript of its own. */
  readonly agent_id?: string;
  readonly agent_transcript_path?: string;
  readonly source?: string;
  readonly prompt?: string;
  readonly tool_name?: string;
  readonly tool_input?: Json;
  readonly tool_use_id?: string;
  readonly error?: string;
  readonly is_interrupt?: boolean;
}

/** There is no way to say "allow": that would skip the user's own permission prompt. */
export type Answer =
  | { readonly additionalContext: string }
  | { readonly permissionDecision: 'deny'; readonly permissionDecisionReason: string };

/** One run of a hook. */
export interface Hook {
  readonly payload: Payload;
  readonly space: string;
  readonly target: Target;
  readonly logger: Logger;
  /** The file that was run, which also starts the helpers. */
  readonly entry: string;
}

/** Claude Code cuts a longer text to a preview. */
export const MAX_CONTEXT_CHARACTERS = 8999;

export function parsePayload(text: string): Payload {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    // The parser's own message would quote the user's text.
    throw new Error('its input is not JSON');
  }
  if (isRecord(value) && typeof value.hook_event_name === 'string' && typeof value.session_id === 'string') {
    return value as unknown as Payload;
  }
  throw new Error('its input lacks hook_event_name or session_id');
}
