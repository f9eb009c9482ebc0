import { namesIn } from '../../notes/names.js';
import { normalized } from '../../text.js';
import { indexTermsOf, termsOf } from '../text/terms.js';
import type { Sense, Withdrawal } from './withdrawal.js';

export type Voice = 'user' | 'assistant' | 'note';

const CHOOSING = String.raw`prefer\w*|favou?rites?|always|us(?:e|es|ing)`;
const LIKING = String.raw`${CHOOSING}|(?<!(?:would|'d|sounds?|looks?|seems?|feels?|is|'s) )lik(?:e|es|ed|ing)|lov(?:e|es|ed|ing)|enjoy\w*|ador\w+|admir\w+|appreciat\w+|fan|into|keen|fond\w*|drawn|interest(?:ed)?|obsessed|fascinat(?:ed|ion)|passion\w*|hooked|all about`;
const HAVING = String.raw`(?:my|our|your) (?!favou?rite)(?:\S+ ){1,3}?(?:is|are)|us(?:e|es|ing)|needs?|wants?|ha(?:ve|s)(?= an? )|owns?|runs?|(?:am|are) on|(?:live|work)s? (?:in|at|with|for)|(?:switch|mov|migrat)ed`;
const PLANNING = String.raw`add\w*|put|needs?|wants?|ha(?:ve|s) to|must|should|plan\w*|going to|will|remind\w*|remember|schedul\w+|track\w*`;
const cue = (words: string): RegExp => new RegExp(String.raw`\b(?:${words})\b`, 'i');

/** The words that give a clause each sense. The thing comes after them. */
const CUES: Partial<Record<Sense, RegExp>> = {
  liking: cue(LIKING),
  dislike: cue('hat(?:e|es)|dislikes?|avoids?|detests?|not (?:like|stand|enjoy|a fan)'),
  choice: cue(CHOOSING),
  use: cue(`${CHOOSING}|${HAVING}`),
  having: cue(HAVING),
  plan: cue(PLANNING),
};
const LIKED = String.raw`\b(?:is|are) (?:\S+ ){1,4}?favou?rites?\b|好き|好み|好む|お気に入り|使`;
/** Those that come after the thing, as all do in Japanese. */
const LATE_CUES: Partial<Record<Sense, RegExp>> = {
  liking: new RegExp(LIKED, 'i'),
  choice: new RegExp(LIKED, 'i'),
  use: new RegExp(`${LIKED}|です|住|必要|にし|ください`, 'i'),
  having: /住|です/,
  plan: /\b(?:on|to) (?:my|our|your|the) (?:\S+ ){0,2}?list\b|追加|入れ|予定|リスト|必要/i,
};

const NEGATION = /\b(?:not|never|no longer|nor|hardly|stopped)\b|ない|ません|嫌い/i;
/** After "I always" or "I need to", these turn the clause around. */
const REVERSAL = /^ (?:to )?(?:dislik|hat(?:e|ing)|avoid|remov|delet|cancel|stop)/i;
/** Where a clause turns to what it rejects. */
const REJECTION = /,? (?:not|over|instead of|rather than|more than) /i;
const PAST = /\b(?:was|were|had|did|went|ago|yesterday|used to|last (?:night|week|month|year))\b|でした|だった/i;
/** What is wished for is not said to be so. */
const UNREAL = /\b(?:wants?|needs?|hope|wish|would|might|if|whether)\b/i;
/** "My sister loves jazz" is not about the speaker. */
const OF_ANOTHER = /\b(?:my|your) \S+(?: \S+)? (?:like|love|enjoy|prefer|use|need|want)s$/i;
/** Japanese leaves the subject out, and an order has none. */
const OF_THE_USER =
  /\b(?:I|me|my|we|us|our|user)\b|^(?:\w+, )?(?:please|always|never|use|add|put|remind|remember|from now on)\b|\p{sc=Hiragana}/iu;
const TO_THE_USER = /\byour?\b|\p{sc=Hiragana}/iu;

/** Whether a clause in plain English or Japanese says what the withdrawal takes back. */
export function states(clause: string, voice: Voice, withdrawal: Withdrawal): boolean {
  const { sense, thing, context } = withdrawal;
  if (!holdsAll(clause, [...thing, ...context]) || namesAnother(clause, withdrawal)) return false;
  const isTheirs = (voice === 'assistant' ? TO_THE_USER : OF_THE_USER).test(clause);
  if (sense === 'any') return isTheirs || voice !== 'assistant';
  if (!isTheirs && sense !== 'fact') return false;
  const leading = CUES[sense];
  if (!leading) return ![NEGATION, PAST, UNREAL].some((doubt) => doubt.test(clause));
  if (LATE_CUES[sense]?.test(clause)) return !NEGATION.test(clause);
  const found = leading.exec(clause);
  if (!found) return false;
  const end = found.index + found[0].length;
  const [throughCue, rest] = [clause.slice(0, end), clause.slice(end)];
  if (NEGATION.test(clause.slice(0, found.index)) || OF_ANOTHER.test(throughCue) || REVERSAL.test(rest)) return false;
  // "Enjoy your trip" is a wish, and "you enjoy trips" a claim.
  if (voice === 'assistant' && !TO_THE_USER.test(throughCue)) return false;
  return holdsAll(rest.split(REJECTION)[0] ?? '', thing);
}

/** "React Native" holds the terms of "React", and "C#" those of "C++". */
function namesAnother(clause: string, { thing, quote }: Withdrawal): boolean {
  const [first = ''] = thing;
  if (thing.length === 1 && /^[a-z]$/.test(first)) {
    const spelling = (text: string): string | undefined =>
      normalized(text)
        .split(' ')
        .find((word) => word.replace(/[+#]/g, '') === first);
    return spelling(clause) !== spelling(quote);
  }
  const names = namesIn(clause).filter((name) => termsOf(name)[0] === first);
  return (
    names.length > 0 &&
    names.every((name) => name.includes(' ') && !termsOf(name).every((term) => thing.includes(term)))
  );
}

export function holdsAll(text: string, wanted: readonly string[]): boolean {
  const terms = indexTermsOf(text);
  return wanted.every((term) => terms.includes(term));
}
