import { type Condition, MAX_ALTERNATIVES } from '../../../notes/trigger.js';
import { compileTrigger } from '../../../notes/trigger-match.js';
import type { Holding } from '../../ownership.js';
import type { NamedFailure } from './name-trigger.js';
import type { Remedy } from './remedy.js';
import { conditionsForAll, overviewFor, type Suspect } from './suspect.js';
import type { ToolHistory } from './tool-history.js';
import { type VocabularyRule, vocabularyRule } from './vocabulary.js';

/** This many names with no known replacement are one habit of guessing, and share a note. */
const NAMES_TO_A_HABIT = 3;

/** Wrong names that share one note, which takes the place of the notes on its `guesses`. */
export interface Habit {
  readonly when: Condition[];
  readonly examples: readonly string[];
  readonly guesses: readonly Suspect[];
  /** How to see the names that exist. */
  readonly overview?: Remedy;
  /** For when the sessions show no remedy. */
  readonly fallback: Remedy;
}

/** `unmended` are the family's wrong names that have no known replacement. */
export function habitOf(
  family: Holding<NamedFailure>,
  unmended: readonly Suspect[],
  history: ToolHistory,
): Habit | undefined {
  const vocabulary = vocabularyRule(family, history);
  return vocabulary ? unknownNames(vocabulary, unmended, family, history) : guessedNames(unmended, history);
}

/** The habit as a list of the names that have failed. */
function guessedNames(unmended: readonly Suspect[], history: ToolHistory): Habit | undefined {
  if (unmended.length < NAMES_TO_A_HABIT) return undefined;
  const guesses = unmended.slice(-MAX_ALTERNATIVES);
  const examples = guesses.toSorted((a, b) => b.holding.items.length - a.holding.items.length).map(({ name }) => name);
  return {
    guesses,
    examples,
    when: conditionsForAll(guesses, history),
    overview: guesses[0]?.overview,
    fallback: { do: 'avoid' },
  };
}

/** The habit as any name that is not known. A wrong name that this would miss keeps a note of its own. */
function unknownNames(
  rule: VocabularyRule,
  unmended: readonly Suspect[],
  family: Holding<NamedFailure>,
  history: ToolHistory,
): Habit {
  const overview = overviewFor(family, history);
  const test = compileTrigger({ tool: family.items[0].call.tool, when: rule.when });
  const isCaught = ({ call, blamed }: NamedFailure): boolean =>
    test.unknownIn(call).some(({ name }) => name.toLowerCase() === blamed[0].name.toLowerCase());
  const guesses = unmended.filter(({ holding }) => holding.items.every(isCaught));
  return { ...rule, guesses, overview, fallback: { do: 'verify' } };
}
