import { isHouseRule, isStandingBan, isStandingOrder } from './english-orders.js';
import type { Lead, Statement } from './statement.js';

const FILLER =
  /^(?:(?:also|and|but|oh|ok(?:ay)?|well|so|thanks|sorry|personally|honestly|btw|by the way|one more thing|(?:scratch|strike) that)[,:;!]? )+/i;
/** Asks for what follows to be kept. */
const KEEP =
  /^(?:(?:please )?(?:remember|note|keep in mind)(?: that|:|,)|correction[:,]|for (?:the record|future reference)[:,]?) +/i;
/** Says that what follows is news, or sets something right. */
const NEWS =
  /^(?:(?:no|nope|actually|fyi|heads[ -]up|update|to be clear|(?:that|this)(?:['’]s| is) (?:wrong|incorrect|not right))(?:[,:;]| [-–—])+ *|(?:actually|fyi) )+/i;

const PREFERENCES = [
  /^(?:I|we) (?:(?:really|always|usually|generally|strongly|much|now|still) )?prefer \S/i,
  /^(?:I|we) (?:always|never) want \S/i,
  /^please (?:always|never) \S/i,
  /^(?:please )?(?:keep|make) (?:your |the )?(?:answers|replies|responses) \S/i,
  /^(?:from now on|going forward|in (?:the )?future,? please),? \S|\S (?:from now on|going forward)[.!]?$/i,
  /^(?:prefiero|je préfère|ich bevorzuge|preferisco|(?:eu )?prefiro) \S/i,
];
/** Points at something in this conversation, and means nothing outside it. */
const OF_THE_MOMENT =
  /\b(?:prefer|for|in|within|on|at|with|to|do|use) (?:that|this|these|those|it)\b(?! (?:repo|project|team|you|we)\b)|\b(?:instead|for now|option|former|latter|one)[.!]?$/i;
/** Things that a person has one of at a time. */
const PERSONAL: readonly [RegExp, Statement['kind'], string][] = [
  [
    /^(?:(?:[Pp]lease )?[Dd]on['’]t call me \S+[,;] (?:just )?)?(?:[Pp]lease )?[Cc]all me (\p{Lu}\S*?)[.!]?$/u,
    'preference',
    'my form of address',
  ],
  [
    /^(?:[Ff]rom now on,? |(?:[Pp]lease )?[Aa]lways )(?:please )?(?:answer|reply|respond) in (\p{Lu}\p{L}+)[.!]?$/u,
    'preference',
    'my language',
  ],
  [
    /^I (?:now )?(?:live in|(?:have )?moved to) (\p{Lu}\p{L}+(?:,? \p{Lu}\p{L}+){0,2})(?: now| recently| yesterday| (?:last|this) \w+)?[.!]?$/u,
    'fact',
    'my home',
  ],
];
const DIET = /^I(?:['’]m| am) (?:allergic to \S|(?:a )?(?:vegetarian|vegan)\b)/i;
const CHOICE = /^(?:please )?use \S+(?: \S+)?,? (?:not|instead of|rather than) \S+(?: \S+)?$/i;
const SWITCH =
  /^(?:I|we)(?:(?:['’]ve| have)? (?:switched|migrated) from \S+(?: \S+)? to| (?:now )?use \S+(?: \S+)? instead of) \S+(?: \S+)?$/i;
/** How a thing is doing, which passes, and not what it is. */
const STATE =
  /^(?:(?:very|so|too|still|really) )?(?:down|up|slow|fast|broken|fine|ok(?:ay)?|ready|done|back|dead|full|empty|busy|stuck|offline|online|live|red|green|flaky|wrong|fixed|(?:fail|work|runn|crash|hang)ing)\b(?![\w-])/i;

const SUBJECT = String.raw`(?<owner>my|our|the) (?:(?:new|current) )?(?<subject>(?:[\w'’./-]+ ){0,4}?[\w'’./-]+)`;
const VALUE = String.raw`(?<value>\S.*?)(?<contrast>,? (?:not|instead of|rather than) .+| now)?[.!]?$`;
const SETTINGS = [
  new RegExp(
    `^${SUBJECT} (?<change>(?:has |have |was |were )?(?:changed|moved|switched|been renamed|renamed) (?:from .+? )?to) ${VALUE}`,
    'i',
  ),
  new RegExp(
    `^(?:I|we)(?:['’]ve| have)? (?<change>changed|moved|switched|migrated|renamed) ${SUBJECT} (?:from .+? )?to ${VALUE}`,
    'i',
  ),
  new RegExp(`^${SUBJECT} (?:is|are) (?<change>now )?${VALUE}`, 'i'),
];
/** A figure has one value at a time, whatever its subject: "Standup is at 9:30", "The limit is $50". */
const FIGURE =
  /^(?:(?:our|the) )?(?!(?:I|you|it|that|this|there|they|he|she|we|my)\b)(?<subject>(?:[\w'’-]+ ){0,2}?[\w'’-]+) (?:(?<change>(?:is|are) now|(?:has |have )?(?:moved|changed) to)|is|are) (?:at )?(?<value>[$€£]?\d[\d.,:]*?(?: ?(?:[ap]m|%|[a-z]+s))?)[.!]?$/i;
/** One may have several of these, so a second adds to the first. */
const ONE_OF_SEVERAL = /^(?:daughter|son|child|kid|sister|brother|friend|colleague|cousin|neighbou?r|dog|cat|pet)$/i;
/** A few words that open with a capital, or with something that only an identifier holds. */
const NAME_LIKE = /^(?:[\p{Lu}`"/]|[\p{L}\d]\S*[\d_./:-]\w|\p{L}+\d)\S*(?: \S+){0,2}$/u;
/** What a user hands over for one task. It is no standing fact. */
const TASK_INPUT =
  /\b(?:ids?|number|code|reference|date|total|answer|reason|guess|question|point|problem|issue|cause|one|first|second|other)$|\b(?:I|you)\b/i;
const DEFINITION =
  /^(?!(?:I|you|it|that|this|there|they|he|she|let|can|could|if|what)\b)\S.{0,60}? (?:is|are|means|uses?|excludes?|includes?|lives? in|runs? on|must|should) \S|^(?:please )?use \S.* (?:not|instead of|rather than) \S/i;

export function readEnglish(sentence: string, lead: Lead): Statement | undefined {
  const { corrects, answers } = lead;
  const plain = sentence.replace(FILLER, '');
  const afterNews = plain.replace(NEWS, '');
  const text = afterNews.replace(KEEP, '');
  const isKept = text !== afterNews;
  const isMarked = corrects || text !== plain;

  for (const [pattern, kind, subject] of PERSONAL) {
    const value = pattern.exec(text)?.[1];
    if (value) return { kind, text, setting: { subject, value } };
  }
  if (isPlainFact(text, answers)) return { kind: 'fact', text };
  if (isStandingBan(text, { ...lead, corrects: isMarked })) return { kind: 'preference', text };
  if (isStandingOrder(text) || PREFERENCES.some((pattern) => pattern.test(text))) {
    return OF_THE_MOMENT.test(text)
      ? undefined
      : { kind: 'preference', text: text.replace(/, so (?:I|we|let)\b.*/, '.') };
  }
  const setting = settingIn(text, isMarked, answers) ?? figureIn(text, isMarked);
  if (setting && ONE_OF_SEVERAL.test(setting.subject.replace(/^my /, ''))) return { kind: 'fact', text };
  if (setting)
    return { kind: /\b(?:preferred|favou?rite)\b/i.test(setting.subject) ? 'preference' : 'fact', text, setting };
  return (isKept && /\S \S+ \S/.test(text)) || (isMarked && DEFINITION.test(text)) ? { kind: 'fact', text } : undefined;
}

function isPlainFact(text: string, answers: boolean): boolean {
  return DIET.test(text) || SWITCH.test(text) || isHouseRule(text) || (!answers && CHOICE.test(text));
}

function figureIn(text: string, isMarked: boolean): Statement['setting'] {
  const { subject, value, change } = FIGURE.exec(text)?.groups ?? {};
  return subject && value && (isMarked || change) && !TASK_INPUT.test(subject) ? { subject, value } : undefined;
}

function settingIn(text: string, isMarked: boolean, answers: boolean): Statement['setting'] {
  const { owner, subject, value, change, contrast } =
    SETTINGS.map((pattern) => pattern.exec(text)?.groups).find(Boolean) ?? {};
  if (!owner || !subject || !value || (TASK_INPUT.test(subject) && !change) || STATE.test(value)) return undefined;
  // "Our region is not eu-west-1 now" gives no new value.
  if (/^(?:not|no longer) /i.test(value)) return undefined;
  const isName = NAME_LIKE.test(value) && (isMarked || !answers || owner.toLowerCase() !== 'the');
  const isChange = (change !== undefined || contrast !== undefined) && (isMarked || value.split(' ').length <= 3);
  if (!isName && !isChange && !/^(?:preferred|favou?rite) /i.test(subject)) return undefined;
  // "Our region" and "the region" are one thing, and "my region" is another.
  return { subject: owner.toLowerCase() === 'my' ? `my ${subject}` : subject, value };
}
