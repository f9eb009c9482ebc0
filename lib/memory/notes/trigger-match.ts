import { bareNames, isUnbalanced, standsOnlyAfter } from './bare-text.js';
import { type Field, fieldsAt } from './call-input.js';
import { type Tokens, toPhrase } from './tokens.js';
import { type Condition, type EarlierCallPattern, foresees, type Trigger, type Vocabulary } from './trigger.js';

export interface EarlierCall {
  readonly tool: string;
  /** Absent when only the tool's name is known. */
  readonly fields?: readonly Field[];
}

export interface CallView {
  readonly fields: readonly Field[];
  /** The session's calls before this one. Absent when they are not known. */
  readonly earlier?: readonly EarlierCall[];
}

export interface UnknownName {
  /** As the call writes it. */
  readonly name: string;
  readonly known: readonly string[];
}

export interface TriggerTest {
  /** Whether a call of the trigger's tool is one to warn of. */
  before(call: CallView): boolean;
  /** Whether the note has the fix for a call that has just failed. */
  afterFailure(call: CallView, error: Tokens): boolean;
  /** The names for which the call meets an `unknown` condition. */
  unknownIn(call: CallView): UnknownName[];
}

type FieldsTest = (fields: readonly Field[]) => boolean;

export function compileTrigger(trigger: Trigger): TriggerTest {
  const when = compileConditions(trigger.when ?? []);
  const after = trigger.after === undefined ? undefined : compileEarlier(trigger.after, false);
  const unlessAfter = trigger.unlessAfter === undefined ? undefined : compileEarlier(trigger.unlessAfter, true);
  const errorPhrases = trigger.error === undefined ? undefined : [trigger.error].flat().map(toPhrase);
  const canForesee = foresees(trigger);
  // What is not known about earlier calls never raises a warning.
  const before = ({ fields, earlier }: CallView): boolean =>
    canForesee &&
    when(fields) &&
    (!after || (earlier?.some(after) ?? false)) &&
    (!unlessAfter || !(earlier?.some(unlessAfter) ?? true));
  return {
    before,
    afterFailure: (call, error) => (errorPhrases ? error.hasInOrder(errorPhrases, 'anywhere') : before(call)),
    unknownIn: ({ fields }) =>
      (trigger.when ?? []).flatMap(({ field, unknown }) => {
        if (!unknown) return [];
        const names = fieldsAt(fields, field).flatMap(compileVocabulary(unknown));
        return names.map((name) => ({ name, known: unknown.known }));
      }),
  };
}

function compileEarlier(pattern: EarlierCallPattern, ifInputUnknown: boolean): (call: EarlierCall) => boolean {
  if (typeof pattern === 'string') return (call) => call.tool === pattern;
  const when = compileConditions(pattern.when);
  return ({ tool, fields }) => tool === pattern.tool && (fields ? when(fields) : ifInputUnknown);
}

function compileConditions(conditions: readonly Condition[]): FieldsTest {
  const compiled = conditions.map((condition) => ({ path: condition.field, tests: testsOf(condition) }));
  return (fields) => compiled.every(({ path, tests }) => tests.every((test) => test(fieldsAt(fields, path))));
}

function testsOf({
  has,
  hasAny,
  lacks,
  runs,
  equals,
  isAny,
  startsWith,
  missing,
  above,
  below,
  unknown,
  unbalanced,
}: Condition): FieldsTest[] {
  const tests: FieldsTest[] = [];
  const some = (test: (field: Field) => boolean): number => tests.push((fields) => fields.some(test));
  const lower = (value: unknown): string => String(value).trim().toLowerCase();
  if (has !== undefined) {
    const phrases = [has].flat().map(toPhrase);
    some(({ tokens }) => tokens.hasInOrder(phrases, 'same-brackets'));
  }
  if (hasAny !== undefined) {
    const phrases = hasAny.map(toPhrase);
    some(({ tokens }) => phrases.some((phrase) => tokens.find(phrase).length > 0));
  }
  if (lacks !== undefined) {
    const phrase = toPhrase(lacks);
    tests.push((fields) => fields.every(({ tokens }) => tokens.find(phrase).length === 0));
  }
  if (runs !== undefined) {
    const phrases = runs.map(toPhrase);
    some(({ tokens }) =>
      phrases.some((phrase) => tokens.find(phrase).some((at) => tokens.isCommand(at, phrase.length))),
    );
  }
  if (isAny !== undefined) some(({ value }) => isAny.includes(String(value)));
  // Exact, because a value's type or letter case is often the very thing that a tool refuses.
  if (equals !== undefined) some(({ value }) => value === equals);
  if (startsWith !== undefined) some(({ value }) => lower(value).startsWith(lower(startsWith)));
  if (above !== undefined) some(({ value }) => numberIn(value) > above);
  if (below !== undefined) some(({ value }) => numberIn(value) < below);
  if (missing !== undefined) tests.push((fields) => fields.every(({ value }) => value === null) === missing);
  if (unknown !== undefined) {
    const unknownIn = compileVocabulary(unknown);
    some((field) => unknownIn(field).length > 0);
  }
  if (unbalanced) some(({ tokens }) => isUnbalanced(tokens));
  return tests;
}

function compileVocabulary({ after, known }: Vocabulary): (field: Field) => string[] {
  const lowered = (words: readonly string[]): Set<string> => new Set(words.map((word) => word.trim().toLowerCase()));
  const [leads, names] = [lowered(after), lowered(known)];
  return ({ tokens }) =>
    [...bareNames(tokens)]
      .filter(([word, name]) => !names.has(word) && standsOnlyAfter(name, leads))
      .map(([, { written }]) => written);
}

function numberIn(value: Field['value']): number {
  if (typeof value === 'number') return value;
  return typeof value === 'string' && value.trim() !== '' ? Number(value) : Number.NaN;
}
