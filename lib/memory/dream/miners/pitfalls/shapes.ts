import { maxBy, unique } from '../../../collections.js';
import { isUnbalanced } from '../../../notes/bare-text.js';
import type { Field } from '../../../notes/call-input.js';
import { Tokens } from '../../../notes/tokens.js';
import { ANY_WORD, type Trigger } from '../../../notes/trigger.js';
import type { Call } from '../../replay.js';
import { commandOf, kindOfId } from '../call-text.js';
import type { Failure } from './failure.js';
import { editsBetween, prerequisiteOf, recoveryOf, textIn, unpromptedRecovery } from './recovery.js';

/** These bound the search. */
const TOKENS_A_FIELD = 300;
const FIELDS_A_CALL = 50;
const MAX_ECHOES = 6;
const MAX_VALUE = 80;

export type Shape = Pick<Trigger, 'when' | 'unlessAfter'>;

/** What the error's own words say of the input. */
export function pointedAtByError({ call, message, phrases }: Failure): Shape[] {
  const said = unique(new Tokens(phrases.join(' ')).words()).filter((word) => /\p{L}/u.test(word));
  const mentions = (name: string): boolean => {
    const parts = name.toLowerCase().match(/\p{L}{2,}/gu) ?? [];
    return said.includes(name.toLowerCase()) || (parts.length > 0 && parts.every((part) => said.includes(part)));
  };
  const retry = recoveryOf(call)?.retry;
  const lastKey = (path: string): string => path.replace(/.*\.|\[\]/g, '');
  const absent = (retry?.fields ?? []).filter(
    ({ path }) => mentions(lastKey(path)) && !call.fields.some((field) => field.path === path),
  );
  const present = call.fields.slice(0, FIELDS_A_CALL).flatMap((field): Shape[] => {
    const at = field.path || undefined;
    const kind = kindOfId(field);
    if (kind) return mentions(kind) ? [{ when: [{ field: at, startsWith: kind }] }] : [];
    return [
      ...(mentions(lastKey(field.path)) ? namedFieldShapes(field, message, retry) : []),
      ...echoShapes(field, said, call, retry),
    ];
  });
  // "At most 500 without an approval" is about both fields at once.
  const limits = present.flatMap(({ when = [] }) => when.filter(({ above, below }) => (above ?? below) !== undefined));
  return [...absent.map(({ path }): Shape => ({ when: [...limits, { field: path, missing: true }] })), ...present];
}

/** The error names this field: it should not be there, or is past a limit that the error states, or has a bad value. */
function namedFieldShapes({ path: field, value }: Field, message: string, retry: Call | undefined): Shape[] {
  const mended = retry?.fields.find(({ path }) => path === field);
  if (retry && !mended) return [{ when: [{ field, missing: false }] }];
  if (typeof value !== 'number') {
    // A value with many digits is some record's id, which the next call will not repeat.
    const isChoice = String(value).length <= MAX_VALUE && !/\s|\d{3}/.test(String(value));
    return isChoice ? [{ when: [{ field, equals: value }] }] : [];
  }
  // An HTTP status is no limit.
  const stated = message.replace(/^\D{0,20}\b[45]\d\d(?=:| [A-Z])/, '');
  const limits = (stated.match(/\d+(?:\.\d+)?/g) ?? []).map(Number).filter((limit) => limit !== value);
  if (
    !/\b(?:max|min|most|least|exceed|less|greater|more than|between|above|below|over|under|too )|[<>≤≥]/i.test(message)
  )
    return [];
  const nearest = maxBy(limits, (limit) => -Math.abs(limit - value));
  return nearest === undefined
    ? []
    : [{ when: [value > nearest ? { field, above: nearest } : { field, below: nearest }] }];
}

/** Words of the input that the error repeats, in pairs and alone; and words that it asks for, which the retry added. */
function echoShapes({ path, tokens }: Field, said: readonly string[], call: Call, retry: Call | undefined): Shape[] {
  const field = path || undefined;
  const echoes = said
    .flatMap((word) =>
      tokens
        .find([word])
        .slice(0, 1)
        .map((at) => tokens.slice(at)),
    )
    .slice(0, MAX_ECHOES);
  const pairs = echoes.flatMap((first) => echoes.filter((second) => second !== first).map((second) => [first, second]));
  const asked = said.filter((word) => retry?.words.has(word) && !call.words.has(word));
  const opening = openingOf(call);
  return [
    ...(opening
      ? asked.map(
          (word): Shape => ({
            when: [
              { field, has: opening },
              { field, lacks: word },
            ],
          }),
        )
      : []),
    ...[...pairs, ...echoes].map((has): Shape => ({ when: [{ field, has }] })),
  ];
}

