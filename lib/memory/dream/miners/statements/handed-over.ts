const REPORTING =
  /\b(?:wrote|writes|said|says|replied|replies|responded|asked|asks|reads|told (?:me|us)|sent(?: (?:me|us))?)(?: (?:back|this|the following|to \S+))?$/i;
const OWN_REPORT = /\b(?:I|we)(?:['’]ve| have)?(?: already| just)? (?:said|wrote|asked)$/i;
const DICTATING =
  /^(?:(?:now|then|also|and|ok(?:ay)?|please|(?:can|could|would) you|help me),? )*(?:write|draft|compose|translate|summari[sz]e|proofread|rewrite|rephrase|reword|shorten|polish|classify|reply to|respond to|tell (?!me|us))\b/i;
const TEXT =
  '(?:prompt|e-?mail|message|letter|ticket|review|comment|transcript|text|post|article|reply|paragraph|excerpt|quote)s?';
const PRESENTING = new RegExp(
  String.raw`\b(?:here(?:['’]s| is| are)|below is|this|these|the following|got|forwarded|create|generate|improve|edit)(?: \S+){0,3} ${TEXT}\b|\b${TEXT} from\b|^(?:system prompt|customer|transcript)$`,
  'i',
);
/** What follows these is meant for the assistant to keep. */
const FOR_KEEPS =
  /\b(?:remember|memory|write (?:\w+ )?down|from now on|going forward|(?:my|our) (?:\w+ )?(?:rules|preferences))\b|^(?:please )?(?:always|never)\b/i;
const COLON = /[:：](?=\s|$)/;
const MAX_LEAD = 200;

/** If a sentence leads into pasted or dictated text, as in "The customer wrote:", where that text starts. */
export function handoverIn(sentence: string): number | undefined {
  const colon = sentence.search(COLON);
  if (colon < 0 || colon > MAX_LEAD) return undefined;
  const lead = sentence.slice(0, colon);
  const handsOver = (REPORTING.test(lead) && !OWN_REPORT.test(lead)) || DICTATING.test(lead) || PRESENTING.test(lead);
  return handsOver && !FOR_KEEPS.test(lead) ? colon + 1 : undefined;
}
