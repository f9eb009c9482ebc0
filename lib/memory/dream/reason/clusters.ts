import { groupBy, unique } from '../../collections.js';
import { isDenial } from '../../sanitize/dialogue.js';
import { normalized, startOf } from '../../text.js';
import { gistOf, saysChange } from '../likeness.js';
import { constantParts, errorMessage, slotsOf } from '../miners/pitfalls/error-message.js';
import { goalOf, stepsOf, verdictOf } from '../miners/session-story.js';
import type { Replay } from '../replay.js';

const MIN_SESSIONS = 3;
const MAX_OF_EACH_ENDING = 3;
/** A cluster is read again only when it has this many sessions that are new to induction. */
const MIN_NEW_SESSIONS = 2;
const MIN_SIMILARITY = 0.3;
const MAX_CHARACTERS = 1000;

export interface Cluster {
  readonly sessions: readonly Replay[];
  /** What they have in common, for the prompt. */
  readonly theme: string;
  /** For sessions that share an error: its tool and constant words. */
  readonly error?: string;
}

/**
 * Groups each seed with sessions from the pool that share a correction, a task or an error.
 * A seed joins at most one cluster.
 */
export function clustersOf(
  seeds: readonly Replay[],
  pool: readonly Replay[],
  isExplained: (error: string) => boolean,
): Cluster[] {
  const byCorrection = similarity(pool, correctionsIn);
  const byTask = similarity(pool, (replay) => (verdictOf(replay) ? (goalOf(replay)?.text ?? '') : ''));
  const byError = groupBy(
    pool.flatMap((replay) => errorsIn(replay).map((error) => ({ error, replay }))),
    ({ error }) => error,
  );
  const taken = new Set<Replay>();
  const clusters: Cluster[] = [];
  const isNew = (replay: Replay): boolean => !replay.head.induced && !taken.has(replay);
  const isWorthReading = ({ sessions, error }: Cluster): boolean =>
    sessions.length >= MIN_SESSIONS &&
    sessions.filter(isNew).length >= MIN_NEW_SESSIONS &&
    (error === undefined
      ? hasSomethingToShow(sessions)
      : !isExplained(error) && !clusters.some((other) => other.error === error));
  for (const seed of seeds) {
    if (taken.has(seed)) continue;
    const cluster = [
      // What a user asks for is that user's alone.
      {
        theme: 'hold a similar correction',
        sessions: balanced(byCorrection(seed).filter(({ user }) => user === seed.user)),
      },
      { theme: 'had similar tasks', sessions: balanced(byTask(seed)) },
      ...errorsIn(seed).map((error) => {
        const met = byError.get(error)?.map(({ replay }) => replay) ?? [];
        return { theme: 'met the same error', error, sessions: balanced(unique([seed, ...met])) };
      }),
    ].find(isWorthReading);
    if (!cluster) continue;
    clusters.push(cluster);
    for (const replay of cluster.sessions) taken.add(replay);
  }
  return clusters;
}

export function errorsIn({ calls }: Replay): string[] {
  return unique(
    calls.flatMap(({ failed, tool, result }) => {
      const message = failed ? errorMessage(result.text) : '';
      return message ? `${tool} ${normalized(constantParts(message, slotsOf(message)).join(' '))}` : [];
    }),
  );
}

function correctionsIn(replay: Replay): string {
  const goal = goalOf(replay);
  return replay.events
    .flatMap((event) => {
      if (event.type === 'user')
        return event !== goal && (isDenial(event.text) || /^no\b/i.test(event.text) || saysChange(event.text))
          ? event.text
          : [];
      const isBad =
        (event.type === 'feedback' && event.rating !== 'good') || (event.type === 'outcome' && !event.success);
      return isBad ? (event.text ?? []) : [];
    })
    .join(' ');
}

/** Failures with no success beside them and no word on what was wrong show nothing; nor do successes of one step. */
function hasSomethingToShow(sessions: readonly Replay[]): boolean {
  const successes = sessions.filter((replay) => verdictOf(replay)?.success);
  if (successes.length === sessions.length) return successes.some((replay) => unique(stepsOf(replay)).length > 1);
  const isExplained = (replay: Replay): boolean =>
    correctionsIn(replay) !== '' || replay.events.some((event) => event.type === 'outcome' && event.expected);
  return successes.length > 0 || sessions.some(isExplained);
}

/** The first few that succeeded, and the first few others. */
function balanced(sessions: readonly Replay[]): Replay[] {
  return [...groupBy(sessions, (replay) => verdictOf(replay)?.success === true).values()].flatMap((some) =>
    some.slice(0, MAX_OF_EACH_ENDING),
  );
}

/** Ids and amounts set apart tasks of one type, so they are left out. */
function wordsIn(text: string): Set<string> {
  return new Set(gistOf(startOf(text, MAX_CHARACTERS)).filter((term) => !/\d/.test(term)));
}

/** Gives a session and then those like it, the closest first, by the cosine of their words weighted by rarity. */
function similarity(pool: readonly Replay[], textOf: (replay: Replay) => string): (seed: Replay) => Replay[] {
  const terms = new Map(pool.map((replay) => [replay, wordsIn(textOf(replay))]));
  const holders = groupBy(
    [...terms.values()].flatMap((own) => [...own]),
    (term) => term,
  );
  const weight = (words: Iterable<string>): number =>
    [...words].reduce((sum, term) => sum + Math.log(1 + pool.length / (holders.get(term)?.length ?? 1)), 0);
  return (seed) => {
    const own = terms.get(seed) ?? new Set<string>();
    const cosine = (other: ReadonlySet<string>): number =>
      weight([...own].filter((term) => other.has(term))) / Math.sqrt(weight(own) * weight(other));
    return [...terms]
      .map(([replay, other]) => ({ replay, score: cosine(other) + Number(replay === seed) }))
      .filter(({ score }) => score >= MIN_SIMILARITY)
      .sort((a, b) => b.score - a.score)
      .map(({ replay }) => replay);
  };
}
