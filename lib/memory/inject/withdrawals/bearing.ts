import { isQuestion, sentencesOf } from '../../dream/miners/statements/sentences.js';
import { normalized } from '../../text.js';
import { indexTermsOf } from '../text/terms.js';
import { plainEnglish } from './plain-english.js';
import { MAX_SENTENCE_CHARACTERS, withdrawalsIn } from './read.js';
import type { Sense, Withdrawal } from './withdrawal.js';

/** A text `states` what is withdrawn, `denies` it as the withdrawal does, or only `mentions` the thing. */
export type Bearing = 'states' | 'denies' | 'mentions';

export type Voice = 'user' | 'assistant' | 'note';

const CHOOSING = String.raw`prefer\w*|favou?rites?|always|us(?:e|es|ing)`;
const LIKING = String.raw`${CHOOSING}|(?<!(?:would|'d|sounds?|looks?|seems?|feels?|is|'s) )lik(?:e|es|ed|ing)|lov(?:e|es|ed|ing)|enjoy\w*|ador\w+|admir\w+|appreciat\w+|fan|into|keen|fond\w*|drawn|interest(?:ed)?|obsessed|fascinat(?:ed|ion)|passion\w*|hooked|all about`;
const HAVING = String.raw`(?:my|our|your) (?:\S+ ){1,3}?(?:is|are)|needs?|wants?|ha(?:ve|s)(?= an? )|owns?|runs?|(?:am|are) on|(?:live|work)s? (?:in|at|with|for)|(?:switch|mov|migrat)ed`;
const PLANNING = String.raw`add\w*|put|needs?|wants?|ha(?:ve|s) to|must|should|plan\w*|going to|will|remind\w*|remember|schedul\w+|track\w*`;
const cue = (words: string): RegExp => new RegExp(String.raw`\b(?:${words})\b`, 'i');

/** The words that give a clause each sense. The thing comes after them. */
const CUES: Partial<Record<Sense, RegExp>> = {
  liking: cue(LIKING),
  dislike: cue('hat(?:e|es)|dislikes?|avoids?|detests?|not (?:like|stand|enjoy|a fan)'),
  choice: cue(CHOOSING),
  use: cue(`${LIKING}|${HAVING}`),
  plan: cue(PLANNING),
};
const LIKED = String.raw`\b(?:is|are) (?:\S+ ){1,4}?favou?rites?\b|好き|好み|好む|お気に入り|使`;
/** Those that come after the thing, as all do in Japanese. */
const LATE_CUES: Partial<Record<Sense, RegExp>> = {
  liking: new RegExp(LIKED, 'i'),
  choice: new RegExp(LIKED, 'i'),
  use: new RegExp(`${LIKED}|です|住|必要|にし|ください`, 'i'),
  plan: /\b(?:on|to) (?:my|our|your|the) (?:\S+ ){0,2}?list\b|追加|入れ|予定|リスト|必要/i,
};

const CLAUSE_END = /;|,? (?:but|because|although|though|whereas|while) |, (?:and|so) (?=I |we |you )|(?:が|けど)、/i;
const NEGATION = /\b(?:not|never|no longer|nor|hardly|stopped)\b|ない|ません|嫌い/i;
/** After "I always" or "I need to", these turn the clause around. */
const REVERSAL = /^ (?:to )?(?:dislik|hat(?:e|ing)|avoid|remov|delet|cancel|stop)/i;
/** Where a clause turns to what it rejects. */
const REJECTION = /,? (?:not|over|instead of|rather than|more than) /i;
const PAST = /\b(?:was|were|had|did|went|ago|yesterday|used to|last (?:night|week|month|year))\b|でした|だった/i;
const CHANGE =
  /\b(?:any ?more|used to|no longer|instead|(?:switch|shift|mov|chang|remov|delet|dropp|replac|forg[eo]t)\w*|off|away|from \S+(?: \S+){0,3} to)\b|やめ|削除|変更|変え|忘れ/i;
/** Japanese leaves the subject out, and an order has none. */
const OF_THE_USER =
  /\b(?:I|me|my|we|us|our|user)\b|^(?:\w+, )?(?:please|always|never|use|add|put|remind|remember|from now on)\b|\p{sc=Hiragana}/iu;
const TO_THE_USER = /\byour?\b|\p{sc=Hiragana}/iu;

/** How a text stands to a withdrawal, whenever either was said. */
export function bearingOf(text: string, voice: Voice, withdrawal: Withdrawal): Bearing | undefined {
  if (voice !== 'assistant' && repeats(text, voice, withdrawal)) return 'states';
  const bearings = text
    .split('\n')
    .flatMap(sentencesOf)
    .filter((sentence) => holdsAll(sentence, withdrawal.thing))
    .map((sentence) => bearingOfSentence(sentence, voice, withdrawal));
  return (['denies', 'states', 'mentions'] as const).find((bearing) => bearings.includes(bearing));
}

/** A note leaves out the words that led into its sentence. */
function repeats(text: string, voice: Voice, { sentence }: Withdrawal): boolean {
  if (sentence === undefined) return false;
  const said = normalized(text);
  return `${said} `.includes(`${sentence} `) || (voice === 'note' && ` ${sentence} `.includes(` ${said} `));
}

function bearingOfSentence(sentence: string, voice: Voice, withdrawal: Withdrawal): Bearing {
  const { thing, successor, since, sense } = withdrawal;
  if (sentence.length > MAX_SENTENCE_CHARACTERS) return 'mentions';
  const plain = plainEnglish(sentence);
  const isSameThing = (own: Withdrawal): boolean =>
    thing.every((term) => own.thing.includes(term)) || own.thing.every((term) => thing.includes(term));
  const tellsOfChange = voice === 'assistant' ? CHANGE.test(plain) : withdrawalsIn(sentence).some(isSameThing);
  if (tellsOfChange || (successor && holdsAll(sentence, successor))) return 'denies';
  const asks = voice === 'user' && isQuestion(sentence) && sense !== 'plan';
  if (asks || since !== undefined) return 'mentions';
  return plain.split(CLAUSE_END).some((clause) => states(clause, voice, withdrawal)) ? 'states' : 'mentions';
}

function states(clause: string, voice: Voice, { sense, thing, context }: Withdrawal): boolean {
  if (!holdsAll(clause, [...thing, ...context])) return false;
  const isTheirs = (voice === 'assistant' ? TO_THE_USER : OF_THE_USER).test(clause);
  if (sense === 'any') return isTheirs || voice !== 'assistant';
  if (!isTheirs && sense !== 'fact') return false;
  const leading = CUES[sense];
  if (!leading) return !NEGATION.test(clause) && !PAST.test(clause);
  if (LATE_CUES[sense]?.test(clause)) return !NEGATION.test(clause);
  const found = leading.exec(clause);
  if (!found) return false;
  const [lead, rest] = [clause.slice(0, found.index), clause.slice(found.index + found[0].length)];
  // "Enjoy your trip" is a wish, and "you enjoy trips" a claim.
  if (NEGATION.test(lead) || (voice === 'assistant' && !TO_THE_USER.test(lead + found[0]))) return false;
  return !REVERSAL.test(rest) && holdsAll(rest.split(REJECTION)[0] ?? '', thing);
}

function holdsAll(text: string, wanted: readonly string[]): boolean {
  const terms = indexTermsOf(text);
  return wanted.every((term) => terms.includes(term));
}
