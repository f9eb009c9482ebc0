import { groupBy } from '../../../collections.js';
import { STOP_WORDS } from '../../../inject/text/stop-words.js';
import { hashKey } from '../../../scope.js';
import { byFamily, constantsOf, type Failure } from './failure.js';
import { isSubsequence } from './replacement.js';

/** Messages this long that differ by one word are the same error. */
const MIN_WORDS = 6;

type Family = readonly [Failure, ...Failure[]];

/** Joins the families whose messages differ only in one word, or by one more. Each comes back in event time. */
export function mergeVariants(families: readonly Family[]): Failure[][] {
  const merged: { words: string[]; failures: Failure[] }[] = [];
  for (const failures of withVaryingWordsBlanked(families).sort((a, b) => a[0].family.length - b[0].family.length)) {
    const words = failures[0].family.split(' ');
    const plainer = merged.find(
      (other) =>
        other.words.length >= MIN_WORDS && words.length === other.words.length + 1 && isSubsequence(other.words, words),
    );
    if (plainer) plainer.failures.push(...failures);
    else merged.push({ words, failures: [...failures] });
  }
  return merged.map(({ failures }) =>
    failures.sort((a, b) => Number(a.call.isAfter(b.call)) - Number(b.call.isAfter(a.call))),
  );
}

/** A bare word, such as a branch's name, is known to vary only when two messages differ in nothing else. */
function withVaryingWordsBlanked(families: readonly Family[]): Family[] {
  const blankings = families.flatMap((family) => {
    const words = family[0].template.split(' ');
    if (words.length < MIN_WORDS) return [];
    const input = hashKey(JSON.stringify(family[0].call.request.input));
    return words.flatMap((word, at) =>
      STOP_WORDS.has(word.toLowerCase()) ? [] : { family, input, word, template: words.with(at, '…').join(' ') },
    );
  });
  // The calls must be the same too, or a missing name and a missing address would pass for one error.
  const alike = [...groupBy(blankings, ({ input, template }) => input + template).values()];
  const varying = new Set(alike.filter((group) => group.length > 1).map(([{ template }]) => template));
  const blanked = groupBy(
    blankings.filter(({ template }) => varying.has(template)),
    ({ family }) => family,
  );
  const failures = families.flatMap((family) => {
    const [blanking] = blanked.get(family) ?? [];
    if (!blanking) return family;
    const variant = { word: blanking.word, family: family[0].family };
    return family.map((failure) => ({ ...failure, ...constantsOf(blanking.template), variant }));
  });
  return byFamily(failures);
}
