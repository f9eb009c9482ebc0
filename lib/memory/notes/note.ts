import { z } from 'zod';
import { triggerSchema } from './trigger.js';

export const NOTE_KINDS = ['fact', 'preference', 'pitfall', 'procedure', 'episode'] as const;
export const NOTE_STATUSES = [
  'hypothesis',
  'verified',
  'disputed',
  'superseded',
  'expired',
  'quarantined',
  'revoked',
] as const;
/** From the least trusted source to the most. */
export const TRUST_ORDER = ['assistant', 'tool', 'user', 'outcome', 'reviewer'] as const;

export type NoteKind = (typeof NOTE_KINDS)[number];
export type NoteStatus = (typeof NOTE_STATUSES)[number];
export type Trust = (typeof TRUST_ORDER)[number];

/** Only these reach a context as current, or raise a warning. */
export const LIVE_STATUSES: readonly NoteStatus[] = ['hypothesis', 'verified'];
export const MAX_INLINE_EVIDENCE = 20;
export const MAX_RELATIONS = 8;
export const MAX_NODE_CHARACTERS = 100;
export const MAX_NOTE_CHARACTERS = 2000;

export const citationSchema = z
  .object({
    stance: z.enum(['for', 'against']),
    user: z.string().optional(),
    session: z.string(),
    event: z.string(),
    quote: z.string(),
    at: z.string(),
    corrected: z.boolean().optional().describe('It spoke for the note, until a reviewer gave that another value.'),
  })
  .meta({ id: 'Citation' });

const backtestSchema = z
  .object({
    calls: z.int().describe('Earlier calls of the tool that were examined.'),
    failed: z.int().describe('Calls that met the trigger, and failed.'),
    succeeded: z.int().describe('Calls that met the trigger, and succeeded.'),
    byOutcome: z
      .boolean()
      .optional()
      .describe("The calls raise no error, so each was judged by its session's outcome."),
  })
  .meta({ id: 'Backtest' });

const nodeSchema = z.string().trim().min(1).max(MAX_NODE_CHARACTERS);

export const relationSchema = z
  .strictObject({ subject: nodeSchema, predicate: nodeSchema, object: nodeSchema })
  .meta({ id: 'Relation' });

export const recordSchema = z.object({
  borneOut: z.int().describe('Later outcomes and feedback that spoke for it.'),
  contradicted: z.int().describe('Those that spoke against it.'),
});

export const EPISODE_PARTS = ['goal', 'input', 'action', 'failure', 'correction', 'result', 'lesson'] as const;

const procedureSchema = z.object({
  task: z.string(),
  steps: z.array(z.array(z.string())).describe('In order. The tools of one step can be called side by side.'),
  fallback: z.string().optional(),
});

export const noteSchema = z
  .object({
    id: z.string(),
    version: z.int(),
    space: z.string(),
    user: z.string().optional().describe('Whose note it is. Absent when it belongs to the space.'),
    visibility: z.enum(['user', 'space', 'tenant']).describe('With `tenant`, every space of the tenant is given it.'),
    kind: z.enum(NOTE_KINDS),
    text: z.string(),
    status: z.enum(NOTE_STATUSES),
    confidence: z.number().describe('From 0 to 1. It ranks notes; it is not a calibrated probability.'),
    trust: z.enum(TRUST_ORDER).describe('The kind of source that it rests on.'),
    tags: z.array(z.string()),
    entities: z.array(z.string()),
    relations: z.array(relationSchema).optional(),
    evidence: z.array(citationSchema).describe(`The latest ${MAX_INLINE_EVIDENCE} quotes, less those of other users.`),
    sources: z.int().describe('Sessions that support it.'),
    record: recordSchema.optional(),
    model: z.string().optional().describe('The model that worded it. Absent when a miner or a person did.'),
    episode: z.partialRecord(z.enum(EPISODE_PARTS), z.string()).optional(),
    procedure: procedureSchema.optional(),
    trigger: triggerSchema.optional(),
    fix: z.string().optional(),
    action: z.enum(['advise', 'block']).optional().describe('What its warning asks of the agent.'),
    backtest: backtestSchema.optional(),
    validFrom: z.string().describe('Event time from which it holds.'),
    validTo: z.string().optional().describe('Event time at which it stopped holding.'),
    supportedAt: z.string().describe('Event time of its latest support.'),
    supersededBy: z.string().optional(),
    pinned: z.boolean().optional().describe('It is never forgotten, and no dream takes it out of use.'),
    expiresAt: z.string().optional().describe('When it is archived, unless it is supported or used before.'),
    demoted: z.boolean().optional().describe('It has long gone unused, so it ranks lower.'),
    risk: z.enum(['high', 'low']).optional().describe("A reviewer's judgement. Without one, its words decide."),
    share: z.number().optional().describe('In `auto` mode, the share of sessions that get it as guidance.'),
    widenedFrom: z.array(z.string()).optional().describe('The narrower notes that a reviewer made it of.'),
    merged: z.boolean().optional().describe('The note that superseded it says the same, so what it says still holds.'),
    createdAt: z.string(),
    updatedAt: z.string(),
    author: z.string().describe('Who made this version: `dream:ID`, `job:ID`, `key:ID` or `oidc:SUBJECT`.'),
    reason: z.string().describe('Why this version was made.'),
  })
  .meta({ id: 'Note' });

export type Citation = z.infer<typeof citationSchema>;
export type Backtest = z.infer<typeof backtestSchema>;
export type Relation = z.infer<typeof relationSchema>;
export type Note = z.infer<typeof noteSchema>;

export function isLive(note: Pick<Note, 'status'>): boolean {
  return LIVE_STATUSES.includes(note.status);
}

/** Only these rest on words that a user can take back. */
export function isFactOrPreference({ kind }: Pick<Note, 'kind'>): boolean {
  return kind === 'fact' || kind === 'preference';
}

/** What a reader who is no reviewer may see of a note: no other user's quotes. */
export function withoutOthersQuotes<Subject extends Pick<Note, 'evidence'>>(
  note: Subject,
  user: string | undefined,
): Subject {
  return { ...note, evidence: note.evidence.filter((quote) => quote.user === undefined || quote.user === user) };
}

/** The tenant's note shows its quotes only in the space that they come from. */
export function seenFrom(space: string, note: Note): Note {
  return note.space === space ? note : { ...note, evidence: [] };
}
