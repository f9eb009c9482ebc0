import { isQuestion, sentencesOf } from '../../dream/miners/statements/sentences.js';
import { normalized } from '../../text.js';
import { holdsAll, states, type Voice } from './clause.js';
import { plainEnglish } from './plain-english.js';
import { MAX_SENTENCE_CHARACTERS, withdrawalsIn } from './read.js';
import type { Withdrawal } from './withdrawal.js';

/** A text `states` what is withdrawn, `denies` it as the withdrawal does, or only `mentions` the thing. */
export type Bearing = 'states' | 'denies' | 'mentions';

const CLAUSE_END = /;|,? (?:but|because|although|though|whereas|while) |, (?:and|so) (?=I |we |you )|(?:が|けど)、/i;
const CHANGE =
  /\b(?:any ?more|used to|no longer|instead|(?:switch|shift|mov|chang|remov|delet|dropp|replac|forg[eo]t)\w*|off|away|from \S+(?: \S+){0,3} to)\b|やめ|削除|変更|変え|忘れ/i;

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
