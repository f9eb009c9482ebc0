import { z } from 'zod';
import { SomniError } from '../errors.js';
import type { Memory } from '../memory.js';
import { type SessionRef, sessionKey } from '../scope.js';
import { eventSchema, type LogEvent, SENSITIVITIES } from './log.js';
import { eventCount, SESSION_STATES, type SessionHead, stateOf } from './session.js';
import { marksOf, SESSION_MARKS } from './session-marks.js';

export const sessionSummarySchema = z
  .object({
    space: z.string(),
    user: z.string().optional(),
    session: z.string(),
    state: z.enum(SESSION_STATES),
    reason: z.string(),
    eventCount: z.int(),
    tags: z.array(z.string()),
    tools: z.array(z.string()).describe('The first tools that it called.'),
    marks: z.array(z.enum(SESSION_MARKS)).describe('What put it ahead of others in the queue for a dream.'),
    source: z.string().optional(),
    sensitivity: z.enum(SENSITIVITIES),
    conflicts: z.array(z.string()).describe('Ids that were sent again with other content. The first content stands.'),
    startedAt: z.string().optional(),
    receivedAt: z.string(),
  })
  .meta({ id: 'SessionSummary' });

const flags = {
  id: z.string(),
  at: z.string(),
  quarantined: z.string().optional().describe('Why it is held back from dreams and contexts.'),
  denied: z.boolean().optional().describe('The user denied what the assistant says here.'),
};

export const sessionSchema = sessionSummarySchema
  .extend({ events: z.array(z.union(eventSchema.options.map((option) => z.object({ ...option.shape, ...flags })))) })
  .meta({ id: 'Session' });

export type SessionSummary = z.infer<typeof sessionSummarySchema>;
export type Session = SessionSummary & { events: (LogEvent & z.infer<z.ZodObject<typeof flags>>)[] };

export function summarizeSession(head: SessionHead): SessionSummary {
  const { space, user, session, source, sensitivity, startedAt } = head;
  return {
    space,
    user,
    session,
    ...stateOf(head),
    eventCount: eventCount(head),
    tags: [...head.tags],
    tools: [...head.tools],
    marks: marksOf(head),
    source,
    sensitivity,
    conflicts: [...head.conflicts],
    startedAt,
    receivedAt: head.createdAt,
  };
}

/** `mayHint` lets a miss say whose session goes by that id. */
export async function requireSession(memory: Memory, ref: SessionRef, mayHint: boolean): Promise<SessionHead> {
  const row = await memory.sessions.get(sessionKey(ref));
  if (!row) {
    const [namesake] = mayHint ? await memory.sessions.named(ref, ref.session, 1) : [];
    const owner = namesake?.user === undefined ? 'with no user' : `of user ${JSON.stringify(namesake.user)}`;
    throw new SomniError('not_found', `There is no such session${namesake ? `, but one ${owner} has that id` : ''}.`);
  }
  return row.value;
}

/** A session with its sanitized events. */
export async function readSession(memory: Memory, ref: SessionRef, mayHint: boolean): Promise<Session> {
  const { head, events } = await memory.evidence.read(await requireSession(memory, ref, mayHint));
  const shown = events.map(({ fingerprint: _fingerprint, place: _place, ...event }) => ({
    ...event,
    denied: head.denied.includes(event.id) || undefined,
  }));
  return { ...summarizeSession(head), events: shown };
}
