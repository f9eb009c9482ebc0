import { groupBy, uniqueBy } from '../../collections.js';
import type { Asker } from '../../govern/rollout/arms.js';
import type { RolloutPolicy } from '../../govern/rollout/policy.js';
import { stageOffers } from '../../govern/rollout/stage-offers.js';
import type { Table } from '../../ports/table.js';
import { itemIdOf, type MemoryDocument } from '../documents.js';
import { type InjectedItem, type LeftOutItem, MAX_LEFT_OUT } from '../injection.js';
import type { ItemFilter } from '../item-filter.js';
import { type Offer, offersOf } from '../offers.js';
import type { Ranked } from '../rank.js';
import { bytesOfLine } from '../render.js';
import { fairShare } from './fair-share.js';

/** Of each cause, so many are checked against the table: enough to fill the list after some have dropped out. */
const PASSAGES_CHECKED = 2 * MAX_LEFT_OUT;

type Cause = LeftOutItem['cause'];

/** How an injection got from what was found to what it gave. */
export interface Selection {
  readonly policy: RolloutPolicy;
  readonly ranked: readonly Ranked[];
  readonly isKnown: (document: MemoryDocument) => boolean;
  readonly minScore: number;
  /** Those that were packed, or tried. */
  readonly offers: readonly Offer[];
  readonly items: readonly InjectedItem[];
  readonly withheld: readonly InjectedItem[];
  /** By the id of each repeat, the id of the item that says the same. */
  readonly repeats: ReadonlyMap<string, string>;
}

/** What was found and not given, best first. Without `showsHoldout`, nothing that would give a withheld note away. */
export async function leftOutOf(
  table: Table,
  request: Asker & ItemFilter,
  selection: Selection,
  showsHoldout: boolean,
): Promise<LeftOutItem[]> {
  const { offers, items, withheld, repeats, policy } = selection;
  const untried = untriedOf(selection);
  const { tenant, space, user } = request;
  const checked = await offersOf(table, { tenant, space, user, withTenant: true }, request, [...untried.keys()]);
  const early = new Map([...untried].map(([{ document }, cause]) => [itemIdOf(document), cause]));
  // Staged together, as a passage of either group may quote a withheld note of the other.
  const staged = stageOffers([...offers, ...checked], request, policy).offers;

  const given = new Set(items.map(({ id }) => id));
  const secret = new Set(staged.filter((offer) => offer.withheld).map(({ item }) => item.id));
  const heldBack = new Set(withheld.map(({ id }) => id));
  const isOrRepeats = (ids: ReadonlySet<string>, id: string | undefined): boolean =>
    id !== undefined && (ids.has(id) || isOrRepeats(ids, repeats.get(id)));
  const causeOf = (id: string): Cause => {
    if (isOrRepeats(heldBack, id)) return 'holdout';
    return repeats.has(id) ? 'repeat' : (early.get(id) ?? 'budget');
  };
  const entries = uniqueBy(staged, ({ item }) => item.id)
    .filter(({ item: { id } }) => !given.has(id) && (showsHoldout || !isOrRepeats(secret, id)))
    .sort((a, b) => b.item.score - a.item.score)
    .map((offer): LeftOutItem => {
      const cause = causeOf(offer.item.id);
      return { ...offer.item, bytes: bytesOfLine(offer), cause, reason: reasonOf(cause, offer, selection) };
    });
  return fairShare(entries, MAX_LEFT_OUT);
}

/** The hits that never came to be packed, each with its cause. Every note stays, since any may be withheld. */
function untriedOf({ ranked, offers, isKnown, minScore }: Selection): Map<Ranked, Cause> {
  const tried = new Set(offers.map(({ item }) => item.id));
  const causeOf = ({ document, score }: Ranked): Cause => {
    if (isKnown(document)) return 'excluded';
    return score < minScore ? 'weak' : 'budget';
  };
  const untried = ranked.filter(({ document }) => !tried.has(itemIdOf(document)));
  return new Map(
    [...groupBy(untried, causeOf)].flatMap(([cause, hits]) =>
      hits
        // A note that is strong and new was checked already, and refused.
        .filter(({ document }, place) =>
          document.payload.type === 'note' ? cause !== 'budget' : place < PASSAGES_CHECKED,
        )
        .map((hit) => [hit, cause] as const),
    ),
  );
}

function reasonOf(cause: Cause, offer: Offer, { minScore, repeats }: Selection): string {
  const percent = (share: number): string => `${Math.floor(100 * share)}%`;
  switch (cause) {
    case 'budget':
      return `Its line of ${bytesOfLine(offer)} bytes did not fit what was left of the budget.`;
    case 'repeat':
      return 'Another item already says the same.';
    case 'weak':
      return `Too weak a match: it scores under ${percent(minScore)} of the best one.`;
    case 'excluded':
      return offer.note ? 'The request excludes it.' : 'The request excludes it, or says that the agent has this turn.';
    case 'holdout':
      return offer.note && !repeats.has(offer.item.id)
        ? 'Withheld from this session, to measure its effect.'
        : 'It would give away a note that is withheld from this session.';
  }
}
