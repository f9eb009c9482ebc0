import type { Lead } from './statement.js';

/** There is no end to verbs, so these list what else follows "Always" or "Never" in chat. */
const NO_VERB = new RegExp(
  `^(?:${[
    'an?|the|my|your|our|his|her|their|its?|this|that|these|those|some\\w*|one|I|you|we|they|he|she|no|not|and|or|but',
    'in|on|at|to|for|with|by|from|of|about|up|down|out|as|if|when|before|after|here|there|again|once|ever|too|so|such|very|quite|more|less|enough|better|best|worth',
    'happy|glad|good|great|nice|fun|cool|ready|welcome|busy|late|early|right|wrong|true|easy|hard|tough|tricky|sad|sorry|keen|eager|curious|interesting|important|fine|awesome|slow|same|room|time',
    'am|are|was|were|been|had|did|will|would|could|can|gonna|got|saw|seen|heard|thought|knew|known|felt|said|told|met|made|done|gone|went|took|taken|found|meant|understood',
    'mind|love|like|enjoy|appreciate|wonder|forget|lose|fear|underestimate|believe',
    '\\w+(?:ful|less|ous|ible)|\\w{3,}(?<!dis)able',
  ].join('|')})$`,
  'i',
);
/** "Always failing", "Never tried", "Always works". */
const INFLECTED = /^(?:\w{2,}[^e]ed|used|\w*[aeiouy]\w*ing|\w+[^sua]s)$/i;
const LOOKS_INFLECTED = /^(?:embed|shred)$/i;
const SAYING = /^(?:give up|say never|stop \w+ing|have (?:been|had|I|\w+ed)|look on the|be (?:yourself|afraid))\b/i;
const ORDER = /^(?:always|never(?: ever)?|(?:don['’]t|do not) ever) (?<rest>(?<verb>[a-z][a-z-]*)(?:[ .!].*)?)$/i;

const PLACE = '(?:here|in (?:this|our) (?:repo(?:sitory)?|project|codebase|team))';
const HOUSE_RULE = new RegExp(
  String.raw`^(?:${PLACE},? we use \S|we (?:always|only|never) use \S|we use \S+(?: \S+)?(?: ${PLACE}\b|,? (?:never|not) \S))`,
  'i',
);

const BAN =
  /^(?:please )?(?:don['’]t|do not) (?!worry|know|think|mind|care|forget|have|see|get|want|need|like)(?<rest>\S.*)/i;
const AS_A_RULE = /\b(?:in (?:this|our) (?:repo(?:sitory)?|project|codebase)|by default|in general|as a rule)\b/i;
/** A way of working, and things of a kind: "add comments", and not "add the comments" or "change files". */
const HABIT =
  /^(?:add|use|write|include|put|leave|insert) (?!(?:the|my|our|your|these|those|its|his|more|\w+ing) )(?:[\w-]+ )?[\w-]+[^\Wsui]s\b|^use emojis?\b/i;
const FOR_NOW = /\b(?:yet|now|today|here|there|this|that|these|those|it|until|any ?more)\b/i;

/** "Always" or "Never", and then any verb in the imperative. */
export function isStandingOrder(text: string): boolean {
  const { rest = '', verb } = ORDER.exec(text)?.groups ?? {};
  if (!verb || NO_VERB.test(verb) || SAYING.test(rest)) return false;
  return !INFLECTED.test(verb) || LOOKS_INFLECTED.test(verb);
}

/** "We use pnpm here, never npm." */
export function isHouseRule(text: string): boolean {
  return HOUSE_RULE.test(text) && !/\buse (?:it|that|this|these|those|them)\b/i.test(text);
}

/** A "Don't …" that comes with a task, or answers a question, is likely about that task alone. */
export function isStandingBan(text: string, { alone = false, corrects, answers }: Lead): boolean {
  const rest = BAN.exec(text)?.groups?.rest;
  if (!rest) return false;
  if (FOR_NOW.test(rest.replace(AS_A_RULE, ''))) return false;
  return AS_A_RULE.test(rest) || ((alone || corrects) && !answers && HABIT.test(rest));
}
