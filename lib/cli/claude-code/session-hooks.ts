import { addJob, countJobs } from './jobs.js';
import { hungLately } from './pause.js';
import type { Answer, Hook } from './payload.js';
import type { Question, Recalled } from './recall.js';
import { SessionState } from './session-state.js';
import { startHelper } from './start-helper.js';

/** Of a longer prompt, the two ends say what is asked, and the middle is most often pasted. */
const PROMPT_END_CHARACTERS = 4000;
/** The most that a request may exclude. */
const MAX_EXCLUDED = 10_000;

export async function atStart(hook: Hook): Promise<Answer | undefined> {
  const { source, session_id: session, agent_id: subagent } = hook.payload;
  if (subagent) return undefined;
  const state = new SessionState(hook.target, session);
  // A clear begins a new session, whose own words are all still in its context.
  if (source === 'compact' || (source === 'clear' && state.seen().length > 0)) state.forget();
  if (countJobs(hook.target) > 0) startHelper(hook, 'work');
  const answer = await recall(hook, state, {});
  // A fork has a new id, and a copy of the context that holds the digest.
  return source === 'fork' ? undefined : answer;
}

export async function atPrompt(hook: Hook): Promise<Answer | undefined> {
  const { prompt = '', source, session_id: session } = hook.payload;
  // Claude Code also submits notices of its own, as when a subagent has finished.
  if (prompt.trim() === '' || source === 'system') return undefined;
  const state = new SessionState(hook.target, session);
  const end = PROMPT_END_CHARACTERS;
  const task = prompt.length > 2 * end ? `${prompt.slice(0, end)}\n${prompt.slice(-end)}`.toWellFormed() : prompt;
  return recall(hook, state, { task, excludeSession: !state.hasForgotten() });
}

export async function atStop(hook: Hook): Promise<undefined> {
  const { payload, space, target } = hook;
  const { transcript_path, agent_transcript_path, session_id: session, hook_event_name: event } = payload;
  const transcripts = [transcript_path, agent_transcript_path].filter((path) => typeof path === 'string');
  if (transcripts.length === 0) throw new Error('its input lacks transcript_path');
  for (const transcript of transcripts) {
    addJob(target, 'captures', { transcript, session, space, user: target.user, ended: event === 'SessionEnd' });
  }
  startHelper(hook, 'work');
}

/** In another process, since one that waits for SQLite's lock or runs a model could not keep to a deadline. */
async function recall(hook: Hook, state: SessionState, asked: Partial<Question>): Promise<Answer | undefined> {
  const { payload, space, target } = hook;
  if (hungLately(target, 'check') || hungLately(target, 'recall')) return undefined;
  const question: Question = {
    ...asked,
    space,
    session: payload.session_id,
    exclude: state.seen().slice(-MAX_EXCLUDED),
  };
  const helper = startHelper(hook, 'recall');
  const { context, items } = await new Promise<Recalled>((resolve, reject) => {
    helper.once('message', resolve).once('close', () => reject(new Error('its helper gave no answer')));
    helper.send(question);
  });
  state.see(items);
  return context ? { additionalContext: context } : undefined;
}
