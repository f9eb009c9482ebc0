import type { SessionSummary } from '../memory/capture/session-view.js';
import type { ApiClient } from './api-client.js';

export interface Family {
  readonly exists: boolean;
  /** Claude Code's, whose ids are its own, so that `SESSION:AGENT` can be nothing else. */
  readonly subagents: string[];
  /** Named as a subagent's would be, though a caller may have chosen such an id for another conversation. */
  readonly namedAfter: string[];
}

/** The sessions of the same user whose ids go on from this one's. */
export async function familyOf(api: ApiClient, space: string, user: string | undefined, id: string): Promise<Family> {
  const listed = (await api.list<SessionSummary>('/v1/sessions', { space, user })).filter((one) => one.user === user);
  const below = listed.filter(({ session }) => session.startsWith(`${id}:`) || session.startsWith(`${id}/`));
  return {
    exists: listed.some(({ session }) => session === id),
    subagents: below.filter(({ source }) => source === 'claude-code').map(({ session }) => session),
    namedAfter: below.filter(({ source }) => source !== 'claude-code').map(({ session }) => session),
  };
}
