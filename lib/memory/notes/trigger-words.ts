// The console's browser bundle imports this file, so it may import only types.
import type { Condition, EarlierCallPattern, Trigger } from './trigger.js';

const ALTERNATIVES_SHOWN = 5;

/** A trigger for a person to read: one short phrase a condition, all of which must hold. The tool is not among them. */
export function triggerWords({ when = [], after, unlessAfter, error }: Trigger): string[] {
  return [
    ...when.map(conditionWords),
    ...(after === undefined ? [] : [`${earlierCallWords(after, 'a')} came earlier`]),
    ...(unlessAfter === undefined ? [] : [`${earlierCallWords(unlessAfter, 'no')} came earlier`]),
    ...(error === undefined ? [] : [`the error has ${inOrder(error)}`]),
  ];
}

function conditionWords(condition: Condition): string {
  const { field, has, hasAny, lacks, runs, isAny, equals, startsWith, missing, above, below, unknown, unbalanced } =
    condition;
  const tests = [
    missing !== undefined && (missing ? 'is missing' : 'is present'),
    has !== undefined && `has ${inOrder(has)}`,
    hasAny !== undefined && `has ${anyOf(hasAny)}`,
    lacks !== undefined && `lacks ${quoted(lacks)}`,
    runs !== undefined && `runs ${anyOf(runs)}`,
    isAny !== undefined && `is ${anyOf(isAny)}`,
    equals !== undefined && `is exactly ${typeof equals === 'string' ? quoted(equals) : equals}`,
    startsWith !== undefined && `starts with ${quoted(startsWith)}`,
    above !== undefined && `is above ${above}`,
    below !== undefined && `is below ${below}`,
    unknown !== undefined &&
      `has a name after ${anyOf(unknown.after)} that is not ${unknown.known.length > 0 ? anyOf(unknown.known) : 'known'}`,
    unbalanced && 'has a bracket without its partner',
  ];
  return `${field ?? 'the input'} ${tests.filter(Boolean).join(' and ')}`;
}

function earlierCallWords(pattern: EarlierCallPattern, article: 'a' | 'no'): string {
  const { tool, when } = typeof pattern === 'string' ? { tool: pattern, when: [] } : pattern;
  const conditions = when.length > 0 ? ` (where ${when.map(conditionWords).join(' and ')})` : '';
  return `${article} call of ${tool}${conditions}`;
}

function inOrder(phrases: string | string[]): string {
  return [phrases].flat().map(quoted).join(', then ');
}

function anyOf(phrases: readonly string[]): string {
  const shown = phrases.slice(0, ALTERNATIVES_SHOWN).map(quoted);
  const more = phrases.length - shown.length;
  return new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(more > 0 ? [...shown, `${more} more`] : shown);
}

function quoted(phrase: string): string {
  return `“${phrase}”`;
}
