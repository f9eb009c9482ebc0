import { isDefined, maxBy, unique, uniqueBy } from '../../../collections.js';
import { type Phrase, toPhrase } from '../../../notes/tokens.js';
import type { Condition } from '../../../notes/trigger.js';
import { isPrecise, type Trial, tryTrigger } from '../../backtest.js';
import { type Holding, showable } from '../../ownership.js';
import type { Call } from '../../replay.js';
import type { Blame, Failure } from './failure.js';
import { likeness } from './recovery.js';
import { commonRole, conditionsFor, type Role, roleOf } from './role.js';
import type { ToolHistory } from './tool-history.js';

const MAX_CONTEXTS = 5;
const MAX_USES = 2;
const SESSIONS_TO_BREAK = 3;

export interface NamedFailure extends Failure {
  readonly blamed: readonly [Blame, ...Blame[]];
}

interface NameCondition {
  readonly field: string | undefined;
  readonly has: string;
}

/** When a blamed name fails. With no `context`, always. */
export interface NameRule {
  readonly when: Condition[];
  /** Set when the name fails wherever it plays this part. */
  readonly role?: Role;
  readonly context?: { readonly kind: 'as' | 'with' | 'except'; readonly phrases: readonly string[] };
  /** The places where it works. */
  readonly homes?: readonly string[];
  readonly since?: string;
}

/** The simplest condition that tells a name's failures from its successes. */
export function nameRule(holding: Holding<NamedFailure>, history: ToolHistory): NameRule | undefined {
  const failures = holding.items.map(({ call }) => call);
  const { call, blamed } = holding.items[0];
  const [blame] = blamed;
  const base = { field: blame.field.path || undefined, has: blame.name };
  const role = commonRole(holding.items.map((failure) => roleOf(failure.blamed[0])));
  const always: NameRule = { when: [...conditionsFor(role, [blame.name]), ...companionRecords(holding)], role };
  const tryRule = ({ when }: NameRule, calls: readonly Call[]): Trial => tryTrigger({ tool: call.tool, when }, calls);
  const everUsed = tryRule(always, history.callsWith(blame.name));
  // Successes after the last failure test whether it still holds, so they must not be explained away.
  const last = failures.at(-1) ?? call;
  const isKnown = (other: Call): boolean => !other.isAfter(last) || other.replay === last.replay;
  const trial = { failed: everUsed.failed, succeeded: everUsed.succeeded.filter(isKnown) };

  // A name that exists somewhere can be wrong in one place and right in another, at the same time.
  const exists = history.isListed(blame.name) && role.as === 'word';
  const byPlace = exists ? placeRule(holding, base, everUsed.succeeded, history) : undefined;
  if (trial.succeeded.length === 0) return byPlace ?? always;

  // `test:unit` is another name than `test`.
  const asStem = `${blame.name}:`;
  const unlessStem = trial.succeeded.every((success) => success.hasPhrase(asStem))
    ? { when: [...always.when, { field: base.field, lacks: asStem }] }
    : undefined;
  const rules =
    role.as === 'value' ? [] : [unlessStem, byPlace, ...phraseRules(holding, base, trial.succeeded)].filter(isDefined);
  const caught = (rule: NameRule): number => tryRule(rule, failures).failed.length;
  const holds = (rule: NameRule): boolean => isPrecise(tryRule(rule, [...trial.failed, ...trial.succeeded]));
  const best = maxBy(rules.filter(holds), caught);
  if (best && caught(best) === failures.length) return best;
  const since = brokenSince(failures, trial);
  if (since) return { ...always, since };
  return isPrecise(trial) ? always : best;
}

/** A record fails in a combination, such as a flight on a date, if each of its failures named the same second value. */
function companionRecords({ items }: Holding<NamedFailure>): Condition[] {
  const second = items[0].blamed[1];
  if (!second?.isRecord || items.some(({ blamed }) => blamed[1]?.name !== second.name)) return [];
  return [{ field: second.field.path, has: second.name }];
}

