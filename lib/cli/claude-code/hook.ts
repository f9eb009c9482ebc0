import { causeOf } from '../errors.js';
import { repositorySpace } from '../repository-space.js';
import { DEADLINES, type HookEvent } from './events.js';
import { hookLogger } from './hook-log.js';
import { noteHang } from './pause.js';
import { type Answer, type Hook, parsePayload } from './payload.js';
import { atPrompt, atStart, atStop } from './session-hooks.js';
import { optionsOf, targetOf } from './target.js';
import { afterFailure, beforeTool } from './tool-hooks.js';

const INPUT_DEADLINE_MS = 3000;

class Late extends Error {}

const HANDLERS: Record<HookEvent, (hook: Hook) => Promise<Answer | undefined>> = {
  SessionStart: atStart,
  UserPromptSubmit: atPrompt,
  PreToolUse: beforeTool,
  PostToolUseFailure: afterFailure,
  Stop: atStop,
  StopFailure: atStop,
  SubagentStop: atStop,
  PreCompact: atStop,
  SessionEnd: atStop,
};

/** Answers the payload on standard input. Whatever goes wrong, it returns in time, and the agent goes on without memory. */
export async function runHook(entry: string, words: readonly string[]): Promise<void> {
  const target = targetOf(optionsOf(words));
  const logger = hookLogger(target);
  let event: HookEvent | undefined;
  try {
    const payload = parsePayload(await within(INPUT_DEADLINE_MS, readInput()));
    if (!Object.hasOwn(HANDLERS, payload.hook_event_name))
      throw new Error('it was run for an event that it does not know');
    event = payload.hook_event_name as HookEvent;
    // `cwd` follows the agent's `cd`, and a session belongs where it began.
    const space = target.space ?? repositorySpace(process.env.CLAUDE_PROJECT_DIR || payload.cwd || '.');
    const answer = await within(DEADLINES[event], HANDLERS[event]({ payload, space, target, logger, entry }));
    if (answer) await writeOutput({ hookSpecificOutput: { hookEventName: event, ...answer } });
  } catch (error) {
    logger.warn('A hook failed, and Claude Code went on without it.', { event, cause: causeOf(error) });
    if (error instanceof Late && (event === 'SessionStart' || event === 'UserPromptSubmit')) noteHang(target, 'recall');
  }
}

function readInput(): Promise<string> {
  return new Promise((resolve, reject) => {
    const parts: Buffer[] = [];
    process.stdin.on('data', (part: Buffer) => parts.push(part)).on('error', reject);
    process.stdin.on('end', () => resolve(Buffer.concat(parts).toString()));
  });
}

function writeOutput(output: object): Promise<unknown> {
  return new Promise((resolve, reject) => process.stdout.on('error', reject).write(JSON.stringify(output), resolve));
}

function within<Result>(ms: number, work: Promise<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Late(`no answer within ${ms} ms`)), ms);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
