import type { Scratchpad } from '../../memory/inject/scratchpad.js';
import { shorten } from '../../memory/text.js';
import { details } from '../../wording/phrases.js';
import type { Line } from '../terminal.js';
import { fieldLines, table } from './layout.js';
import { minuteOf } from './words.js';

const GOAL_CHARACTERS = 60;

export function scratchpadTable(scratchpads: readonly Scratchpad[]): Line[] {
  return table(
    ['NAME', 'SPACE', 'USER', 'UPDATED', 'EXPIRES', 'GOAL'],
    scratchpads.map(({ name, space, user = '', updatedAt, expiresAt, goal = '' }) => [
      name,
      space,
      user,
      minuteOf(updatedAt),
      minuteOf(expiresAt),
      shorten(goal, GOAL_CHARACTERS),
    ]),
  );
}

export function scratchpadInFull({
  name,
  space,
  user,
  goal,
  done = [],
  next = [],
  values = {},
  expiresAt,
}: Scratchpad): Line[] {
  return fieldLines({
    Scratchpad: details(name, `space ${space}`, user !== undefined && `user ${user}`),
    Goal: goal,
    Done: [done].flat().join('\n'),
    Next: [next].flat().join('\n'),
    Values: Object.entries(values)
      .map(([key, value]) => `${key} = ${JSON.stringify(value)}`)
      .join('\n'),
    Expires: `${minuteOf(expiresAt)} UTC`,
  });
}
