import { plainEnglish } from './plain-english.js';
import { readPredicate, thingsIn } from './predicate.js';
import type { Language, Reading, Sense } from './withdrawal.js';

const SELF = String.raw`\b(?:I|we)`;
const ANY_MORE = 'any ?(?:more|longer)';
/** Where a clause can begin. */
const OPENING = String.raw`(?:^|[,;:—–] ?|\b(?:and|but|so|that|please) )`;
const WITHIN_CLAUSE = '(?:(?! but | because )[^;:—–])';
const FEW_WORDS = String.raw`[^\s,;:]+(?: [^\s,;:]+){0,5}?`;
/** What an assistant does as a rule. "Stop running the tests" may mean only for now. */
const HABITS = "us|call|answer|reply|respond|add|includ|show|ask|suggest|recommend|remind|copy|b?cc'";
const LIST = 'list|to-?dos?|tasks|agenda|calendar|schedule|plans|backlog|reminders|favou?rites|preferences|memory';

/** What follows one of these is not asserted by the speaker. */
const UNASSERTED =
  /\b(?:if|unless|whether|when|whenever|until|suppose|imagine|wish|might|maybe|perhaps|(?:s?he|they|who) (?:said|says)|saying|translate|never sa(?:y|id)|do not (?:think|want)|do not$)\b/i;
/** Tells of the past without saying that it is over. */
const REMINISCENCE =
  /\b(?:still|as an? (?:kid|child|teen\w*|student)|when (?:I|we) w|growing up|back (?:in|when|then))/i;
/** Before "used to", these make it mean "employed to" or "accustomed to". */
const PASSIVE = /\b(?:is|are|am|was|were|be|been|being|gets?|got|getting)\b|'s\b/i;
/** Chat leaves the subject out. */
const IMPLIED_I = /^(?=(?:switched|migrated|moved|stopped|used to like|no longer) )/i;
const IMPLIED_I_AM = /^(?=not (?:a fan of|into|keen on) )/i;
const REQUEST = /^(?:(?:can|could|would|will) you|please)\b/i;
const NOT_A_SUBJECT = /^(?:I|we|you|it|that|this|these|those|they|he|she|there|which|who|his|her|their|its)\b/i;
const APPEAL =
  /^(?:(?:my|our) (?:favou?rite|thing|preference)|for (?:me|us)\b|interests? (?:me|us)\b|\w+ (?:it )?(?:to|for|with) (?:me|us)\b)/i;

type Groups = Partial<Record<'said' | 'subject' | 'kept', string>>;
type Rule = readonly [pattern: string, read: (groups: Groups, sentence: string) => Reading[]];

const predicate = ({ said = '' }: Groups): Reading[] => readPredicate(said);
const things =
  (sense: Sense) =>
  ({ said = '' }: Groups): Reading[] =>
    thingsIn(said).map((thing) => ({ sense, thing }));

