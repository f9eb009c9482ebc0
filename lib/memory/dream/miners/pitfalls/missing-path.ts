import { unique } from '../../../collections.js';
import { toPhrase } from '../../../notes/tokens.js';
import { type Condition, MAX_CONDITIONS } from '../../../notes/trigger.js';
import type { Call } from '../../replay.js';
import { saysPathIsMissing } from './error-message.js';
import type { NamedFailure } from './name-trigger.js';

const MAKERS = ['mkdir', 'touch', 'cp', 'mv', 'tee', 'ln'];
/** The field in which a tool that both reads and writes files is told which to do. */
const ACTION = /^(?:command|action|operation|op|mode)$/;

/** The blamed name is a file or folder that was not there. A program that was not found is another matter. */
export function isMissingPath({ message, blamed: [{ written, field }] }: NamedFailure): boolean {
  const phrase = toPhrase(written);
  const isRun =
    written !== field.value && field.tokens.find(phrase).some((at) => field.tokens.isCommand(at, phrase.length));
  return saysPathIsMissing(message) && !isRun;
}

/** Narrows a trigger on missing paths so that it spares the calls that make them. */
export function sparingMakers(
  when: Condition[],
  names: readonly string[],
  failures: readonly NamedFailure[],
): Condition[] {
  const [first] = failures;
  if (!first || !failures.every(isMissingPath)) return when;
  const { written, field } = first.blamed[0];
  const spared = written === field.value ? sameAction(failures) : noMaker(names, failures);
  return [...when, ...spared].slice(0, MAX_CONDITIONS);
}

export function makes(call: Call, path: string): boolean {
  return !call.failed && call.hasPhrase(path) && signsOfMaking([path]).some((sign) => call.hasPhrase(sign));
}

function signsOfMaking(names: readonly string[]): string[] {
  return [...MAKERS, ...(names.length === 1 ? [`> ${names[0]}`, `-o ${names[0]}`] : ['>'])];
}

function noMaker(names: readonly string[], failures: readonly NamedFailure[]): Condition[] {
  // `.env.example` is another file than `.env`.
  const longer = names.length === 1 ? [`${names[0]}.`] : [];
  return [...longer, ...signsOfMaking(names)]
    .filter((sign) => !failures.some(({ call }) => call.hasPhrase(sign)))
    .map((lacks) => ({ lacks }));
}

function sameAction(failures: readonly NamedFailure[]): Condition[] {
  const actions = failures.flatMap(({ call }) => call.fields.find(({ path }) => ACTION.test(path)) ?? []);
  const [action] = actions;
  if (!action || actions.length < failures.length) return [];
  return [{ field: action.path, isAny: unique(actions.map(({ value }) => String(value))) }];
}
