import pMap from 'p-map';
import { z } from 'zod';
import { SomniError } from '../errors.js';
import { mayEnter, type Principal, scopeFor, seesEveryUser } from '../govern/access.js';
import { USE_DAYS, type Use } from '../inject/use-store.js';
import type { Memory } from '../memory.js';
import { idSchema, type Scope } from '../scope.js';
import { NOTE_STATUSES } from './note.js';
import { readNote } from './read-note.js';
import { showNotes, shownRecordSchema } from './shown-note.js';
import { castVote } from './vote.js';

const NOTES_AT_ONCE = 8;

export const feedbackSchema = z.strictObject({
  injection: idSchema.optional().describe('The `id` of an injection. Give this, `check` or `note`.'),
  check: idSchema.optional(),
  note: idSchema.optional(),
  helpful: z.boolean(),
  notes: z.array(idSchema).min(1).max(500).optional().describe('Only these notes of the injection or the check.'),
  text: z.string().trim().min(1).max(500).optional().describe('Why.'),
});

export const feedbackReceiptSchema = z
  .object({
    moved: z.array(
      z.object({
        note: z.string(),
        version: z.int(),
        was: z.enum(NOTE_STATUSES).describe('Its status before.'),
        status: z.enum(NOTE_STATUSES),
        confidence: z.number(),
        record: shownRecordSchema,
      }),
    ),
    unmoved: z.array(z.object({ note: z.string(), reason: z.string() })),
  })
  .meta({ id: 'FeedbackReceipt' });

export type FeedbackReceipt = z.infer<typeof feedbackReceiptSchema>;

type FeedbackRequest = z.infer<typeof feedbackSchema> & { readonly space?: string; readonly user?: string };

/** Who speaks, and of which notes. */
interface Subject {
  readonly scope: Scope;
  readonly use?: Use;
  readonly notes: readonly string[];
}

/** Counts feedback for or against each note that it is about. One that fails part-way is safe to send again. */
export async function giveFeedback(
  memory: Memory,
  caller: Principal,
  request: FeedbackRequest,
): Promise<FeedbackReceipt> {
  const { scope, use, notes } = await subjectOf(memory, caller, request);
  const text = request.text && (await memory.spaces.sanitizer(scope)).text(request.text);
  const { minUsers } = await memory.spaces.policy(scope);
  const singledOut = request.notes !== undefined || notes.length === 1;
  const vote = { caller, scope, use, helpful: request.helpful, text, singledOut, minUsers };
  const results = await pMap(notes, (id) => castVote(memory, vote, id), { concurrency: NOTES_AT_ONCE });
  const moves = results.filter((result) => 'after' in result);
  const shown = await showNotes(
    memory,
    scope.tenant,
    moves.map(({ after }) => after),
  );
  return {
    moved: shown.map(({ id, version, status, confidence, record }, n) => {
      return { note: id, version, was: moves[n]?.was ?? status, status, confidence, record };
    }),
    unmoved: results.filter((result) => 'reason' in result),
  };
}

/** An id is enough. A space that is named must be the right one. */
async function subjectOf(memory: Memory, caller: Principal, request: FeedbackRequest): Promise<Subject> {
  const [type, another] = (['injection', 'check', 'note'] as const).filter((name) => request[name] !== undefined);
  const id = type && request[type];
  if (!type || !id || another) {
    throw new SomniError('invalid_request', 'Give exactly one of `injection`, `check` and `note`.', another);
  }
  if (type === 'note' && request.notes) {
    throw new SomniError('invalid_request', 'notes: needs an `injection` or a `check`', 'notes');
  }
  const { user } = scopeFor(caller, { space: request.space ?? caller.spaces?.[0], user: request.user });
  const mayBeAnyones = user === undefined && seesEveryUser(caller);
  const isInSpace = (space: string): boolean => mayEnter(caller, space) && space === (request.space ?? space);

  if (type === 'note') {
    const { value: note } = await readNote(memory, caller, id, user);
    const isTheirs = mayBeAnyones || note.user === undefined || note.user === user;
    if (!isInSpace(note.space) || !isTheirs) throw new SomniError('not_found', 'There is no such note.');
    return { scope: { tenant: caller.tenant, space: note.space, user }, notes: [id] };
  }
  const use = await memory.uses.get(caller.tenant, id);
  if (use?.type !== type || !isInSpace(use.space) || !(mayBeAnyones || use.user === user)) {
    const kept = `Those that offered something are kept for ${USE_DAYS} days.`;
    throw new SomniError('not_found', `There is no such ${type} for this space and user. ${kept}`);
  }
  const offered = use.notes.map((note) => note.id);
  const stranger = request.notes?.findIndex((note) => !offered.includes(note)) ?? -1;
  if (stranger >= 0) {
    throw new SomniError('invalid_request', `notes[${stranger}]: is no note of this ${type}`, `notes[${stranger}]`);
  }
  const scope = { tenant: use.tenant, space: use.space, user: use.user };
  return { scope, use, notes: offered.filter((note) => request.notes?.includes(note) ?? true) };
}
