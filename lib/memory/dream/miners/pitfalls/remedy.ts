import { groupBy, maxBy, unique } from '../../../collections.js';
import { canonicalJson } from '../../../json.js';
import type { Field } from '../../../notes/call-input.js';
import type { Tokens } from '../../../notes/tokens.js';
import { oneLine } from '../../../text.js';
import { type Holding, showable } from '../../ownership.js';
import type { Call } from '../../replay.js';
import { sessionCount } from '../../replay.js';
import { commandOf, kindOfId, spelledOut } from '../call-text.js';
import type { Failure } from './failure.js';
import { editsBetween, prerequisiteOf, type Recovery, textIn } from './recovery.js';

const MAX_EXAMPLE = 100;
const MAX_SNIPPET = 40;
/** What worked once in a hundred sessions was chance. */
const MIN_SHARE_OF_SESSIONS = 0.05;

/** What to do instead. */
export type Remedy =
  | { readonly do: 'use' | 'take-from'; readonly names: readonly string[] }
  | { readonly do: 'look-up' | 'first' | 'example' | 'add' | 'drop'; readonly text: string }
  | { readonly do: 'replace'; readonly text: string; readonly by: string }
  | { readonly do: 'set' | 'prefix'; readonly field: string; readonly text: string }
  | { readonly do: 'change'; readonly fields: readonly string[] }
  | { readonly do: 'split' | 'balance' | 'verify' | 'shorten' | 'retry' | 'avoid' };

/** How much one sighting of a remedy counts: the more it tells an agent, the more. */
const WEIGHTS: Record<Remedy['do'], number> = {
  use: 3,
  'take-from': 3,
  add: 3,
  drop: 3,
  replace: 3,
  set: 3,
  prefix: 3,
  split: 3,
  balance: 3,
  first: 2,
  'look-up': 2,
  example: 1.5,
  change: 1,
  retry: 1,
  shorten: 0.5,
  verify: 0,
  avoid: 0,
};

/** The remedy that these failures' sessions best agree on, of those that the note may show. */
export function bestRemedy<Kind extends Failure>(
  holding: Holding<Kind>,
  remediesOf: (failure: Kind) => Remedy[],
): Remedy | undefined {
  const enough = MIN_SHARE_OF_SESSIONS * sessionCount(holding.items);
  const options = showable(holding, holding.items, remediesOf).filter(
    ({ witnesses }) => sessionCount(witnesses) >= enough,
  );
  return maxBy(options, ({ value, witnesses }) => WEIGHTS[value.do] * sessionCount(witnesses))?.value;
}

/** The ways to describe what made a retry succeed. `culprit` is the field that is known to be at fault. */
export function remediesIn(failed: Call, { retry, between }: Recovery, culprit?: string): Remedy[] {
  if (canonicalJson(failed.request.input) === canonicalJson(retry.request.input)) {
    if (between.length === 0) return [{ do: 'retry' }];
    const step = prerequisiteOf({ retry, between });
    const text = step && (commandOf(step) ? spelledOut(step, MAX_EXAMPLE) : step.tool);
    return text ? [{ do: 'first', text }] : [];
  }
  const [before, after] = [groupBy(failed.fields, ({ path }) => path), groupBy(retry.fields, ({ path }) => path)];
  const valuesAt = (fields: readonly Field[] = []): string => JSON.stringify(fields.map(({ value }) => value));
  const differing = unique([...before.keys(), ...after.keys()]).filter(
    (path) => valuesAt(before.get(path)) !== valuesAt(after.get(path)),
  );
  const changed = culprit !== undefined && differing.includes(culprit) ? [culprit] : differing;
  if (changed.length > 2 || (culprit !== undefined && changed.length > 1)) return [];
  return changed.flatMap((path) => fieldRemedies(path, before.get(path), after.get(path), path === culprit));
}

/** A call that listed names, as advice. */
export function asLookUp(listing: Call): Remedy[] {
  const text = commandOf(listing) ? spelledOut(listing, MAX_EXAMPLE) : listing.tool;
  return text ? [{ do: 'look-up', text }] : [];
}

function fieldRemedies(
  field: string,
  before: Field[] | undefined,
  after: Field[] | undefined,
  isCulprit: boolean,
): Remedy[] {
  const [old, now] = [before?.[0], after?.[0]];
  if (!old) return [{ do: 'add', text: field }];
  if (!now) return [{ do: 'drop', text: field }];
  const change: Remedy = { do: 'change', fields: [field] };
  if (before?.length !== 1 || after?.length !== 1) return [change];
  if (/\s/.test(`${old.value}${now.value}`.trim())) return textRemedies(old, now);
  const [oldKind, kind] = [old, now].map(kindOfId);
  if (kind && kind !== oldKind) return [{ do: 'prefix', field, text: kind }, change];
  const text = JSON.stringify(now.value);
  // Another record's id may have worked, but it is never the advice.
  const isRecord = typeof now.value === 'string' && /\d{3}/.test(text);
  return isCulprit && field && !isRecord && text.length <= MAX_SNIPPET
    ? [{ do: 'set', field, text }, change]
    : [change];
}

function textRemedies({ tokens: before }: Field, { tokens: after }: Field): Remedy[] {
  const remedies = smallEdit(before, after);
  const opening = [after.list[0]?.text ?? ''];
  const isShorter = after.list.length < 0.7 * before.list.length;
  const kept = after.words().filter((word) => before.find([word]).length > 0).length;
  // The failed text held several commands that open alike, and the retry is one of them.
  const isOnePart =
    before.find(opening).length > 1 && after.find(opening).length === 1 && kept >= 0.8 * after.words().length;
  if (isShorter) remedies.push({ do: isOnePart ? 'split' : 'shorten' });
  if (after.source.length <= MAX_EXAMPLE)
    remedies.push({ do: 'example', text: oneLine(after.source).replace(/;$/, '') });
  return remedies;
}

function smallEdit(before: Tokens, after: Tokens): Remedy[] {
  const [edit, ...others] = editsBetween(before, after) ?? [];
  if (!edit || others.length > 0) return [];
  const [text, by] = [oneLine(textIn(before, edit.from)), oneLine(textIn(after, edit.to))];
  if (Math.max(text.length, by.length) > MAX_SNIPPET || !/[\p{L}\p{N}]/u.test(text + by)) return [];
  if (text && by) return [{ do: 'replace', text, by }];
  return [by ? { do: 'add', text: by } : { do: 'drop', text }];
}
