import { isoTime, MINUTE } from '../../lib/memory/ports/clock.js';
import { Dice } from '../large/dice.js';
import { type Log, sessionOf } from '../large/sessions.js';
import { SPACE } from './bulk.js';
import { readTurns } from './data.js';

export const SESSION_GAP_MS = MINUTE / 2;
const USERS = 50;

/**
 * Sessions of five to eight events, in the order of their times and ending now. Each opens with a different recorded
 * turn, and goes on with generated calls, errors, feedback and an outcome. Half have no user.
 */
export function generatedSessions(dataFolder: string, count: number, first: number = 0): Log[] {
  const turns = readTurns(dataFolder);
  if (first + count > turns.length) throw new RangeError(`Too few turns for ${first + count} sessions.`);
  const dice = new Dice(7_654_321 + first);
  const start = Date.now() - (count + 1) * SESSION_GAP_MS;
  return Array.from({ length: count }, (_, n) => {
    const quote = turns[strided(first + n, turns.length)] as string;
    const user = dice.chance(50) ? `user-${dice.below(USERS)}` : undefined;
    const at = isoTime(start + n * SESSION_GAP_MS);
    return {
      ...sessionOf({ stance: 'for', user, session: `s${first + n}`, event: 'said', quote, at }, dice),
      space: SPACE,
    };
  });
}

/** Steps through the turns by a large prime, so that a few sessions are as varied as many. */
function strided(serial: number, length: number): number {
  return (serial * 1_000_003) % length;
}
