import { idIn } from '../values.js';

/** The session in which a subagent's work is kept: side by side with others', its calls would seem to mend theirs. */
export function subagentSession(session: string, agent: string): string {
  return idIn(`${session}:${agent}`) ?? session;
}
