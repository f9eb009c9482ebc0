import { z } from 'zod';
import { unique } from '../collections.js';
import { backtestOf, tryTrigger } from '../dream/backtest.js';
import { callsByTool } from '../dream/replay.js';
import { readWindow } from '../dream/window.js';
import { SomniError } from '../errors.js';
import { authorOf, hasRole, type Principal, seesEveryUser } from '../govern/access.js';
import { whyAgentNoteWaits } from '../govern/review/agent-note.js';
import { quarantineWrites } from '../govern/review/quarantine.js';
import { newId } from '../ids.js';
import type { Memory } from '../memory.js';
import { isoTime } from '../ports/clock.js';
import type { Sanitized } from '../sanitize/evidence.js';
import { poisonReason } from '../sanitize/poison.js';
import { type Scope, tagsSchema } from '../scope.js';
import { invalidInput } from '../validation.js';
import { recordGrowth } from './growth.js';
import { type Backtest, MAX_NOTE_CHARACTERS, MAX_RELATIONS, NOTE_KINDS, type Note, relationSchema } from './note.js';
import { UNSUPPORTED_CONFIDENCE } from './standing.js';
import { type Trigger, triggerSchema } from './trigger.js';

const MAX_ENTITIES = 16;

const sentenceSchema = z.string().trim().min(1, 'must not be blank').max(MAX_NOTE_CHARACTERS);

export const noteContentSchema = z.strictObject({
  text: sentenceSchema,
  kind: z.enum(NOTE_KINDS).optional().describe('Default: `pitfall` with a trigger, and otherwise `fact`.'),
  tags: tagsSchema.optional(),
  entities: z.array(relationSchema.shape.subject).max(MAX_ENTITIES).optional().describe('The things that it is about.'),
  relations: z.array(relationSchema).max(MAX_RELATIONS).optional(),
  trigger: triggerSchema.optional(),
  fix: sentenceSchema.optional(),
  action: z.enum(['advise', 'block']).optional().describe("Default: `block` for a reviewer's rule."),
});

export type NoteContent = z.infer<typeof noteContentSchema>;

/** Stores a note that a person or an agent wrote. A dry run returns it, with its backtest, and stores nothing. */
export async function writeNote(
  memory: Memory,
  writer: Principal,
  request: Sanitized<Scope & NoteContent>,
  { dryRun = false, id = newId('n') }: { readonly dryRun?: boolean; readonly id?: string } = {},
): Promise<Note> {
  const { tenant, space, user, text, trigger, fix, tags = [], kind = trigger ? 'pitfall' : 'fact' } = request;
  const { entities = [], relations } = request;
  const reviewed = hasRole(writer, 'reviewer');
  checkContent({ kind, text, tags, entities, relations, trigger, fix, action: request.action }, reviewed);
  const now = isoTime(memory.clock.now());
  // A note is read by later sessions, so it is held to the rules for a user's words, and not to an assistant's.
  const words = [text, fix ?? '', ...entities, ...(relations ?? []).map((ends) => Object.values(ends).join(' '))];
  const doubt = reviewed
    ? undefined
    : (poisonReason(words.join('\n'), 'user') ??
      (await whyAgentNoteWaits(memory, { tenant, space, user }, { text, fix, trigger })));
  const standing: Pick<Note, 'status' | 'confidence' | 'trust' | 'reason'> = reviewed
    ? { status: 'verified', confidence: 1, trust: 'reviewer', reason: 'Written by a reviewer.' }
    : { status: 'hypothesis', confidence: UNSUPPORTED_CONFIDENCE, trust: 'assistant', reason: 'Written by an agent.' };
  const note: Note = {
    id,
    version: 1,
    space,
    user,
    visibility: user === undefined ? 'space' : 'user',
    kind,
    text,
    ...standing,
    ...(doubt && { status: 'quarantined', reason: `Held back: ${doubt}.` }),
    tags,
    entities: unique(entities),
    relations,
    evidence: [],
    sources: 0,
    trigger,
    fix,
    action: trigger && (request.action ?? (reviewed ? 'block' : 'advise')),
    backtest: trigger && (await backtestRule(memory, writer, request, trigger)),
    validFrom: now,
    supportedAt: now,
    createdAt: now,
    updatedAt: now,
    author: authorOf(writer),
  };
  if (dryRun) return note;
  const listing = await memory.spaces.listingWrites(request);
  const queueing = doubt ? quarantineWrites(tenant, note) : [];
  await memory.table.transact([...memory.notes.writes(tenant, undefined, note), ...listing, ...queueing]);
  recordGrowth(memory.metrics, undefined, note);
  return note;
}

/** For sanitized content. */
export function checkContent(content: NoteContent, reviewed: boolean): void {
  const { kind, text, tags, entities, relations, trigger, fix, action } = content;
  if (text.trim() === '') {
    throw new SomniError('invalid_request', 'text: holds nothing but injected memory', 'text');
  }
  // A placeholder can be longer than its value, or stand where a number did.
  const masked = noteContentSchema.safeParse({ text, tags, entities, relations, trigger, fix });
  if (!masked.success) {
    const { message, field } = invalidInput(masked.error);
    throw new SomniError('invalid_request', `${message}, once it is sanitized`, field);
  }
  if (trigger && kind !== 'pitfall')
    throw new SomniError('invalid_request', 'trigger: only a pitfall has one', 'trigger');
  if (action && !trigger) throw new SomniError('invalid_request', 'action: needs a trigger', 'action');
  if (action === 'block' && !reviewed) throw new SomniError('forbidden', 'action: only a reviewer can block', 'action');
}

/** Tries a written trigger on the earlier calls that the writer may see. */
export async function backtestRule(
  memory: Memory,
  writer: Principal,
  scope: Scope,
  trigger: Trigger,
): Promise<Backtest> {
  const everyUser = scope.user === undefined && seesEveryUser(writer);
  const isVisible = ({ user }: Scope): boolean => everyUser || user === undefined || user === scope.user;
  const calls = callsByTool(await readWindow(memory, scope, [trigger.tool], isVisible)).get(trigger.tool) ?? [];
  return backtestOf(tryTrigger(trigger, calls), calls);
}
