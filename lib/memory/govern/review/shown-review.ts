import { z } from 'zod';
import { CHANGE_TYPES } from '../../dream/dream.js';
import type { Draft } from '../../dream/reconcile.js';
import type { Memory } from '../../memory.js';
import { noteSchema } from '../../notes/note.js';
import { noteAsSeenBy } from '../../notes/read-note.js';
import { wordsOf } from '../../sanitize/sanitizer.js';
import { sessionKey } from '../../scope.js';
import { type PageRequest, pageRows } from '../../storage/pointer-list.js';
import { startOf } from '../../text.js';
import type { Principal } from '../access.js';
import { storedEvents } from '../stored-events.js';
import { inspect, STALENESS } from './inspect.js';
import { DECISIONS, REVIEW_KINDS, REVIEW_STATES, type Review, type Step } from './review.js';
import { reviewPartition, STEP } from './review-store.js';

const sideSchema = noteSchema
  .omit({ version: true, createdAt: true, updatedAt: true, author: true })
  .meta({ id: 'ReviewSide' });

const staleSchema = z
  .enum(STALENESS)
  .optional()
  .describe('`changed`: a note has changed since, so approving needs `force`. `obsolete`: it cannot be approved.');

const changeSchema = z
  .object({
    type: z.enum(CHANGE_TYPES),
    note: z.string(),
    current: sideSchema.optional().describe('The note as it is now; once decided, as it was. Absent for a new note.'),
    proposed: sideSchema.describe('The note as the change would leave it.'),
    rival: sideSchema.optional().describe('The note that speaks against it.'),
    stale: staleSchema,
    outcome: z.enum(['applied', 'declined']).optional(),
  })
  .meta({ id: 'ReviewChange' });

const eventSchema = z.object({
  session: z.string(),
  id: z.string(),
  type: z.string(),
  at: z.string(),
  text: z.string(),
  cut: z.boolean().optional().describe('The text is only its start. The session has all of it.'),
});

export const shownReviewSchema = z
  .object({
    id: z.string(),
    space: z.string(),
    user: z.string().optional().describe('Present when it concerns this user alone.'),
    kind: z.enum(REVIEW_KINDS),
    state: z.enum(REVIEW_STATES),
    reason: z.string().describe('Why it needs a person.'),
    dream: z.string().optional().describe('The dream that proposed it.'),
    waiting: z.int().describe('Steps that wait. Only a mass change has more than one.'),
    applied: z.int(),
    stale: staleSchema,
    changes: z.array(changeSchema).describe('Those that wait come first.'),
    next: z.string().nullable().describe('The `cursor` for more of its changes.'),
    events: z.array(eventSchema).describe('The quarantined events.'),
    createdAt: z.string(),
    decided: z
      .object({ decision: z.enum(DECISIONS), author: z.string(), at: z.string(), reason: z.string().optional() })
      .optional(),
  })
  .meta({ id: 'Review' });

export type ShownReview = z.infer<typeof shownReviewSchema>;
export type ShownChange = z.infer<typeof changeSchema>;

/** A review with a page of its changes, and up to `characters` of its events' words. */
export async function showReview(
  memory: Memory,
  caller: Principal,
  review: Review,
  page: PageRequest,
  characters: number,
): Promise<ShownReview> {
  const { events: held, widens: _, against, ...head } = review;
  const steps = await pageRows<Step>(memory.table, reviewPartition(caller.tenant, review.id), { prefix: STEP }, page);
  const wider = await tenantNote(memory, caller.tenant, against);
  const changes = (await Promise.all(steps.items.map((step) => changesOf(memory, caller, step, wider)))).flat();
  const events = await eventsOf(memory, caller.tenant, review, characters);
  const isLost = held !== undefined && events.length === 0 && review.state === 'pending';
  const stale = isLost ? 'obsolete' : changes.find((change) => change.stale)?.stale;
  return { ...head, stale, changes, next: steps.next, events };
}

/** As it is now, and without its quotes. An imported review may name any note. */
async function tenantNote(memory: Memory, tenant: string, id?: string): Promise<Draft | undefined> {
  const note = id === undefined ? undefined : (await memory.notes.get(tenant, id))?.value;
  return note?.visibility === 'tenant' ? { ...note, evidence: [] } : undefined;
}

async function changesOf(memory: Memory, caller: Principal, step: Step, wider?: Draft): Promise<ShownChange[]> {
  const { outcome } = step;
  const now = outcome ? undefined : await inspect(memory, caller.tenant, step);
  const side = (note: Draft): Draft => sideSchema.parse(noteAsSeenBy(caller, note));
  return step.changes.map(({ type, base, draft, rival }, n) => {
    const current = now ? now.rows[n]?.value : base;
    const against = rival ?? (n === 0 ? (now?.newcomer?.value ?? wider) : undefined);
    const sides = { current: current && side(current), proposed: side(draft), rival: against && side(against) };
    return { type, note: draft.id, ...sides, stale: now?.stale, outcome };
  });
}

async function eventsOf(
  memory: Memory,
  tenant: string,
  review: Review,
  characters: number,
): Promise<ShownReview['events']> {
  if (!review.events) return [];
  const { space, user } = review;
  const { session, ids } = review.events;
  const row = await memory.sessions.get(sessionKey({ tenant, space, user, session }));
  if (!row) return [];
  return (await storedEvents(memory, row.value))
    .filter(({ id }) => ids.includes(id))
    .map((event) => {
      const words = event.type === 'tool_call' ? `${event.tool} ${wordsOf(event)}` : wordsOf(event);
      const text = startOf(words, Math.ceil(characters / ids.length));
      return { session, id: event.id, type: event.type, at: event.at, text, cut: text !== words || undefined };
    });
}
