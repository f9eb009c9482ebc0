import { casual, type ParsedResult } from 'chrono-node/en';
import { DAY, isoTime } from '../ports/clock.js';
import type { Claim } from './claim.js';

const RELATIVE =
  /\b(?:yesterday|today|tomorrow|tonight|ago|last night|(?:last|next|this) (?:week|month|year|\w+day)|in (?:\d+|an?|two|three) (?:day|week|month|year)s?)\b/i;
const JAPANESE_DAYS: Readonly<Record<string, number>> = { 一昨日: -2, 昨日: -1, 今日: 0, 明日: 1, 明後日: 2 };
const JAPANESE = new RegExp(`(?:${Object.keys(JAPANESE_DAYS).join('|')})(?! \\()`, 'g');
/** In a rule or a definition, "last month" is counted from each use, and not from the day that it was said. */
const TIMELESS = /\b(?:always|never|means?|when(?:ever)?|every|each|daily|weekly|monthly|default|prefer)\b|["“`「]/i;

/** Follows each relative date with the date that it meant at that event time, in UTC: "yesterday (2024-02-29)". */
export function withDates(text: string, at: string): string {
  const instant = new Date(at);
  const dated = (RELATIVE.test(text) ? casual.parse(text, { instant, timezone: 0 }) : [])
    .filter((result) => RELATIVE.test(result.text))
    .reduceRight((rest, result) => {
      const end = result.index + result.text.length;
      const date = dateOf(result);
      return !date || rest.includes(date) ? rest : `${rest.slice(0, end)} (${date})${rest.slice(end)}`;
    }, text);
  return dated.replace(
    JAPANESE,
    (word) => `${word} (${isoTime(instant.getTime() + (JAPANESE_DAYS[word] ?? 0) * DAY).slice(0, 10)})`,
  );
}

/** A fact is read long after it was said. The same words on another day are another fact. */
export function resolveDates<Dated extends Claim>(claim: Dated): Dated {
  const at = claim.evidence[0]?.at;
  if (claim.kind !== 'fact' || claim.supports || !at || TIMELESS.test(claim.text)) return claim;
  const text = withDates(claim.text, at);
  if (text === claim.text) return claim;
  return { ...claim, text, keys: [`${claim.keys[0]} ${text.match(/\d{4}(?:-\d\d){0,2}(?=\))/g)}`] };
}

function dateOf({ start, text }: ParsedResult): string | undefined {
  const date = start.date();
  if (!(date.getUTCFullYear() >= 1000 && date.getUTCFullYear() <= 9999)) return undefined;
  const day = date.toISOString().slice(0, 10);
  if (/year/i.test(text)) return day.slice(0, 4);
  if (/month/i.test(text)) return day.slice(0, 7);
  return /week/i.test(text) && !start.isCertain('weekday') ? `the week of ${day}` : day;
}
