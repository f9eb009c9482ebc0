import { z } from 'zod';
import { isDefined } from '../collections.js';
import { assign, recordOfArms } from '../govern/rollout/arms.js';
import { blockOnce, mayBlock } from '../govern/rollout/learned-block.js';
import { isHighRisk } from '../govern/rollout/risk.js';
import { newId } from '../ids.js';
import type { Json } from '../json.js';
import type { Memory } from '../memory.js';
import { fieldsOf } from '../notes/call-input.js';
import type { Pitfall } from '../notes/pitfall-store.js';
import { Tokens } from '../notes/tokens.js';
import type { CallView, UnknownName } from '../notes/trigger-match.js';
import type { Sanitized } from '../sanitize/evidence.js';
import type { Scope } from '../scope.js';
import type { Asking } from './asking.js';
import { checkExplanationSchema, explainCheck } from './explain/explain-check.js';
import { repeatsOthers, withUnknownNames } from './unknown-names.js';
import { recordUse } from './uses.js';

/** An agent heeds a few warnings, and skims many. */
const MAX_WARNINGS = 5;

export const checkSchema = z
  .object({
    id: z.string(),
    warnings: z.array(
      z.object({
        note: z.string(),
        text: z.string(),
        fix: z.string().optional(),
        confidence: z.number(),
        action: z.enum(['advise', 'block']),
        retry: z.literal(true).optional().describe('This block was learned, and lets an identical call through.'),
        confirm: z.literal(true).optional().describe('A high-risk note. Ask a person before acting on it.'),
      }),
    ),
    explanation: checkExplanationSchema.optional(),
  })
  .meta({ id: 'Check' });

export type Check = z.infer<typeof checkSchema>;

export interface CheckRequest extends Scope, Asking {
  readonly session?: string;
  readonly tool: string;
  readonly input: Json;
  /** The session's earlier calls: tools' names, or whole calls. */
  readonly after?: readonly (string | { readonly tool: string; readonly input?: Json })[];
  /** The error of a call that has failed; or `true` when its text is not at hand. */
  readonly error?: string | boolean;
}

/** Warnings for a call that is about to be made, or known fixes for one that failed. */
export async function check(memory: Memory, request: Sanitized<CheckRequest>): Promise<Check> {
  const call: CallView = {
    fields: fieldsOf(request.input),
    earlier: request.after?.map((earlier) =>
      typeof earlier === 'string'
        ? { tool: earlier }
        : { tool: earlier.tool, fields: earlier.input === undefined ? undefined : fieldsOf(earlier.input) },
    ),
  };
  const error = typeof request.error === 'string' && request.error ? new Tokens(request.error) : undefined;
  const reader = { tenant: request.tenant, space: request.space, user: request.user, withTenant: true };
  const pitfalls = await (error || request.explain
    ? memory.pitfalls.visibleTo(reader, request.tool)
    : memory.pitfalls.bearingOn(reader, request.tool, call.fields));
  // A rule comes first, then a note about this very call, then one about its kind of error.
  const rank = ({ action, test, confidence }: Pitfall): number =>
    (action === 'block' ? 4 : 0) + (test.before(call) ? 2 : 0) + confidence;
  const met = pitfalls
    .filter(({ test }) => (error ? test.afterFailure(call, error) : test.before(call)))
    .sort((a, b) => rank(b) - rank(a));
  const repeats = met.filter((pitfall) => repeatsOthers(pitfall, met, call));
  const due = met.filter((pitfall) => !repeats.includes(pitfall));
  const first = new Map(due.slice(0, MAX_WARNINGS).map(({ id, test }) => [id, test.unknownIn(call)]));
  const id = newId('c');
  const warnings = first.size > 0 ? await warnOf(memory, request, id, first) : [];
  if (!request.explain) return { id, warnings };
  const workings = { call, error, pitfalls, met: due, repeats, limit: MAX_WARNINGS, warnings };
  return { id, warnings, explanation: await explainCheck(memory, request, workings, request.explain.showsHoldout) };
}

/** A pitfall's row has only what it takes to find it, so the few that a call meets are read in full. */
async function warnOf(
  memory: Memory,
  request: CheckRequest,
  id: string,
  met: ReadonlyMap<string, readonly UnknownName[]>,
): Promise<Check['warnings']> {
  const [notes, policy] = await Promise.all([
    memory.notes.getMany(request.tenant, [...met.keys()]),
    memory.spaces.policy(request),
  ]);
  const arms = notes.map((note) => assign(note, request, policy));
  const given = notes.filter((_, n) => arms[n]?.arm !== 'withheld');
  // A call that has failed is past stopping.
  const learned = request.error ? [] : given.filter((note) => mayBlock(note, policy));
  const blocking = request.dryRun ? new Set(learned.map((note) => note.id)) : await blockOnce(memory, request, learned);
  const offered = given.map((note) => ({ id: note.id, version: note.version }));
  if (!request.dryRun) {
    recordUse(memory, request, { id, type: 'check', notes: offered, ...recordOfArms(arms.filter(isDefined)) });
  }
  return given
    .map((note): Check['warnings'][number] => {
      const { text, fix, confidence, action = 'advise' } = note;
      const warning = {
        note: note.id,
        text: withUnknownNames(text, met.get(note.id) ?? []),
        fix,
        confidence,
        action,
        ...(isHighRisk(note) && { confirm: true as const }),
      };
      return blocking.has(note.id) ? { ...warning, action: 'block', retry: true } : warning;
    })
    .sort((a, b) => Number(b.action === 'block') - Number(a.action === 'block'));
}
