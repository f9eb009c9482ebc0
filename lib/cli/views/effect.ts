import type { Effect } from '../../memory/govern/rollout/effect.js';
import { percent } from '../../wording/amounts.js';
import { counted, details } from '../../wording/phrases.js';
import { hanging, type Line, type Style, styled } from '../terminal.js';
import { minuteOf } from './words.js';

/** In the order that a list shows them. */
const VERDICT_STYLES: Record<Effect['verdict'], Style> = {
  harms: 'red',
  helps: 'green',
  unclear: 'yellow',
  'not enough data': 'dim',
};

export const VERDICTS = Object.keys(VERDICT_STYLES) as Effect['verdict'][];

/** By verdict, and then those with the most sessions first. */
export function inEffectOrder(effects: readonly Effect[]): Effect[] {
  const sessions = (effect: Effect): number => effect.with.sessions + effect.without.sessions;
  return effects.toSorted(
    (a, b) => VERDICTS.indexOf(a.verdict) - VERDICTS.indexOf(b.verdict) || sessions(b) - sessions(a),
  );
}

export function spaceEffectLines(effects: readonly Effect[]): Line[] {
  if (!effects[0]) return [];
  const counts = VERDICTS.map((verdict) => {
    const count = effects.filter((effect) => effect.verdict === verdict).length;
    return count > 0 && `${verdict}: ${count}`;
  });
  const heading = details(`Space ${effects[0].space}: ${counted(effects.length, 'note')} tested`, ...counts);
  return [styled('bold', heading), ...effects.flatMap((effect) => ['', ...effectLines(effect)])];
}

export function effectLines({ note, text, kind, status, user, share, since, verdict, summary }: Effect): Line[] {
  const about = details(
    `${status} ${kind}`,
    share > 0 && `guidance for ${percent(share)} of sessions`,
    user !== undefined && `user ${user}`,
    since !== null && `since ${minuteOf(since)} UTC`,
    note,
  );
  return [...hanging('- ', text), ['  ', styled(VERDICT_STYLES[verdict], summary)], styled('dim', `  ${about}`)];
}
