import { compareText } from '../../../collections.js';
import { normalized } from '../../../text.js';
import type { Claim, Material } from '../../claim.js';
import { type Stated, statementsIn, topicOf } from './read.js';

/** Finds the preferences, facts and corrections that users state outright. Each note keeps the user's own words. */
export function mineStatements({ fresh }: Material): Claim[] {
  const claims = fresh.flatMap((replay) =>
    statementsIn(replay.events).map(
      (stated): Claim => ({
        ...identityOf(stated),
        user: replay.user,
        trust: 'user',
        evidence: [replay.cite(stated.event, stated.sentence)],
      }),
    ),
  );
  return claims.sort((a, b) => compareText(a.evidence[0]?.at ?? '', b.evidence[0]?.at ?? ''));
}

function identityOf({
  kind,
  text,
  setting,
  speaker = '',
}: Stated): Pick<Claim, 'kind' | 'keys' | 'text' | 'topic' | 'entities'> {
  const sentence = text.replace(/^\p{Ll}(?=\p{Ll}*[ ,])/u, (first) => first.toUpperCase());
  const shown = speaker ? `${speaker}: ${sentence}` : sentence;
  if (!setting) return { kind, text: shown, keys: [`${speaker} ${normalized(text)}`] };
  const topic = topicOf(setting.subject, speaker);
  return { kind, text: shown, keys: [`${topic}=${normalized(setting.value)}`], topic, entities: [setting.value] };
}
