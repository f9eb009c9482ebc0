import { WRAPPER_TAG } from '../../../inject/wrapper.js';
import { outputText } from '../messages/content.js';
import type { Reading } from '../messages/reading.js';
import { type Fields, fieldsIn, keywordIn } from '../values.js';

/** What Claude Code answers in place of a tool that did not get to run, or to finish. */
const REFUSALS = [
  /^The user doesn['’]t want to (?:proceed|take this action)/,
  /^The agent proposed a plan that was rejected by the user/,
  /^\[Request interrupted by user|^Interrupted by user|^User rejected /,
  /^Permission (?:to use|to read|to edit|for this)\b[\s\S]*\b(?:was|has been) (?:auto-)?denied/,
  /^Claude requested permissions to .*but you haven't granted it/,
  /^This (?:Bash )?command (?:contains multiple operations\. .*)?requires? approval/,
  /^File is in a directory that is denied by your permission settings/,
  /^(?:PreToolUse:\S+ hook (?:blocking )?error|Hook PreToolUse:\S+ denied|\S+ operation blocked by hook|Blocked by hook)/,
  /^Sibling tool call errored|^Cancelled: parallel tool call/,
  // Older versions give a hook's reason alone. This is how Somni's own begins.
  new RegExp(`^<${WRAPPER_TAG}>`),
];
const REFUSAL_LENGTH = 4000;
const USER_REASON = /\b[Tt]he user said:\s*/;
/** What follows these words is Claude Code's orders to the model, which would be held back as a tool's. */
const AGENT_LAUNCHED = /^Async agent launched[\w ]{0,40}\.?/;
const REMINDER = { opening: '<system-reminder>', closing: '</system-reminder>' };

/** Reads a `tool_result` block of `entry`. `isDenied` says that a hook was seen to refuse the call. */
export function readResult(block: Fields, entry: Fields, isDenied: boolean, reading: Reading): void {
  const written = withoutReminders(outputText(block.content, reading.leaveOut), reading);
  const launched = AGENT_LAUNCHED.exec(written)?.[0];
  if (launched) reading.leaveOut('system reminder');
  const text = launched ?? /^<tool_use_error>([\s\S]*)<\/tool_use_error>$/.exec(written)?.[1] ?? written;
  // Claude Code flags every failure, so the words of a file that was only read are never taken for one.
  const error = block.is_error === true;
  const isRefused = error && (isDenied || isMarkedDenied(entry) || isRefusal(text));
  const isInterrupted = fieldsIn(entry.toolUseResult).interrupted === true && !/timed out/i.test(text);
  reading.result({ call: block.tool_use_id, text, error, blocked: isRefused || isInterrupted });
  if (isRefused) reading.say('user', reasonOfUser(text));
}

export function isRefusal(result: string): boolean {
  const start = result.slice(0, REFUSAL_LENGTH);
  return REFUSALS.some((refusal) => refusal.test(start));
}

function isMarkedDenied({ toolDenialKind, permissionDecision }: Fields): boolean {
  return Boolean(toolDenialKind) || keywordIn(fieldsIn(permissionDecision).decision) === 'reject';
}

/** What a person typed when they turned a call down, which is often a correction. */
function reasonOfUser(text: string): string | undefined {
  if (!/^(?:The user doesn|Permission for this tool use was denied)/.test(text)) return undefined;
  const marker = USER_REASON.exec(text);
  const reason = marker && text.slice(marker.index + marker[0].length).split("\n\nNote: The user's next message")[0];
  return reason?.startsWith('The user wants to clarify') ? undefined : reason?.trim();
}

/** Reminders are appended to results. Left there, they would read as a tool that gives orders. */
function withoutReminders(output: string, { leaveOut }: Reading): string {
  let text = output;
  while (text.trimEnd().endsWith(REMINDER.closing)) {
    const start = text.lastIndexOf(REMINDER.opening);
    if (start < 0) break;
    leaveOut('system reminder');
    text = text.slice(0, start).trimEnd();
  }
  return text;
}
