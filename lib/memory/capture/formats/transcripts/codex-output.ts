import { isRecord } from '../../../json.js';
import type { LeaveOut } from '../format.js';
import { outputText } from '../messages/content.js';
import { countIn, type Fields, fieldsIn, idIn, jsonIn, keywordIn, listIn, textIn } from '../values.js';

const HEADER =
  /^(?:(?:Chunk ID:|Wall time|Exit code:|Original token count:|Total output lines:|Process (?:exited|running)|Script (?:completed|failed|running)).*\r?\n){1,8}Output:\s?/;
const EXIT_CODE = /^(?:Exit code:|Process exited with code) (-?\d+)/m;
const REFUSAL =
  /^(?:(?:exec command|patch) rejected|(?:Wall time.*\n)?aborted(?: by user|$)|user (?:rejected|cancelled) MCP tool call|(?:Command|Tool call) blocked by PreToolUse hook|(?:Script error:\s+)?(?:\w+ failed\b.{0,2000})?Rejected\(|This action was rejected)/;
const FAILURE =
  /^(?:apply_patch verification failed|failed (?:to parse function arguments|in sandbox)|unsupported call|execution error)/;

/** How a call ended, as far as one line tells. */
export interface Ending {
  readonly text: string;
  readonly error?: boolean;
  readonly blocked?: boolean;
  readonly durationMs?: number;
  /** The process of a command that was still running when its call returned. */
  readonly running?: string;
}

/** A call as the events for Codex's own screen report it. */
export interface Run extends Ending {
  readonly call: string | undefined;
  readonly tool: string;
  readonly input: unknown;
}

/** Takes the output of a call out of its wrapping, which has been JSON in some versions and a header in others. */
export function endingOf(output: unknown, leaveOut: LeaveOut): Ending {
  const wrapped = fieldsIn(jsonIn(output));
  const { exit_code, duration_seconds } = fieldsIn(wrapped.metadata);
  if (typeof wrapped.output === 'string' && typeof exit_code === 'number') {
    return { ...exited(wrapped.output, exit_code), durationMs: milliseconds(duration_seconds) };
  }
  const { content, success } = fieldsIn(output);
  const written = outputText(content ?? output, leaveOut);
  const [header = ''] = HEADER.exec(written) ?? [];
  const text = written.slice(header.length);
  const code = EXIT_CODE.exec(header)?.[1];
  const durationMs = milliseconds(/^Wall time:? ([\d.]+)/m.exec(header)?.[1]);
  if (code !== undefined) return { ...exited(text, Number(code)), durationMs };
  if (REFUSAL.test(text.trimStart())) return { text, blocked: true };
  const hasFailed = success === false || header.startsWith('Script failed') || FAILURE.test(text);
  return { text, error: hasFailed || undefined, durationMs, running: /session ID (\d+)/.exec(header)?.[1] };
}

/** The call that an event or a completed item reports the end of, if it does. */
export function runOf(item: Fields, leaveOut: LeaveOut): Run | undefined {
  const told = toldBy(item, leaveOut);
  if (!told) return undefined;
  const status = keywordIn(item.status);
  const { secs, nanos } = fieldsIn(item.duration);
  return {
    ...told,
    call: idIn(item.call_id ?? item.id),
    error: status === 'failed' || item.success === false || told.error,
    blocked: status === 'declined',
    durationMs: isRecord(item.duration) ? milliseconds((countIn(secs) ?? 0) + (countIn(nanos) ?? 0) / 1e9) : undefined,
  };
}

function toldBy(item: Fields, leaveOut: LeaveOut): Omit<Run, 'call'> | undefined {
  const printed = textIn(item.aggregated_output) || [item.stdout, item.stderr].filter(textIn).join('\n');
  switch (keywordIn(item.type)) {
    case 'exec_command_end':
    case 'commandexecution':
      return { tool: 'exec_command', input: { cmd: scriptOf(item.command) }, ...exited(printed, item.exit_code) };
    case 'patch_apply_end':
    case 'filechange':
      return { tool: 'apply_patch', input: { changes: item.changes ?? {} }, text: printed, error: false };
    case 'mcp_tool_call_end':
    case 'mcptoolcall': {
      const { server, tool, arguments: input } = fieldsIn(item.invocation ?? item);
      const { Ok: result = item.result, Err: failure = fieldsIn(item.error).message } = fieldsIn(item.result);
      const { content, isError } = fieldsIn(result);
      const text = outputText(failure ?? content, leaveOut);
      return { tool: `mcp__${idIn(server)}__${idIn(tool)}`, input, text, error: Boolean(failure ?? isError) };
    }
    case 'web_search_end':
    case 'websearch':
    case 'extension': {
      if (!item.action && !item.query) return undefined;
      const input = item.action ?? { query: item.query };
      return { tool: 'web_search', input, text: outputText(item.results, leaveOut) };
    }
    default:
      return undefined;
  }
}

/** The script that a shell was given, without the shell. */
function scriptOf(command: unknown): string {
  const words = listIn(command).filter(textIn) as string[];
  const isShell = words.length === 3 && /^-(?:l?c|command)$/i.test(words[1] ?? '');
  return textIn(command) ?? words.slice(isShell ? 2 : 0).join(' ');
}

function exited(output: string, code: unknown): Ending {
  if (typeof code !== 'number') return { text: output };
  return { text: code === 0 || output.trim() ? output : `Exit code ${code}`, error: code !== 0 };
}

function milliseconds(seconds: unknown): number | undefined {
  const count = countIn(seconds);
  return count === undefined ? undefined : Math.round(count * 1000);
}