/** The name fails in some places, unless the call also names one where it is at home. */
function placeRule(
  holding: Holding<NamedFailure>,
  base: NameCondition,
  successes: readonly Call[],
  history: ToolHistory,
): NameRule | undefined {
  const name = base.has.toLowerCase();
  const placesIn = (call: Call): string[] => history.placesIn(call).filter((place) => place !== name);
  // Only a call about a single place shows where a name lives.
  const witnesses = [...successes, ...history.calls.filter((call) => call.listed.has(name))].filter(
    (call) => placesIn(call).length === 1,
  );
  const homes = showable(holding, witnesses, placesIn)
    .map(({ value }) => value)
    .slice(0, MAX_CONTEXTS);
  const everyHome = new Set(witnesses.flatMap(placesIn));
  const phrases = coverFailures(holding, ({ call }) => placesIn(call).filter((place) => !everyHome.has(place)));
  if (phrases.length === 0) return undefined;
  const context = { kind: 'with', phrases } as const;
  const anywhere: NameRule = { when: [base, { hasAny: phrases }], context, homes };
  const isFalseAlarm = (call: Call): boolean => phrases.some((place) => call.words.has(place));
  if (!successes.some(isFalseAlarm)) return anywhere;
  return { ...anywhere, when: [...anywhere.when, ...homes.map((lacks) => ({ lacks }))] };
}

/** The name fails except after one word; or it fails after words that it has never worked after. */
function phraseRules(holding: Holding<NamedFailure>, base: NameCondition, successes: readonly Call[]): NameRule[] {
  const { field } = base;
  const name = toPhrase(base.has);
  const rules: NameRule[] = [];
  const fine = uniqueBy(
    successes.flatMap((call) => usesOf(call, name).slice(0, 1)),
    (use) => use.toLowerCase(),
  );
  if (fine.length === 1 && holding.mayShow(successes)) {
    rules.push({ when: [base, { field, lacks: fine[0] }], context: { kind: 'except', phrases: fine } });
  }
  const neverWorked = (use: string): boolean => !successes.some((call) => call.hasPhrase(use));
  const uses = coverFailures(holding, ({ call, blamed }) =>
    unique([blamed[0].written, ...usesOf(call, name)]).filter((use) => /^\p{L}/u.test(use) && neverWorked(use)),
  );
  // A longer list would only recite the failures.
  const phrases = uses.length <= MAX_USES ? uses : [];
  if (phrases.length > 0) rules.push({ when: [{ field, hasAny: phrases }], context: { kind: 'as', phrases } });
  return rules;
}

/** A few phrases that between them stand in as many of the failures as can be. */
function coverFailures(holding: Holding<NamedFailure>, candidates: (failure: NamedFailure) => string[]): string[] {
  const options = uniqueBy(showable(holding, holding.items, candidates), ({ value }) => value.toLowerCase());
  const left = new Set(holding.items);
  const chosen: string[] = [];
  while (chosen.length < MAX_CONTEXTS) {
    const gain = ({ witnesses }: (typeof options)[number]): number => witnesses.filter((item) => left.has(item)).length;
    const best = maxBy(options, gain);
    if (!best || gain(best) === 0) break;
    chosen.push(best.value);
    for (const failure of best.witnesses) left.delete(failure);
  }
  return chosen;
}

/** Each use of a name with the token before it, or with its qualifier. */
function usesOf(call: Call, name: Phrase): string[] {
  return call.fields.flatMap(({ tokens }) =>
    tokens
      .find(name)
      .filter((start) => start > 0)
      .map((start) =>
        tokens.slice(Math.max(0, start - (tokens.list[start - 1]?.text === '.' ? 2 : 1)), start + name.length - 1),
      )
      .map((text) => text.replace(/\s+/g, ' ')),
  );
}

/** If a call that once worked now fails, or the name has done nothing but fail of late, the tool has changed: when. */
function brokenSince(failures: readonly Call[], { succeeded }: Trial): string | undefined {
  const lastSuccess = succeeded.at(-1);
  const recent = failures.filter((call) => lastSuccess && call.at > lastSuccess.at);
  const onceWorked = (call: Call): boolean => succeeded.some((success) => likeness(call, success) === 1);
  const sessions = unique(recent.map(({ replay }) => replay)).length;
  return recent.some(onceWorked) || sessions >= SESSIONS_TO_BREAK ? recent[0]?.at : undefined;
}
