import { ANY_WORD, type Condition } from '../../../notes/trigger.js';
import type { Remedy } from '../pitfalls/remedy.js';
import { code, NAMES_SHOWN } from './code.js';
import type { Culprit, Phrasebook } from './phrasebook.js';

export const english: Phrasebook = {
  remedy,
  sentence: (text) => `${text.charAt(0).toUpperCase()}${text.slice(1)}.`,
  pitfall: (tool, culprit, error, fix) => {
    const subject = subjectOf(culprit);
    return subject
      ? `In ${tool}, ${subject} fails with "${error}"; ${fix}.`
      : `When ${tool} fails with "${error}", ${fix}.`;
  },
  unknownName: (name, nearest) =>
    ` ${code(name)} is not a known name${nearest ? `; the nearest is ${code(nearest)}` : ''}.`,
  procedure: (task, steps, fallback) => {
    const order = steps.map((calls) => calls.map(code).join(' and ') + (calls.length > 1 ? ' side by side' : ''));
    return `For a task like "${task}", what has worked is ${order.join(', then ')}.${fallback ? ` Fallback: ${fallback}` : ''}`;
  },
  lessonLead: ' Lesson: ',
  episode: ({ goal, failed, answer, expected, remark, worked }) => {
    const lessons = [
      expected && `the right answer is ${expected}${answer ? `, not ${answer}` : ''}`,
      remark && `the verdict was "${remark}"`,
      worked && `what worked was ${worked}`,
    ].filter(Boolean);
    return `${failed ? 'Failed' : 'Succeeded'} at "${goal}"${lessons.length > 0 ? ': ' : ''}${lessons.join('; ')}.`;
  },
};

function anyOf(items: readonly string[]): string {
  const shown = items.slice(0, NAMES_SHOWN).map(code);
  const list = new Intl.ListFormat('en-GB', { type: 'disjunction' });
  return list.format(items.length > NAMES_SHOWN ? [...shown, 'the like'] : shown);
}

function subjectOf({ names, context, guessed, shape }: Culprit): string | undefined {
  if (guessed) return `a guessed name${guessed.length > 0 ? ` such as ${anyOf(guessed.slice(0, 2))}` : ''}`;
  if (shape?.unlessAfter)
    return `${shape.when?.map(describe).join(' ') ?? 'a call'} with no ${code(String(shape.unlessAfter))} before it`;
  if (shape?.when)
    return shape.when
      .map(describe)
      .join(' ')
      .replace(/^without/, 'a call without');
  if (!names || !context) return names && anyOf(names);
  if (context.kind === 'as') return `${anyOf(names)} as in ${anyOf(context.phrases)}`;
  return `${anyOf(names)}${context.kind === 'with' ? ` used with ${anyOf(context.phrases)}` : `, except in ${anyOf(context.phrases)},`}`;
}

function describe({
  field = 'input',
  has,
  lacks,
  equals,
  startsWith,
  missing,
  above,
  below,
  unbalanced,
}: Condition): string {
  if (unbalanced) return 'a bracket without its partner';
  if (Array.isArray(has)) return has.map(code).join(' before ');
  if (has?.endsWith(ANY_WORD)) return `more text after ${code(has.replace(ANY_WORD, '').trim())}`;
  if (has !== undefined) return code(has);
  if (lacks !== undefined) return `without ${code(lacks)}`;
  if (missing !== undefined) return missing ? `without ${code(field)}` : `passing ${code(field)}`;
  if (startsWith !== undefined) return `a ${code(field)} that starts with ${code(startsWith)}`;
  if (above !== undefined || below !== undefined)
    return `${code(field)} ${above === undefined ? `below ${below}` : `above ${above}`}`;
  return /\s/.test(String(equals)) ? code(String(equals)) : code(`${field}: ${JSON.stringify(equals)}`);
}

function remedy(it: Remedy): string {
  switch (it.do) {
    case 'use':
      return `use ${anyOf(it.names)} instead`;
    case 'take-from':
      return `take it from ${anyOf(it.names)}`;
    case 'look-up':
      return `look up the right one first, as with ${code(it.text)}`;
    case 'first':
      return `run ${code(it.text)} first`;
    case 'example':
      return `write it like ${code(it.text)}`;
    case 'add':
      return `add ${code(it.text)}`;
    case 'drop':
      return `leave out ${code(it.text)}`;
    case 'replace':
      return `write ${code(it.by)} in place of ${code(it.text)}`;
    case 'set':
      return `set ${code(it.field)} to ${code(it.text)}`;
    case 'prefix':
      return `use a ${code(it.field)} that starts with ${code(it.text)}`;
    case 'change':
      return `change ${anyOf(it.fields)} and try again`;
    case 'split':
      return 'send each part as a call of its own';
    case 'balance':
      return 'pair every bracket, and see that no part of the text was cut off';
    case 'verify':
      return 'look up the right one first';
    case 'shorten':
      return 'try a smaller call';
    case 'retry':
      return 'try the same call again';
    case 'avoid':
      return 'do without it';
  }
}
