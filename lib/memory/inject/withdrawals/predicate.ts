import type { Reading, Sense } from './withdrawal.js';

const BE = '(?:(?:be|been|being|was|were|feel) )?(?:(?:so|as|that|too|all that) )?';
/** Verbs that say how one stands to a thing. An earlier statement may have used any other of the same sense. */
const VERBS: readonly [RegExp, Sense][] = [
  [/^(?:hat(?:e|ed|ing)|(?:dislik|avoid|detest)\w*|not (?:like|enjoy|care for)) /i, 'dislike'],
  [
    new RegExp(
      `^(?:(?:lik|lov|enjoy|prefer|ador|admir|favou?r|appreciat|fanc)\\w*|care (?:for|about)|${BE}(?:(?:big )?into|(?:an? )?(?:\\w+ )?fan of|keen on|fond of|interested in|drawn to|obsessed with|(?:all|crazy|passionate|excited) about|fascinated (?:by|with))) `,
      'i',
    ),
    'liking',
  ],
  [/^(?:(?:need|want|have|plan|planning|going|intend) to|plan(?:ning)?(?: on)?) /i, 'plan'],
  [/^(?:us(?:e|ed|ing)|need(?:ing)?|want|hav(?:e|ing)|own|on) /i, 'use'],
];
/** Where a noun phrase ends. A comma before a capital may be part of a title. */
const PHRASE_END =
  /,(?! \p{Lu}\p{Ll})|[;:(—–]|[.!?]+$| - | (?:but|because|since|so|as|though|although|when|while|until|after|before|which|who|that|now|nowadays|lately|these days|any ?more|any longer|at all|yesterday|today|(?:last|this) (?:week|month|year)|for (?:years|months|ages|a while|a long time|good)|a lot|all the time|every \w+|too|instead|from now on|going forward|please|and (?:I|we|it|now|then|my|am|are|have|\w+ed))\b/u;
const QUOTED = /(?<![\p{L}\p{N}])["'`](?<quoted>[^"`]{2,100}?)["'`](?![\p{L}\p{N}])/u;
/** Points at something in this conversation, or at no one thing, so its words would match the wrong things elsewhere. */
const POINTER =
  /^(?:it|that|this|these|those|them|him|her|his|their|its|your?|how|what|such|one|some|several|a few|a couple)\b/i;
/** In "articles about tax law" and "the idea of moving", the first noun only carries the second. */
const CARRIER = /^(?:(?:\S+ ){1,2}about|the (?:idea|thought) of(?: \w+ing(?: to| in)?)?) /i;
const OWNER = /^(?<owner>\p{Lu}\S*(?: \p{Lu}\S*){1,2}?)(?:'s|(?<=s)') \p{Ll}/u;
/** What follows these is a thought or a bare role, and no thing that the speaker does. */
const NO_HABIT = /^(?:think|believe|know|say|sure|not|an? (?:\w+ )?fan$)\b/i;
const MAX_WORDS = 8;

/** Reads "like opera" or "work at Acme", as they follow "I no longer". */
export function readPredicate(predicate: string): Reading[] {
  for (const [verb, sense] of VERBS) {
    if (verb.test(predicate)) return thingsIn(predicate.replace(verb, '')).map((thing) => ({ sense, thing }));
  }
  const [verb = '', ...rest] = predicate.replace(/^be |(?<=cc)'ing\b/gi, '').split(' ');
  const object = rest.join(' ');
  if (POINTER.test(object) || NO_HABIT.test(predicate)) return [];
  const objects = PHRASE_END.exec(` ${object}`)?.index === 0 ? [] : thingsIn(object);
  // A title in quotes tells the thing apart without its verb.
  const context = QUOTED.test(object) ? undefined : verb;
  if (objects.length > 0) return objects.map((thing) => ({ sense: 'habit', thing, context }));
  return thingsIn(verb).map((thing) => ({ sense: 'habit', thing }));
}

/** The things that a phrase opens with: one, or several joined by "and". */
export function thingsIn(words: string): string[] {
  const text = words.trim();
  const end = PHRASE_END.exec(text)?.index ?? text.length;
  const quotation = QUOTED.exec(text);
  if (quotation?.groups?.quoted && quotation.index < end) return [quotation.groups.quoted];
  const phrase = text.slice(0, end).replace(CARRIER, '');
  if (POINTER.test(phrase) && !/^\p{Lu}\S* \p{Lu}/u.test(phrase)) return [];
  return (OWNER.exec(phrase)?.groups?.owner ?? phrase)
    .split(/ (?:and|n?or) /)
    .filter((thing) => thing !== '' && thing.split(' ').length <= MAX_WORDS);
}
