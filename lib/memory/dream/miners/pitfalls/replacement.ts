import { maxBy } from '../../../collections.js';
import { type Tokens, toPhrase } from '../../../notes/tokens.js';
import { oneLine } from '../../../text.js';
import type { Call } from '../../replay.js';
import { type Blame, withoutQualifier } from './failure.js';
import { callsAfter, type Edit, editsBetween, isAttemptAt, lookUpAfter, textIn } from './recovery.js';
import { isPath } from './role.js';

const MAX_REPLACEMENT = 60;
const EARLIER_CALLS = 20;
/** What runs a program that is not on the path. Other words before its name, as in `brew install`, only speak of it. */
const RUNNER = /^(?:[\w./-]+ (?:run|exec|dlx|-m)|npx|bunx|uvx|pnpm|yarn)$/;

export interface Replacement {
  readonly name: string;
  /** Why it is believed, the strongest first: it looks like the blamed name; nothing else changed; it stood there. */
  readonly grounds: (typeof GROUNDS)[number];
}

const GROUNDS = ['lookalike', 'only-change', 'same-place'] as const;

/** What took the place of a blamed name, and then worked. */
export function replacementFor(failed: Call, blame: Blame, isMissingPath: boolean): Replacement | undefined {
  const isFile = isMissingPath || /^\.|\//.test(blame.name);
  const later = callsAfter(failed).filter((call) => call.tool === failed.tool);
  const workedIn = (calls: readonly Call[], name: string): boolean =>
    calls.some((call) => !call.failed && call.hasPhrase(name));
  // An agent that goes back to a name that it was already using has given up, not found the right one.
  const isRetreat = ({ name, grounds }: Replacement): boolean =>
    grounds !== 'lookalike' && workedIn(failed.earlier.slice(-EARLIER_CALLS), name);
  const tried = later
    .filter((call) => isAttemptAt(failed, call))
    .flatMap((call) => call.fields.filter(({ path }) => path === blame.field.path))
    .flatMap(({ tokens }) => replacementsIn(blame, tokens))
    .filter(({ name }) => name.length <= MAX_REPLACEMENT && /[\p{L}\p{N}]/u.test(name) && workedIn(later, name));
  const listed = [...(lookUpAfter(failed)?.listed.values() ?? [])]
    .filter((name) => abbreviates(name, blame.name))
    .map((name): Replacement => ({ name, grounds: 'lookalike' }));
  const found = [...tried, ...listed].filter(
    (replacement) => !isRetreat(replacement) && (!isFile || isSameFile(blame.name, replacement.name)),
  );
  return maxBy(found, ({ grounds }) => -GROUNDS.indexOf(grounds));
}

function replacementsIn({ name, field }: Blame, after: Tokens): Replacement[] {
  const edits = editsBetween(field.tokens, after) ?? [];
  const phrase = toPhrase(name);
  return field.tokens.find(phrase).flatMap((start): Replacement[] => {
    const end = start + phrase.length;
    const touching = edits.filter(({ from }) => from[0] < end && from[1] > start);
    const [first, last] = [touching[0], touching.at(-1)];
    if (!first || !last) return lengthened(field.tokens, after, edits, [start, end]);
    if (first.from[0] < start || last.from[1] > end) return lookalikesIn(name, after, touching);
    const place = [first.to[0] - (first.from[0] - start), last.to[1] + (end - last.from[1])] as const;
    const text = withoutQualifier(oneLine(textIn(after, place)), after);
    // `logs_2024` is another thing than `logs_2025`, however alike they look.
    if (name.replace(/\d+/g, '0') === text.replace(/\d+/g, '0')) return [{ name: text, grounds: 'same-place' }];
    if (resembles(name, text)) return [{ name: text, grounds: 'lookalike' }];
    return [{ name: text, grounds: touching.length === edits.length ? 'only-change' : 'same-place' }];
  });
}

