import type { Asker } from '../../govern/rollout/arms.js';
import type { Memory } from '../../memory.js';
import { itemIdOf } from '../documents.js';
import type { InjectionExplanation } from '../injection.js';
import type { ItemFilter } from '../item-filter.js';
import type { Match } from '../match.js';
import type { Query } from '../query.js';
import { bytesOfLine } from '../render.js';
import { leftOutOf, type Selection } from './left-out.js';
import { lessonReason, Reasons, standingReasons } from './reasons.js';

/** What an injection computed on its way. */
export interface Workings extends Selection {
  readonly query: Query;
  readonly matches: readonly Match[];
  /** The pitfalls that came by their tool, and not by a match. */
  readonly lessonIds: ReadonlySet<string>;
}

/** Why each item is in the context, and what was left out. It changes nothing. */
export async function explainInjection(
  memory: Memory,
  request: Asker & ItemFilter,
  workings: Workings,
  showsHoldout: boolean,
): Promise<InjectionExplanation> {
  const { query, matches, ranked, offers, lessonIds } = workings;
  const reasons = new Reasons(query, matches, memory.embedder?.similarityFloor ?? 1);
  const hits = new Map(ranked.map((hit) => [itemIdOf(hit.document), hit]));
  const offered = new Map(offers.map((offer) => [offer.item.id, offer]));
  const items = workings.items
    .flatMap(({ id }) => offered.get(id) ?? [])
    .map((offer) => {
      const { id } = offer.item;
      const hit = lessonIds.has(id) ? undefined : hits.get(id);
      const found = hit ? reasons.of(hit) : [lessonReason(offer)];
      return { id, bytes: bytesOfLine(offer), reasons: [...found, ...standingReasons(offer)] };
    });
  return { items, leftOut: await leftOutOf(memory.table, request, workings, showsHoldout) };
}
