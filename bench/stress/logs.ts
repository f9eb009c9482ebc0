import { isoTime, MINUTE } from '../../lib/memory/ports/clock.js';
import { serviceName } from '../large/content.js';
import { Dice } from '../large/dice.js';
import { type Log, sessionOf } from '../large/sessions.js';

export const SPACE = 'stress';
export const USERS = ['u0', 'u1', 'u2', 'u3', 'u4'];
const START = Date.UTC(2026, 9, 1);

/** An endless, seeded supply of sessions. Each opens with a word that no other has. */
export class Logs {
  private readonly dice: Dice;
  private made = 0;

  constructor(seed: number) {
    this.dice = new Dice(seed);
  }

  take(count: number): Log[] {
    return Array.from({ length: count }, () => {
      const { dice } = this;
      const session = `ticket${this.made++}x`;
      const wish = dice.chance(30) ? ` I prefer reports on ${serviceName(dice)} as a table.` : '';
      const opening = {
        stance: 'for',
        user: dice.chance(70) ? dice.pick(USERS) : undefined,
        session,
        event: 'said',
        quote: `Look into ${session} for ${serviceName(dice)}.${wish}`,
        at: isoTime(START + this.made * MINUTE),
      } as const;
      return { ...sessionOf(opening, dice), space: SPACE };
    });
  }
}
