import { ANY_WORD, type Condition, MAX_CONDITIONS } from '../../../notes/trigger.js';
import type { NamedFailure } from './name-trigger.js';
import { isPath, roleOf } from './role.js';
import type { ToolHistory } from './tool-history.js';

/** Query and programming languages alike give a thing a new name with this word. */
const NAMING = 'as';

/** Narrows a trigger on wrong names so that it spares the calls that define them, if this tool's calls define names. */
export function sparingAliases(
  when: Condition[],
  names: readonly string[],
  failures: readonly NamedFailure[],
  history: ToolHistory,
): Condition[] {
  const isWord = failures.every(({ blamed: [blame] }) => roleOf(blame).as === 'word' && !isPath(blame.name));
  if (!isWord || !history.callsWith(NAMING).some((call) => !call.failed && call.hasPhrase(`${NAMING} ${ANY_WORD}`)))
    return when;
  const spared = names
    .map((name) => `${NAMING} ${name}`)
    .filter((alias) => !failures.some(({ call }) => call.hasPhrase(alias)))
    .map((lacks) => ({ lacks }));
  return [...when, ...spared].slice(0, MAX_CONDITIONS);
}
