import { maxBy, unique, uniqueBy } from '../../collections.js';
import { type Stated, statementsIn, topicOf } from '../../dream/miners/statements/read.js';
import { isQuestion, ownSentences } from '../../dream/miners/statements/sentences.js';
import type { EvidenceEvent } from '../../sanitize/evidence.js';
import { normalized } from '../../text.js';
import { termsOf } from '../text/terms.js';
import { english } from './english.js';
import { japanese } from './japanese.js';
import type { Language, Setting, Withdrawal } from './withdrawal.js';

const LANGUAGES: readonly Language[] = [english, japanese];
export const MAX_SENTENCE_CHARACTERS = 400;
const MAX_WITHDRAWALS_A_TURN = 12;

/** How a turn changes what its speaker said before. */
export type Changes = {
  readonly withdraws: Withdrawal[];
  readonly sets: Setting[];
};

interface Spoken {
  readonly sentences: readonly string[];
  readonly at: string;
}

/** The changes in the wanted events of a session, and in any that takes one of those back, by event id. */
export function changesIn(
  events: readonly EvidenceEvent[],
  isWanted: (event: EvidenceEvent) => boolean = () => true,
): Map<string, Changes> {
  const changes = new Map<string, Changes>();
  const usable = events.filter(({ quarantined }) => !quarantined);
  const lastTurns = new Map<string | undefined, EvidenceEvent & { text: string }>();
  for (const event of usable) {
    if ((event.type !== 'user' && event.type !== 'feedback') || !event.text) continue;
    const speaker = event.type === 'user' ? event.speaker : undefined;
    const last = lastTurns.get(speaker);
    lastTurns.set(speaker, { ...event, text: event.text });
    if (!isWanted(event) && !(last && isWanted(last))) continue;
    const before = (): Spoken | undefined => last && { sentences: ownSentences(last.text), at: last.at };
    const withdraws = withdrawalsOfTurn({ sentences: ownSentences(event.text), at: event.at }, before);
    if (withdraws.length > 0) changes.set(event.id, { withdraws, sets: [] });
  }
  for (const stated of statementsIn(usable, (event) => isWanted(event) || changes.has(event.id))) {
    const { withdraws = [], sets = [] } = changes.get(stated.event.id) ?? {};
    const setting = settingOf(stated);
    if (setting) changes.set(stated.event.id, { withdraws, sets: [...sets, setting] });
  }
  return changes;
}

/** What one sentence takes back by name. */
export function withdrawalsIn(quote: string): Withdrawal[] {
  if (quote.length > MAX_SENTENCE_CHARACTERS) return [];
  const withdrawals = LANGUAGES.flatMap((language) => language.read(quote)).map(({ sense, thing, context = '' }) => ({
    quote,
    sense,
    thing: unique(termsOf(thing)),
    context: unique(termsOf(context)),
  }));
  return uniqueBy(
    withdrawals.filter(({ thing }) => thing.length > 0),
    ({ sense, thing }) => `${sense} ${thing}`,
  );
}

function withdrawalsOfTurn({ sentences, at }: Spoken, before: () => Spoken | undefined): Withdrawal[] {
  return sentences
    .flatMap((quote, index) => {
      if (!isScratch(quote)) return withdrawalsIn(quote);
      const earlier = { sentences: sentences.slice(0, index).filter((sentence) => termsOf(sentence).length > 1), at };
      const target = earlier.sentences.length > 0 ? earlier : before();
      return [...(target ? scratched(target, quote, sentences.slice(index).join(' ')) : []), ...withdrawalsIn(quote)];
    })
    .slice(0, MAX_WITHDRAWALS_A_TURN);
}

function isScratch(sentence: string): boolean {
  return sentence.length <= MAX_SENTENCE_CHARACTERS && LANGUAGES.some(({ scratch }) => scratch.test(sentence));
}

/** "That" is the sentence most like what is said in its place, and of equals the last. */
function scratched({ sentences, at }: Spoken, quote: string, sequel: string): Withdrawal[] {
  const instead = new Set(termsOf(sequel));
  const likeness = (sentence: string): number =>
    termsOf(sentence).filter((term) => instead.has(term)).length - Number(isQuestion(sentence)) / 2;
  const candidates = sentences.filter((sentence) => sentence.length <= MAX_SENTENCE_CHARACTERS);
  const sentence = maxBy(candidates.toReversed(), likeness) ?? '';
  const thing = unique(termsOf(sentence)).filter((term) => !instead.has(term));
  return thing.length > 0
    ? [{ quote, sense: 'any', thing, context: [], sentence: normalized(sentence), since: at }]
    : [];
}

function settingOf({ setting, text, speaker, sentence: quote }: Stated): Setting | undefined {
  const value = unique(termsOf(setting?.value ?? ''));
  if (!setting || value.length === 0) return undefined;
  const said = unique(termsOf(text));
  const named = termsOf(setting.subject);
  // "I live in Oslo" has the subject "my home", and does not say it.
  const subject = named.every((term) => said.includes(term)) ? named : said.filter((term) => !value.includes(term));
  return { topic: topicOf(setting.subject, speaker), subject, value, sentence: normalized(text), quote };
}
