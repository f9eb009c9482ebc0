import { maxBy, uniqueBy } from '../../collections.js';
import { isPassage, type MemoryDocument, neighbourId, type Passage } from '../documents.js';
import { bestFirst, type Ranked } from '../rank.js';
import { type Bearing, bearingOf } from './bearing.js';
import { noteStates } from './of-notes.js';
import { asSaid, type Retraction, retractionsIn } from './retractions.js';

/** What no longer holds yields to what does. */
const OUTDATED_FACTOR = 0.6;
const MAX_BROUGHT_ALONG = 8;

/** The passages that one retraction makes outdated, and those that cannot be read rightly without it. */
interface Effect {
  readonly outdated: readonly Passage[];
  readonly affected: readonly Passage[];
}

/**
 * Marks what the changes withdraw, and brings a retraction along with any passage that names its thing.
 * `known` holds the turns around the ranked ones. `mayOffer` says whether a change passes the filter.
 */
export function withRetractions(
  ranked: readonly Ranked[],
  known: readonly MemoryDocument[],
  changes: readonly MemoryDocument[],
  mayOffer: (passage: Passage) => boolean,
): readonly Ranked[] {
  if (ranked.length === 0) return ranked;
  const documents = uniqueBy([...ranked.map(({ document }) => document), ...known, ...changes], ({ id }) => id);
  const retractions = retractionsIn(documents);
  if (retractions.length === 0) return ranked;
  const naming = finderOf(documents);
  const passages = new Map(documents.filter(isPassage).map((passage) => [passage.id, passage]));
  const effects = retractions.map((retraction) => {
    const named = naming(retraction);
    return { retraction, named, ...effectOf(retraction, named.filter(isPassage), passages) };
  });

  const outdated = new Set(effects.flatMap((effect) => effect.outdated.map(({ id }) => id)));
  const hits = new Map(ranked.map((hit) => [hit.document.id, hit]));
  const along = new Set<string>();
  for (const { retraction, named, affected } of effects) {
    const { by, withdrawal } = retraction;
    const notes = named.filter(
      ({ id, text, at, payload }) =>
        payload.type === 'note' &&
        hits.has(id) &&
        at >= (withdrawal.since ?? '') &&
        noteStates(text, by.payload.speaker, withdrawal),
    );
    for (const { id } of notes) hits.set(id, { ...(hits.get(id) as Ranked), withdrawnAt: by.at });
    const scoreOf = ({ id }: MemoryDocument): number => hits.get(id)?.score ?? 0;
    const best = maxBy([...affected, ...notes.filter(({ at }) => at < by.at)], scoreOf);
    if (!best || scoreOf(best) <= scoreOf(by) || !mayOffer(by)) continue;
    hits.set(by.id, { document: by, score: scoreOf(best) });
    along.add(by.id);
  }

  const own = new Map(ranked.map(({ document, score }) => [document.id, score]));
  const surplus = new Set(
    [...hits.values()]
      .filter(({ document }) => along.has(document.id))
      .sort(bestFirst)
      .slice(MAX_BROUGHT_ALONG),
  );
  return [...hits.values()]
    .map((hit) => (surplus.has(hit) ? { ...hit, score: own.get(hit.document.id) ?? 0 } : hit))
    .map((hit) =>
      outdated.has(hit.document.id) ? { ...hit, score: hit.score * OUTDATED_FACTOR, outdated: true } : hit,
    )
    .filter(({ score }) => score > 0)
    .sort(
      (a, b) =>
        b.score - a.score || Number(along.has(b.document.id)) - Number(along.has(a.document.id)) || bestFirst(a, b),
    );
}

/** Finds the documents of a retraction's own audience that hold every term of its thing. */
function finderOf(documents: readonly MemoryDocument[]): (retraction: Retraction) => MemoryDocument[] {
  const entries = documents.map((document) => ({ document, terms: new Set(document.terms) }));
  return ({ by, withdrawal: { thing, since } }) =>
    entries
      .filter(({ document, terms }) => {
        // An echo of a scratched sentence, or the note of it, repeats only a part.
        const isNamed =
          since === undefined ? thing.every((term) => terms.has(term)) : thing.some((term) => terms.has(term));
        return isNamed && document.audience === by.audience;
      })
      .map(({ document }) => document);
}

function effectOf(
  { by, withdrawal }: Retraction,
  named: readonly Passage[],
  all: ReadonlyMap<string, Passage>,
): Effect {
  const { since } = withdrawal;
  const turnBefore = ({ id }: Passage): Passage | undefined => all.get(neighbourId(id, -1) ?? '');
  const concerns = (passage: Passage): boolean => {
    const { role, speaker } = (passage.payload.role === 'user' ? passage : (turnBefore(passage) ?? passage)).payload;
    const isInReach =
      since === undefined ||
      (passage.payload.sessionKey === by.payload.sessionKey && passage.at >= since && asSaid(passage, by) < 0);
    return passage.id !== by.id && isInReach && (role === 'assistant' || speaker === by.payload.speaker);
  };
  const bearings = new Map<Passage, Bearing | undefined>(
    named.filter(concerns).map((passage) => [passage, bearingOf(passage.text, passage.payload.role, withdrawal)]),
  );
  const isUsers = ({ payload }: Passage): boolean => payload.role === 'user';
  const stating = [...bearings.keys()].filter((passage) => bearings.get(passage) === 'states');
  const [again] = stating.filter((passage) => isUsers(passage) && asSaid(passage, by) > 0).sort(asSaid);
  // The latest setting stands, whatever else was said; and what was to be forgotten stays so.
  const lapses = withdrawal.sense !== 'any' && withdrawal.sentence === undefined;
  if (again && lapses) return { outdated: [by], affected: [] };

  const isInForce = (passage: Passage): boolean => !again || asSaid(passage, again) < 0;
  const stale = stating.filter((passage) => (isUsers(passage) ? asSaid(passage, by) < 0 : isInForce(passage)));
  const echoes = [...bearings.keys()].filter((passage) => {
    const before = turnBefore(passage);
    const repeats = since !== undefined || bearings.get(passage) !== undefined;
    return !isUsers(passage) && repeats && before !== undefined && isUsers(before) && stale.includes(before);
  });
  const affected = [...bearings.keys()].filter((passage) => bearings.get(passage) !== undefined && isInForce(passage));
  return { outdated: [...stale, ...echoes], affected };
}