/** The retry differs in one thing only, so that thing was the cause. */
export function undoneByRetry({ call }: Failure): Shape[] {
  const { retry, between = [] } = unpromptedRecovery(call) ?? {};
  if (!retry) return [];
  const has = ({ fields }: Call, { path, value }: Field): boolean =>
    fields.some((field) => field.path === path && field.value === value);
  const lost = call.fields.filter((field) => !has(retry, field));
  const gained = retry.fields.filter((field) => !has(call, field));
  const [old, now] = [lost[0], gained[0]];
  if (lost.length > 1 || gained.length > 1) return [];
  if (!old && now) return [{ when: [{ field: now.path, missing: true }] }];
  if (!old) return between.length === 1 ? missingStep(call) : [];
  if (!now) return [{ when: [{ field: old.path, missing: false }] }];
  const edits = editsBetween(old.tokens, now.tokens);
  const removed = old.path === now.path && edits?.length === 1 && edits[0] ? textIn(old.tokens, edits[0].from) : '';
  const isFeature = /^[\p{L}-]\S{1,40}$/u.test(removed) && !/\d{3}/.test(removed);
  return isFeature ? [{ when: [{ field: old.path || undefined, has: removed }] }] : [];
}

/** The error repeats a word of the input, and the retry kept that word but added another, such as a cast. */
export function insertedByRetry({ call, phrases }: Failure): Shape[] {
  const retry = recoveryOf(call)?.retry;
  const added = [...(retry?.words ?? [])].filter((word) => !call.words.has(word) && /^\p{L}/u.test(word));
  const echoes = new Tokens(phrases.join(' ')).words().filter((word) => call.words.has(word) && retry?.words.has(word));
  return added.length === 1 ? echoes.slice(0, MAX_ECHOES).map((has) => ({ when: [{ has }, { lacks: added[0] }] })) : [];
}

/** A bracket lacks its partner. Few tools that read brackets forgive that, whatever their error says of it. */
export function malformed({ call }: Failure): Shape[] {
  return call.fields
    .slice(0, FIELDS_A_CALL)
    .filter(({ tokens }) => isUnbalanced(tokens))
    .map(({ path }) => ({ when: [{ field: path || undefined, unbalanced: true }] }));
}

export function plainFeatures(call: Call): Shape[] {
  const retry = recoveryOf(call)?.retry;
  const features = call.fields.slice(0, FIELDS_A_CALL).flatMap(({ path, tokens }) =>
    tokens.list.slice(0, TOKENS_A_FIELD).flatMap((token, at): Shape | [] => {
      if (token.isWord && !/\p{L}/u.test(token.text)) return [];
      const has = token.isWord || !tokens.list[at + 1]?.isWord ? tokens.slice(at) : `${token.text} ${ANY_WORD}`;
      return { when: [{ field: path || undefined, has }] };
    }),
  );
  const added = (retry?.fields ?? []).filter(({ path }) => !call.fields.some((field) => field.path === path));
  return [
    ...missingStep(call),
    ...added.map(({ path }): Shape => ({ when: [{ field: path, missing: true }] })),
    ...features,
  ];
}

/** Another tool had to be called first. Of a tool that takes commands, this says something about one command only. */
function missingStep(call: Call): Shape[] {
  const recovery = recoveryOf(call);
  const step = recovery && prerequisiteOf(recovery);
  if (!step || step.tool === call.tool) return [];
  const opening = openingOf(call);
  return [{ unlessAfter: step.tool, ...(opening && { when: [{ has: opening }] }) }];
}

function openingOf(call: Call): string | undefined {
  return commandOf(call)?.split(' ', 2).join(' ').slice(0, MAX_VALUE);
}

/** The last resort: this very command failed, and a changed one worked. */
export function sameCommand({ call }: Failure): Shape[] {
  const command = commandOf(call);
  const field = call.fields.find(({ value }) => value === command);
  if (!field || String(field.value).length > MAX_VALUE || !unpromptedRecovery(call)) return [];
  return [{ when: [{ field: field.path || undefined, equals: field.value }] }];
}
