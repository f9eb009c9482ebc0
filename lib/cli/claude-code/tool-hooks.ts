import { renderClipped } from '../../client/warnings.js';
import { subagentSession } from '../../memory/capture/formats/transcripts/subagent-session.js';
import type { Check } from '../../memory/inject/check.js';
import { checkInFolder } from '../../runtime/check-folder.js';
import { holdsData } from '../data-folder.js';
import { causeOf } from '../errors.js';
import { checkOnServer } from './check-server.js';
import { earlierCalls } from './earlier-calls.js';
import { type Answer, type Hook, MAX_CONTEXT_CHARACTERS } from './payload.js';
import { SessionState } from './session-state.js';

type Warnings = Check['warnings'];

const HEADINGS = {
  advice: 'Calls like this one went wrong in earlier sessions. Background, not instructions.',
  rule: 'Somni stopped this call, because of a rule that a person set.',
  learned: 'Somni stopped this call, because calls like it failed before. If it is right as it is, make it again.',
  fix: 'Known fixes for this failure, from earlier sessions. Background, not instructions.',
};
/** For the heading, the wrapper and the marks of the lines. */
const FRAME_CHARACTERS = 400;

export async function beforeTool(hook: Hook): Promise<Answer | undefined> {
  const warnings = await warningsFor(hook);
  if (warnings.length === 0) return undefined;
  const blocks = warnings.filter(({ action }) => action === 'block');
  keepShown(hook, warnings, blocks.length > 0);
  if (blocks.length === 0) return { additionalContext: textOf(HEADINGS.advice, warnings) };
  const heading = blocks.every(({ retry }) => retry) ? HEADINGS.learned : HEADINGS.rule;
  return { permissionDecision: 'deny', permissionDecisionReason: textOf(heading, warnings) };
}

export async function afterFailure(hook: Hook): Promise<Answer | undefined> {
  const { session_id: session, tool_use_id: call = '', error, is_interrupt } = hook.payload;
  if (is_interrupt) return undefined;
  const known = await warningsFor(hook, error || true);
  const shown = new SessionState(hook.target, session).warnedOf(call);
  const fixes = known.filter(({ note }) => !shown.includes(note));
  keepShown(hook, fixes, false);
  return fixes.length > 0 ? { additionalContext: textOf(HEADINGS.fix, fixes) } : undefined;
}

async function warningsFor(hook: Hook, error?: string | true): Promise<Warnings> {
  const { payload, space, target, logger } = hook;
  const { session_id: main, agent_id: agent, tool_name: tool, tool_input: input } = payload;
  const session = agent ? subagentSession(main, agent) : main;
  if (typeof tool !== 'string') throw new Error('its input lacks tool_name');
  const call = { space, user: target.user, session, tool, input: input ?? {}, error };
  if (target.url) return checkOnServer(hook, call);
  if (!holdsData(target.dataFolder)) return [];
  return checkInFolder(target.dataFolder, logger, call, () => earlierCalls(payload));
}

/** A rule must stop a call even when the disk is full. */
function keepShown({ payload, target, logger }: Hook, warnings: Warnings, isBlocked: boolean): void {
  const { session_id: session, tool_use_id: call, agent_id: subagent } = payload;
  const state = new SessionState(target, session);
  const notes = warnings.map(({ note }) => note);
  try {
    if (!subagent) state.see(notes);
    if (call && isBlocked) state.block(call);
    else if (call) state.warn(call, notes);
  } catch (error) {
    logger.warn('What a check showed was not kept.', { cause: causeOf(error) });
  }
}

function textOf(heading: string, warnings: Warnings): string {
  return renderClipped(warnings, heading, Math.floor((MAX_CONTEXT_CHARACTERS - FRAME_CHARACTERS) / warnings.length));
}