const RULES: readonly Rule[] = [
  [`${SELF} (?:(?:am|are|do|will|can) )?no longer (?=(?<said>.+))`, predicate],
  [`${SELF} (?:do|am|are|will|can) not (?<said>${WITHIN_CLAUSE}+?) (?:${ANY_MORE}|after all)`, predicate],
  [
    `${SELF} used to (?:think (?:that )?(?:I|we) )?(?=(?<said>.+))`,
    (groups, sentence) => (REMINISCENCE.test(sentence) ? [] : predicate(groups)),
  ],
  [
    `${SELF} (?<said>(?:liked|loved|enjoyed|preferred|used(?! to)|w(?:as|ere) into) .+?),? but .*\\b(?:${ANY_MORE}|no longer)`,
    predicate,
  ],
  [`${SELF} (?:have )?(?:stopped|quit|given up|gave up) (?=(?<said>\\w+ing\\b.*))`, predicate],
  [`${SELF} (?:have )?(?:given|gave) up (?!on |\\w+ing\\b)(?=(?<said>.+))`, things('any')],
  [`${OPENING}stop (?=(?<said>(?:${HABITS})ing .+))`, predicate],
  [`${OPENING}(?:you )?do not (?:(?:need|have) to )?(?<said>${WITHIN_CLAUSE}+?) ${ANY_MORE}`, predicate],
  [`^no more (?<said>${FEW_WORDS}),? please`, things('any')],
  [
    `${SELF} (?:have )?(?:lost interest in|gone off|(?:grown|grew) (?:out|tired) of|fallen out of love with|outgrown) (?=(?<said>.+))`,
    things('liking'),
  ],
  [
    `${SELF} (?:have |am |are )?(?:mov(?:ed|ing) (?:(?:on|away|off) from|off(?: of)?(?! from| to))|ditched|abandoned) (?=(?<said>.+))`,
    things('use'),
  ],
  [
    `\\b(?:I|we|(?:my|our) \\S+(?: \\S+)?) (?:have |has |am |are )?(?:switch|mov|migrat|chang|shift)(?:ed|ing) (?:over |away )?from (?<said>.+?) to\\b`,
    leftBehind,
  ],
  [`${SELF} (?:have )?(?:switched|migrated|moved) (?:over |back )?to ${FEW_WORDS} from (?=(?<said>.+))`, leftBehind],
  [`${SELF} (?:have )?(?:replaced|swapped) (?<said>${FEW_WORDS}) (?:with|for|by) `, things('use')],
  [
    `${OPENING}${FEW_WORDS} (?:replaced|took over from|taken over from) (?<subject>${FEW_WORDS}) as (?=(?<said>.+))`,
    aboutSubject,
  ],
  [`${OPENING}(?<subject>${FEW_WORDS}) (?:(?:is|are) )?no longer (?=(?<said>.+))`, aboutSubject],
  [`${OPENING}(?<subject>${FEW_WORDS}) (?:is|are|does|do) not (?<said>${WITHIN_CLAUSE}+?) ${ANY_MORE}`, aboutSubject],
  [
    `${OPENING}(?<subject>${FEW_WORDS}) used to (?:be )?(?=(?<said>.+))`,
    (groups, sentence) =>
      REMINISCENCE.test(sentence) || PASSIVE.test(groups.subject ?? '') ? [] : aboutSubject(groups),
  ],
  [`${OPENING}(?:not|no more) (?<said>${FEW_WORDS}) (?:${ANY_MORE}|from now on)`, things('use')],
  [
    `(?:${OPENING}(?:(?:can|could) you |you can )?(?:forget|ignore|disregard|scratch)|${SELF} take back) (?:what|everything|all|anything)(?: that)? ${SELF} (?:said|told you|mentioned|wrote)(?: earlier| before)? (?:about|on|regarding) (?=(?<said>.+))`,
    things('any'),
  ],
  [`${OPENING}forget (?:about|that (?:I|we) (?:said )?)(?=(?<said>.+))`, things('any')],
  [`${OPENING}forget (?:the|my|our) (?:rule|note|preference) (?:about|on|for) (?=(?<said>.+))`, things('any')],
  [`${SELF} (?:(?:have )?changed (?:my|our) minds?|(?:was|were) wrong) (?:about|on) (?=(?<said>.+))`, things('liking')],
  [
    `(?:${OPENING}|\\b(?:you|you can|to|let us) |${SELF} (?:have )?)(?:remove|delete|drop|take|cross|scratch|strike)d? (?<said>.+?) (?:off of|off|from) (?:my|our|the) (?:\\S+ ){0,3}?\\w*(?:${LIST})\\b`,
    things('plan'),
  ],
  [
    `${SELF} (?:now )?prefer ${WITHIN_CLAUSE}+?(?: over| rather than| instead of|,? not) (?=(?<said>.+))`,
    things('choice'),
  ],
  // A new choice for a purpose ends the earlier one for it.
  [
    `${SELF} (?:now prefer ${FEW_WORDS}|prefer (?=.* (?:now|nowadays|these days)\\b)${FEW_WORDS}) for (?=(?<said>.+))`,
    things('choice'),
  ],
  [`${SELF} (?:now )?prefer (?!to )(?<kept>${FEW_WORDS}) to (?=(?<said>.+))`, preferredTo],
  [
    `(?:${OPENING}(?:always )?use|${SELF} (?:(?:now )?use|(?:am|are) (?:now )?using)) ${FEW_WORDS}(?: rather than| instead of|,? not) (?=(?<said>.+))`,
    things('use'),
  ],
  [
    ` (?:instead of|rather than) (?=(?<said>.+))`,
    (groups, sentence) =>
      /\b(?:now|nowadays|these days|going forward)\b/i.test(sentence) ? things('use')(groups) : [],
  ],
];
const PATTERNS = RULES.map(([pattern, read]) => [new RegExp(pattern, 'gi'), read] as const);
/** Every rule needs one of these, and most sentences have none. */
const HINT =
  /no (?:longer|more)|any ?(?:more|longer)|used to|stop|quit|wrong|after all|g[ai]ven? up|interest|gone off|gr[eo]w|fallen|ditched|abandoned|from|replaced|swapped|forget|ignore|disregard|scratch|take|mind|\boff\b|prefer|\bnot\b|instead|rather/i;

