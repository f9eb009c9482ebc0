import { compareText, groupBy, unique, uniqueBy } from '../../../collections.js';
import { type BareName, bareNames, standsOnlyAfter } from '../../../notes/bare-text.js';
import { Tokens } from '../../../notes/tokens.js';
import { type Condition, MAX_KNOWN_NAMES, MAX_LEADS } from '../../../notes/trigger.js';
import { startOf } from '../../../text.js';
import { isPrecise } from '../../backtest.js';
import { type Holding, showable } from '../../ownership.js';
import type { Call } from '../../replay.js';
import { sessionCount } from '../../replay.js';
import { isMissingPath } from './missing-path.js';
import type { NamedFailure } from './name-trigger.js';
import type { ToolHistory } from './tool-history.js';

/** It takes this many wrong names, in this many sessions, to expect more of them. */
const MIN_GUESSES = 3;
const MIN_SESSIONS = 2;
/** A result lists names, and not data, if calls have used this share of what it lists. */
const MIN_SHARE_USED = 0.1;
/** With this, the rest of a trigger still fits its limit. */
const MAX_KNOWN_LENGTH = 12_000;
const MAX_HEADER = 2000;
const ONE_WORD = /^[\p{L}_][\p{L}\p{N}_-]*$/u;

/** A name in a call's input or result. */
interface Sighting {
  readonly call: Call;
  readonly user: string | undefined;
  /** In lower case. */
  readonly name: string;
  readonly written: string;
}

type Use = Sighting & BareName;
/** The sightings of each name, by its lower case. */
type Known = ReadonlyMap<string, readonly Sighting[]>;

export interface VocabularyRule {
  readonly when: Condition[];
  /** Wrong names that it would have caught, and that the note may show; the commonest first. */
  readonly examples: readonly string[];
}

/**
 * Where a tool has a closed set of names, such as a schema, a wrong one can be foreseen before it has ever failed:
 * it stands where wrong names have stood, and no successful call or result has shown it.
 */
export function vocabularyRule(holding: Holding<NamedFailure>, history: ToolHistory): VocabularyRule | undefined {
  // A reviewer who widens a user's note would not read through its list, so only the space's notes have one.
  if (holding.user !== undefined) return undefined;
  // Files come and go.
  const failures = holding.items.filter((failure) => !isMissingPath(failure));
  const path = failures[0]?.blamed[0].field.path;
  const guesses = failures
    .flatMap(({ call, blamed: [{ name }] }) => usesIn(call, path).filter((use) => use.name === name.toLowerCase()))
    .filter(({ name }) => !history.isListed(name));
  if (!isHabit(guesses)) return undefined;

  const worked = history.calls.filter(({ failed }) => !failed).flatMap((call) => usesIn(call, path));
  const leads = leadsOf(holding, guesses, worked, history);
  const lookedUp = worked.filter((use) => standsOnlyAfter(use, leads));
  const known = knownNames(holding, [...lookedUp, ...listedBeside(lookedUp, history)]);

  // Every name that worked is known by now, so each session is tried against what the others showed.
  const isStranger = (use: Use): boolean => standsOnlyAfter(use, leads) && isOnlyIn(use.call, known.get(use.name));
  const caught = guesses.filter(isStranger);
  const trial = { failed: callsOf(caught), succeeded: callsOf(worked.filter(isStranger)) };
  if (!isHabit(caught) || !isPrecise(trial)) return undefined;

  const names = [...known.values()].flatMap(([first]) => first?.written ?? []).sort(compareText);
  if (names.length === 0 || names.length > MAX_KNOWN_NAMES || JSON.stringify(names).length > MAX_KNOWN_LENGTH)
    return undefined;
  return {
    when: [{ field: path || undefined, unknown: { after: [...leads].sort(compareText), known: names } }],
    examples: showable(holding, caught, ({ name }) => [name]).flatMap(({ witnesses }) => witnesses[0]?.written ?? []),
  };
}

function usesIn(call: Call, path: string | undefined): Use[] {
  return call.fields
    .filter((field) => field.path === path)
    .flatMap(({ tokens }) => [...bareNames(tokens)].map(([name, use]) => ({ ...use, name, call, user: call.user })));
}

function isHabit(guesses: readonly Use[]): boolean {
  return nameCount(guesses) >= MIN_GUESSES && sessionCount(guesses) >= MIN_SESSIONS;
}

/** The tokens after which a new name has mostly been a wrong one. After others, such as `AS`, any name will do. */
function leadsOf(
  holding: Holding<NamedFailure>,
  guesses: readonly Use[],
  worked: readonly Use[],
  history: ToolHistory,
): Set<string> {
  const newcomers = [...groupBy(worked, ({ name }) => name).values()]
    .filter((uses) => !history.isListed(uses[0].name) && isOnlyIn(uses[0].call, uses))
    .flat();
  const workedAfter = (lead: string): number =>
    nameCount(newcomers.filter(({ leads }) => leads.size === 1 && leads.has(lead)));
  const leads = showable(holding, guesses, ({ leads }) => [...leads]).filter(
    ({ value, witnesses }) => value !== '' && nameCount(witnesses) >= workedAfter(value),
  );
  return new Set(leads.slice(0, MAX_LEADS).map(({ value }) => value));
}

/** What results have listed among names that calls use: the rest of a table's columns, and not its rows. */
function listedBeside(uses: readonly Use[], { calls }: ToolHistory): Sighting[] {
  const used = new Set(uses.map(({ name }) => name));
  return calls.flatMap((call) => {
    const listed = [...call.listed].filter(([name]) => ONE_WORD.test(name));
    const familiar = listed.filter(([name]) => used.has(name));
    if (familiar.length === 0 || familiar.length < MIN_SHARE_USED * listed.length) return [];
    const header = headerOf(
      call,
      familiar.map(([name]) => name),
    );
    return listed
      .filter(([name]) => header?.has(name) ?? true)
      .map(([name, written]) => ({ name, written, call, user: call.user }));
  });
}

/** The words of a result's first line, if that holds most of the familiar names. What stands below it is data. */
function headerOf({ result }: Call, familiar: readonly string[]): ReadonlySet<string> | undefined {
  const firstLine = startOf(result.text, MAX_HEADER)
    .split('\n')
    .find((line) => /\p{L}/u.test(line));
  const words = new Set(new Tokens(firstLine ?? '').words());
  const inHeader = familiar.filter((name) => words.has(name)).length;
  return inHeader > 1 && 2 * inHeader > familiar.length ? words : undefined;
}

/** A name that only one user has seen stays out, and so counts as a false alarm wherever it worked. */
function knownNames(holding: Holding<NamedFailure>, sightings: readonly Sighting[]): Known {
  return new Map([...groupBy(sightings, ({ name }) => name)].filter(([, seen]) => holding.mayShow(seen)));
}

function isOnlyIn({ replay }: Call, sightings: readonly Sighting[] = []): boolean {
  return sightings.every(({ call }) => call.replay === replay);
}

function nameCount(sightings: readonly Sighting[]): number {
  return uniqueBy(sightings, ({ name }) => name).length;
}

function callsOf(sightings: readonly Sighting[]): Call[] {
  return unique(sightings.map(({ call }) => call));
}
