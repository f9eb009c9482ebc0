import { z } from 'zod';
import { type Asker, assign } from '../../govern/rollout/arms.js';
import type { Memory } from '../../memory.js';
import type { Pitfall } from '../../notes/pitfall-store.js';
import type { Tokens } from '../../notes/tokens.js';
import type { CallView } from '../../notes/trigger-match.js';
import { fairShare } from './fair-share.js';
import { decidingParts, type TriggerPart } from './trigger-parts.js';

const MAX_LEFT_OUT = 20;

export const checkExplanationSchema = z
  .object({
    warnings: z
      .array(z.object({ note: z.string(), reasons: z.array(z.string()) }))
      .describe('One for each warning, in its order: the conditions of its trigger that the call met.'),
    leftOut: z
      .array(
        z.object({
          note: z.string(),
          text: z.string(),
          cause: z.enum(['unmet', 'limit', 'holdout']).describe('Only a reviewer is told of `holdout`.'),
          reason: z.string(),
        }),
      )
      .describe(`At most ${MAX_LEFT_OUT} of the tool's other pitfalls, the nearest to a warning first.`),
    pitfalls: z.int().describe('How many the tool has for this reader.'),
  })
  .meta({ id: 'CheckExplanation' });

export type CheckExplanation = z.infer<typeof checkExplanationSchema>;
type LeftOut = CheckExplanation['leftOut'][number];

/** What a check computed on its way. */
export interface Workings {
  readonly call: CallView;
  readonly error?: Tokens;
  readonly pitfalls: readonly Pitfall[];
  /** Those that the call met, best first. The first `limit` were due a warning. */
  readonly met: readonly Pitfall[];
  /** Met too, but another says more of the same fault. */
  readonly repeats: readonly Pitfall[];
  readonly limit: number;
  readonly warnings: readonly { readonly note: string }[];
}

/** Why each warning was given, and the others not. Without `showsHoldout`, a withheld pitfall leaves no trace. */
export async function explainCheck(
  memory: Memory,
  asker: Asker,
  { call, error, pitfalls, met, repeats, limit, warnings }: Workings,
  showsHoldout: boolean,
): Promise<CheckExplanation> {
  const withheld = await withheldAmong(memory, asker, pitfalls);
  const shown = new Set(pitfalls.filter(({ id }) => showsHoldout || !withheld.has(id)));
  const warned = new Set(warnings.map(({ note }) => note));
  const unwarned = met.flatMap((pitfall, place): LeftOut[] => {
    const { id: note, text } = pitfall;
    if (!shown.has(pitfall) || warned.has(note)) return [];
    if (place >= limit) {
      return [
        { note, text, cause: 'limit', reason: `The call meets it, but a check gives at most ${limit} warnings.` },
      ];
    }
    const reason = 'The call meets it, but it is withheld from this session, to measure its effect.';
    return withheld.has(note) ? [{ note, text, cause: 'holdout', reason }] : [];
  });
  const reason = 'The call meets it, but another pitfall is about the very name at fault.';
  const repeated = repeats
    .filter((pitfall) => shown.has(pitfall))
    .map(({ id, text }): LeftOut => ({ note: id, text, cause: 'limit', reason }));
  const isMet = new Set([...met, ...repeats]);
  const unmet = [...shown]
    .filter((pitfall) => !isMet.has(pitfall))
    .map((pitfall) => ({
      ...pitfall,
      lacks: decidingParts(pitfall.trigger, call, error).filter((part) => !part.isMet),
    }))
    .sort((a, b) => a.lacks.length - b.lacks.length || b.confidence - a.confidence)
    .map(({ id, text, lacks }): LeftOut => ({ note: id, text, cause: 'unmet', reason: unmetReason(lacks, call) }));
  return {
    warnings: warnings
      .flatMap(({ note }) => met.filter(({ id }) => id === note))
      .map(({ id, trigger }) => {
        const reasons = decidingParts(trigger, call, error).map(({ about, words }) => `In this ${about}, ${words}.`);
        return { note: id, reasons: reasons.length > 0 ? reasons : [`Applies to every call of ${trigger.tool}.`] };
      }),
    leftOut: fairShare([...unwarned, ...repeated, ...unmet], MAX_LEFT_OUT),
    pitfalls: shown.size,
  };
}

async function withheldAmong(memory: Memory, asker: Asker, pitfalls: readonly Pitfall[]): Promise<Set<string>> {
  const policy = await memory.spaces.policy(asker);
  if (asker.session === undefined || policy.holdout === 0) return new Set();
  const ids = pitfalls.map(({ id }) => id);
  const notes = await memory.notes.getMany(asker.tenant, ids);
  return new Set(notes.filter((note) => assign(note, asker, policy)?.arm === 'withheld').map(({ id }) => id));
}

function unmetReason(lacks: readonly TriggerPart[], { earlier }: CallView): string {
  const lacksAny = (subject: TriggerPart['about']): boolean => lacks.some(({ about }) => about === subject);
  const conditions = lacks.map(({ words }) => words).join(', and ');
  const unknown = lacksAny('session') && !earlier ? ' The request does not say which calls came earlier.' : '';
  return `Applies only ${lacksAny('failure') ? 'after a failure, ' : ''}when ${conditions}.${unknown}`;
}