/** The name stayed and gained a suffix, as in `test:unit`; or it is a program, and gained a runner, as in `uv run pytest`. */
function lengthened(before: Tokens, after: Tokens, edits: readonly Edit[], [start, end]: Edit['from']): Replacement[] {
  const insertedAt = (at: number): Edit['to'] | undefined =>
    edits.find(({ from }) => from[0] === at && from[1] === at)?.to;
  const name = textIn(before, [start, end]);
  const [suffix, prefix] = [insertedAt(end), insertedAt(start)];
  const longer = suffix && /^(?::[\w-]+)+/.exec(textIn(after, suffix))?.[0];
  if (longer) return [{ name: name + longer, grounds: 'lookalike' }];
  const runner = prefix && before.isCommand(start, end - start) ? oneLine(textIn(after, prefix)) : '';
  return RUNNER.test(runner) ? [{ name: `${runner} ${name}`, grounds: 'lookalike' }] : [];
}

/** More than the name changed here, so only its looks can tell which new word took its place. */
function lookalikesIn(name: string, after: Tokens, edits: readonly Edit[]): Replacement[] {
  const added = edits.flatMap(({ to: [start, end] }) => Array.from({ length: end - start }, (_, n) => start + n));
  const respelled = added
    .map((at) => after.slice(at, at + 1))
    .filter((pair) => partsOf(pair).join('') === partsOf(name).join('') && /\w \w/.test(pair));
  const alike = added.map((at) => after.slice(at)).filter((word) => resembles(name, word));
  return [...respelled, ...alike].map((text) => ({ name: text, grounds: 'lookalike' }));
}

/** One name abbreviates the other, or they begin alike, or they share a part. */
function resembles(name: string, other: string): boolean {
  const [ours, theirs] = [partsOf(name), partsOf(other)];
  const [short = '', long = ''] = [ours.join(''), theirs.join('')].sort((a, b) => a.length - b.length);
  if (short.length < 2 || /\s/.test(other) || name.toLowerCase() === other.toLowerCase()) return false;
  const isAbbreviation = short[0] === long[0] && isSubsequence([...short], [...long]);
  // Two files in one folder, or of one type, are not alike for that.
  if (isPath(name)) return isAbbreviation || stemOf(name) === stemOf(other);
  const endAlike = long.endsWith(short) || (ours.at(-1) === theirs.at(-1) && !/\d$/.test(name));
  return isAbbreviation || long.startsWith(short.slice(0, 3)) || endAlike;
}

/** Stricter, for a name that the tool listed and the agent never tried: `qty` for `quantity`. */
function abbreviates(short: string, long: string): boolean {
  const [ours, theirs] = [partsOf(short).join(''), partsOf(long).join('')];
  const isSkeleton = /^.[^aeiou\d]{2,}$/.test(ours) && ours.length < theirs.length && 3 * ours.length >= theirs.length;
  return isSkeleton && ours[0] === theirs[0] && isSubsequence([...ours], [...theirs]);
}

/** The same name in another folder, of another type or respelled. A parent folder or a neighbour is another thing. */
function isSameFile(path: string, other: string): boolean {
  const [short = '', long = ''] = [path, other].map((it) => it.replace(/\/+$/, '')).sort((a, b) => a.length - b.length);
  if (long.startsWith(`${short}/`)) return false;
  const [ours, theirs] = [partsOf(short), partsOf(long)];
  const isRespelled = (part: string, at: number): boolean => {
    const full = theirs[at] ?? '';
    return part[0] === full[0] && (isSubsequence([...part], [...full]) || isSubsequence([...full], [...part]));
  };
  const isSpelledAlike =
    ours.join('') === theirs.join('') || (ours.length === theirs.length && ours.every(isRespelled));
  return isSpelledAlike || stemOf(short) === stemOf(long);
}

/** What follows the name of a dotfile, as in `.env.local`, is seldom its type. */
function stemOf(path: string): string {
  const name = path.toLowerCase().replace(/^.*\//, '');
  return name.replace(name.startsWith('.') ? /(?<=.)\.(?:json|ya?ml|toml|[cm]?[jt]s)$/ : /\.\w{1,4}$/, '');
}

function partsOf(name: string): string[] {
  return name.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
}

export function isSubsequence(part: readonly string[], whole: readonly string[]): boolean {
  return whole.reduce((matched, item) => matched + Number(item === part[matched]), 0) === part.length;
}