export const english: Language = {
  scratch:
    /^(?:(?:no|oh|ok(?:ay)?|wait|sorry|oops|actually|please|hmm)[,.!]? )*(?:(?:scratch|strike|forget|ignore|disregard|never ?mind) (?:that|(?:what|that) I (?:just )?said(?: that)?|my last message)|I take (?:that|it) back)(?:$|[.!,;:]| [-–—])/i,
  read(said) {
    if (!HINT.test(said)) return [];
    const sentence = plainEnglish(said).replace(IMPLIED_I, 'I ').replace(IMPLIED_I_AM, 'I am ');
    if (sentence.endsWith('?') && !REQUEST.test(sentence)) return [];
    return PATTERNS.flatMap(([pattern, read]) =>
      [...sentence.matchAll(pattern)]
        .filter(({ index }) => isAsserted(sentence.slice(0, index)))
        .flatMap(({ groups = {} }) => read(groups, sentence)),
    );
  },
};

function isAsserted(lead: string): boolean {
  const isQuoted = (lead.match(/"/g)?.length ?? 0) % 2 === 1;
  return !isQuoted && !UNASSERTED.test(lead.split(/[,;:]/).at(-1)?.trim() ?? '') && !/^(?:if|suppose)\b/i.test(lead);
}

/** One can move from a city and go on preferring it. */
function leftBehind(groups: Groups, sentence: string): Reading[] {
  return things(/\bmov(?:ed|ing)\b/i.test(sentence) ? 'having' : 'use')(groups);
}

/** "Ana is no longer the CFO" and "Opera is not my thing any more". */
function aboutSubject({ subject = '', said = '' }: Groups): Reading[] {
  if (NOT_A_SUBJECT.test(subject) || /\b(?:I|we|you|it|they)\b/i.test(subject) || UNASSERTED.test(subject)) return [];
  if (APPEAL.test(said)) return things('liking')({ said: subject });
  const context = subject.replace(/^(?:(?:and|but|so|no|also|now) )+/i, '');
  return thingsIn(said).map((thing) => ({ sense: 'fact', thing, context }));
}

/** "I prefer tea to coffee" compares two of a kind, and "I prefer flights to Paris" does not. */
function preferredTo({ kept = '', said = '' }: Groups): Reading[] {
  const isName = (phrase: string): boolean => /^\p{Lu}/u.test(phrase);
  return isName(kept) === isName(said) && !/^(?:be|have|get|the|my|our)\b/.test(said) ? things('choice')({ said }) : [];
}
