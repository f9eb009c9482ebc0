import { groupBy, isDefined, unique } from '../../../collections.js';
import type { Claim } from '../../claim.js';
import { type Holding, holdingsOf, showable } from '../../ownership.js';
import { sessionCount } from '../../replay.js';
import type { Failure } from './failure.js';
import { type Habit, habitOf } from './habit.js';
import type { NamedFailure } from './name-trigger.js';
import { pitfallClaim, typicalError } from './pitfall-claim.js';
import { lookUpAfter, recoveryOf } from './recovery.js';
import { asLookUp, bestRemedy, type Remedy, remediesIn } from './remedy.js';
import { conditionsForAll, isPlain, type Suspect, suspectOf } from './suspect.js';
import type { ToolHistory } from './tool-history.js';

const GENERAL: readonly Remedy['do'][] = ['change', 'prefix', 'first'];

/** Claims for one tool's failures of one family, whose errors blame a name in the input. */
export function namedPitfalls(failures: readonly NamedFailure[], history: ToolHistory, minUsers: number): Claim[] {
  const suspects = [...groupBy(failures, ({ blamed }) => blamed[0].name.toLowerCase()).values()]
    .flatMap((group) => holdingsOf(group, minUsers))
    // A record that failed once says little about the next call, and there is no end to records.
    .filter(({ items }) => !items[0].blamed[0].isRecord || sessionCount(items) > 1)
    .map((holding) => suspectOf(holding, history))
    .filter(isDefined);
  return holdingsOf(failures, minUsers).flatMap((family) => {
    // Where the space has a note on this error, one user's record would only repeat it.
    const isTold = variesInRecord(family) && generalRemedy(family) !== undefined;
    const own = suspects.filter(
      ({ holding }) =>
        holding.user === family.user || (family.user === undefined && !(isTold && holding.items[0].blamed[0].isRecord)),
    );
    const unmended = own.filter(
      (suspect) => suspect.holding.user === family.user && isPlain(suspect) && !suspect.replacements[0],
    );
    const habit = habitOf(family, unmended, history);
    const groups = groupBy(
      own.filter((suspect) => !habit?.guesses.includes(suspect)),
      (suspect) => (isPlain(suspect) && suspect.replacements.length === 1 ? mendedAlike(suspect) : suspect),
    );
    const claims = [...groups.values()].flatMap((group) => nameClaim(group, family, history));
    return [...claims, ...(habit || variesInRecord(family) ? familyClaims(family, habit) : [])];
  });
}

/** The error has come with several records, in several sessions, so it will come with others. */
function variesInRecord({ items }: Holding<NamedFailure>): boolean {
  const records = items.filter(({ blamed }) => blamed[0].isRecord);
  return unique(records.map(({ blamed }) => blamed[0].name)).length > 1 && sessionCount(records) > 1;
}

function mendedAlike({ holding, rule, replacements }: Suspect): string {
  return JSON.stringify([holding.user, rule.role?.field, rule.role?.as, replacements[0]?.toLowerCase()]);
}

/** One note for a name; or for several that the same name replaces. */
function nameClaim(
  [first, ...others]: [Suspect, ...Suspect[]],
  family: Holding<NamedFailure>,
  history: ToolHistory,
): Claim | [] {
  const { holding, rule, replacements } = first;
  const names = [first, ...others].map(({ name }) => name);
  const all: Holding<Failure> = {
    ...holding,
    items: [...holding.items, ...others.flatMap((other) => other.holding.items)],
  };
  const [message] = showable(holding, holding.items, (failure) => [failure.message]);
  const when = others.length > 0 ? conditionsForAll([first, ...others], history) : rule.when;
  const remedy = remedyFor(first, family);
  // A name that fails only sometimes, with no way out known, makes a note that nobody could act on.
  if (remedy.do === 'avoid' && rule.context) return [];
  return pitfallClaim({
    holding: all,
    keys: [first.key, ...others.map(({ key }) => key)],
    trigger: { tool: holding.items[0].call.tool, when },
    culprit: { names, context: rule.context },
    error: (others.length === 0 && message?.value) || holding.items[0].template,
    remedy,
    entities: [...names, ...replacements],
    since: rule.since,
  });
}

function remedyFor({ holding, rule, replacements, overview }: Suspect, family: Holding<NamedFailure>): Remedy {
  if (replacements.length > 0) return { do: 'use', names: replacements };
  if (rule.homes?.length) return { do: 'take-from', names: rule.homes };
  return overview ?? generalRemedy(holding) ?? generalRemedy(family) ?? { do: 'avoid' };
}

/** What to do after this kind of error, whatever the name. It also warns of the names that were guessed before. */
function familyClaims(holding: Holding<NamedFailure>, habit: Habit | undefined): Claim[] {
  const [{ call, family, phrases, template }] = holding.items;
  const remedy = habit?.overview ?? generalRemedy(holding) ?? habit?.fallback;
  if (!remedy) return [];
  return [
    pitfallClaim({
      holding,
      keys: [JSON.stringify([call.tool, family])],
      absorbs: habit?.guesses.map(({ key }) => key),
      trigger: { tool: call.tool, when: habit?.when, error: [...phrases] },
      culprit: { guessed: habit?.examples },
      error: habit ? template : typicalError(holding),
      remedy,
    }),
  ];
}

/** A remedy that does not depend on which name failed. */
function generalRemedy(holding: Holding<NamedFailure>): Remedy | undefined {
  return bestRemedy(holding, ({ call, blamed: [blame] }) => {
    const recovery = recoveryOf(call);
    const changes = recovery ? remediesIn(call, recovery, blame.field.path) : [];
    const general = changes.filter((remedy) => GENERAL.includes(remedy.do));
    const listing = blame.isRecord ? undefined : lookUpAfter(call);
    return listing ? [...asLookUp(listing), ...general] : general;
  });
}
