import { groupBy, isDefined } from '../../../collections.js';
import type { Field } from '../../../notes/call-input.js';
import { type Tokens, toPhrase } from '../../../notes/tokens.js';
import { normalized, oneLine } from '../../../text.js';
import type { Call } from '../../replay.js';
import { constantParts, errorMessage, type Slot, slotsOf } from './error-message.js';

/** A longer quote is a stretch of the input, as after a syntax error, and names nothing. */
const MAX_NAME_LENGTH = 80;
const FORM_ORDER: readonly Slot['form'][] = ['quoted', 'identifier', 'field'];

/** Something in a call's input that its error names. */
export interface Blame {
  readonly name: string;
  /** The name with its qualifier, if the input gave one: `o.total` for `total`. */
  readonly written: string;
  readonly field: Field;
  /** It is a whole value with digits in it: some record's id or date, not a name that an agent guessed. */
  readonly isRecord: boolean;
}

export interface Failure {
  readonly call: Call;
  readonly user: string | undefined;
  readonly message: string;
  /** The message with `…` for what varies. */
  readonly template: string;
  /** The same for failures whose messages differ only in what varies. */
  readonly family: string;
  /** The constant parts of the message, by which it is known again. */
  readonly phrases: readonly string[];
  /** The likeliest first. Empty when the error names nothing in the input. */
  readonly blamed: readonly Blame[];
  /** A word of its message that other failures showed to vary, and the family that it had with that word. */
  readonly variant?: { readonly word: string; readonly family: string };
}

/** Reads a failed call's error beside its input. Gives nothing when the error has no words of its own. */
export function diagnose(call: Call): Failure | undefined {
  const message = errorMessage(call.result.text);
  const slots = slotsOf(message);
  const blamed = blameIn(slots, call.fields);
  // With nothing blamed, a name in the message is what tells this error from others like it.
  const varying = blamed.length > 0 ? slots : slots.filter(({ text }) => /\d|\s.*\s/.test(text));
  const constant = constantsOf(constantParts(message, varying).join('…'));
  return constant.phrases.length > 0 ? { call, user: call.user, message, blamed, ...constant } : undefined;
}

export function constantsOf(template: string): Pick<Failure, 'template' | 'family' | 'phrases'> {
  const phrases = template
    .split('…')
    .map((part) => oneLine(part).replace(/^[\s\p{P}]+|[\s\p{P}]+$/gu, ''))
    .filter((part) => /\p{L}/u.test(part));
  return { template: oneLine(template), family: normalized(template), phrases };
}

export function byFamily<Kind extends Failure>(failures: readonly Kind[]): [Kind, ...Kind[]][] {
  return [...groupBy(failures, ({ family }) => family).values()];
}

function blameIn(slots: readonly Slot[], fields: readonly Field[]): Blame[] {
  for (const form of FORM_ORDER) {
    const named = slots.filter((slot) => slot.form === form && isName(slot.text));
    const blamed = named.map(({ text }) => locate(text, fields)).filter(isDefined);
    // The last of several bare words is the culprit, and those before it say who reports: `sh: python: not found`.
    if (blamed.length > 0) return form === 'field' ? blamed.slice(-1) : blamed.slice(0, 2);
  }
  return [];
}

function isName(text: string): boolean {
  return text.length <= MAX_NAME_LENGTH && /[\p{L}]|\d-\d/u.test(text) && !/\s.*\s/.test(text);
}

/** Tools lengthen a name with its database or folder, so its tail may be all that the input has. */
function locate(reported: string, fields: readonly Field[]): Blame | undefined {
  // In a path, what follows a dot is an extension, which other files have too.
  const separator = /[/\\]/.test(reported) ? /[/\\](?=\.?\w)/g : /\.(?=\w)/g;
  const tails = [reported, ...[...reported.matchAll(separator)].map(({ index }) => reported.slice(index + 1))];
  for (const tail of tails) {
    const phrase = toPhrase(tail);
    for (const field of fields) {
      const [start] = field.tokens.find(phrase);
      if (start === undefined) continue;
      const written = field.tokens.slice(start, start + phrase.length - 1);
      const isRecord = written === String(field.value) && /\d{3}/.test(written);
      return { name: withoutQualifier(written, field.tokens), written, field, isRecord };
    }
  }
  return undefined;
}

/** In `o.total … orders o` the qualifier also stands alone. In `config.yaml` it does not, and is part of the name. */
export function withoutQualifier(written: string, input: Tokens): string {
  const [, qualifier, name] = /^(\w+)\.(\w+)$/.exec(written) ?? [];
  if (!qualifier || !name) return written;
  return input.find(toPhrase(qualifier)).some((at) => input.list[at + 1]?.text !== '.') ? name : written;
}
