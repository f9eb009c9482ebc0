import { isDefined } from '../../../collections.js';
import { toPhrase } from '../../../notes/tokens.js';
import type { Condition } from '../../../notes/trigger.js';
import { refutation, tryTrigger } from '../../backtest.js';
import { type Holding, showable } from '../../ownership.js';
import { sessionCount } from '../../replay.js';
import { sparingAliases } from './alias.js';
import { isMissingPath, makes, sparingMakers } from './missing-path.js';
import { type NamedFailure, type NameRule, nameRule } from './name-trigger.js';
import { asLookUp, type Remedy } from './remedy.js';
import { type Replacement, replacementFor } from './replacement.js';
import { commonRole, conditionsFor, isPath } from './role.js';
import type { ToolHistory } from './tool-history.js';

const MAX_REPLACEMENTS = 3;

/** All that is known of one name that errors blame. */
export interface Suspect {
  readonly name: string;
  readonly key: string;
  readonly holding: Holding<NamedFailure>;
  readonly rule: NameRule;
  readonly replacements: readonly string[];
  /** For a place that does not exist: how to see those that do. */
  readonly overview?: Remedy;
}

/** Gives nothing for a name whose failures cannot be told from its successes, or that has worked since. */
export function suspectOf(holding: Holding<NamedFailure>, history: ToolHistory): Suspect | undefined {
  const [{ call, blamed, family }] = holding.items;
  const { name } = blamed[0];
  const found = nameRule(holding, history);
  if (!found || wasMadeSince(holding, history)) return undefined;
  const when = sparingMakers(found.when, [name], holding.items);
  const rule = { ...found, when: sparingAliases(when, [name], holding.items, history) };
  const trial = tryTrigger(
    { tool: call.tool, when: rule.when },
    history.callsWith(blamed[0].name).filter(({ at }) => at >= (rule.since ?? '')),
  );
  if (refutation(trial).length > 0) return undefined;
  const replacements = replacementsOf(holding, rule);
  // Files come and go, so one that was missing once, with no lookalike, says little.
  if (isFile(holding) && replacements.length === 0 && sessionCount(holding.items) === 1) return undefined;
  return {
    name,
    key: JSON.stringify([call.tool, family, name.toLowerCase()]),
    holding,
    rule,
    replacements,
    overview: overviewFor(holding, history),
  };
}

function isFile({ items: [first] }: Holding<NamedFailure>): boolean {
  return isPath(first.blamed[0].name) || isMissingPath(first);
}

function wasMadeSince({ items }: Holding<NamedFailure>, history: ToolHistory): boolean {
  const last = items.at(-1) ?? items[0];
  const { name } = last.blamed[0];
  return isMissingPath(last) && history.callsWith(name).some((call) => call.isAfter(last.call) && makes(call, name));
}

export function overviewFor(holding: Holding<NamedFailure>, history: ToolHistory): Remedy | undefined {
  const { written, field } = holding.items[0].blamed[0];
  const [start = 0] = field.tokens.find(toPhrase(written));
  const overviews = history.overviewsAfter(field.tokens.list[start - 1]?.text ?? '');
  return showable(holding, overviews, asLookUp)[0]?.value;
}

function replacementsOf(holding: Holding<NamedFailure>, { context, homes }: NameRule): string[] {
  if (holding.items[0].blamed[0].isRecord) return [];
  const found = new Map(
    holding.items.map((failure) => [failure, replacementFor(failure.call, failure.blamed[0], isMissingPath(failure))]),
  );
  const options = showable(holding, holding.items, (failure) =>
    [found.get(failure)?.name.toLowerCase()].filter(isDefined),
  );
  const restingOn = (grounds: Replacement['grounds']): typeof options =>
    options.filter(({ witnesses }) => witnesses.some((failure) => found.get(failure)?.grounds === grounds));
  const recurring = options.filter(({ witnesses }) => sessionCount(witnesses) > 1);
  // A name that lives elsewhere is fetched from there, and what stood in for it was only a step on the way.
  const weaker = homes?.length || isFile(holding) ? [] : [restingOn('only-change'), recurring];
  const believed = [restingOn('lookalike'), ...weaker].find((some) => some.length > 0) ?? [];
  const votes = believed[0]?.witnesses.length ?? 0;
  return believed
    .filter(({ witnesses }) => context?.kind === 'with' || witnesses.length * 2 >= votes)
    .slice(0, MAX_REPLACEMENTS)
    .flatMap(({ witnesses: [first] }) => (first && found.get(first)?.name) ?? []);
}

/** The name fails wherever it stands, and always has. */
export function isPlain({ rule, holding }: Suspect): boolean {
  return rule.role !== undefined && !rule.since && !holding.items[0].blamed[0].isRecord;
}

/** One trigger for several wrong names. */
export function conditionsForAll(suspects: readonly Suspect[], history: ToolHistory): Condition[] {
  const role = commonRole(suspects.flatMap(({ rule }) => rule.role ?? []));
  const names = suspects.map(({ name }) => name);
  const failures = suspects.flatMap(({ holding }) => holding.items);
  return sparingAliases(sparingMakers(conditionsFor(role, names), names, failures), names, failures, history);
}
