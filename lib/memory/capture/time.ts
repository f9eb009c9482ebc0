import { z } from 'zod';
import { isoTime } from '../ports/clock.js';

const ISO_TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:[.,]\d+)?)?) ?(Z|UTC|GMT|[+-]\d\d(?::?\d\d)?)?)?$/i;
/** As seconds this is the year 5138, and as milliseconds 1973, so the two units cannot be confused. */
const FIRST_MILLISECONDS = 1e11;
/** A smaller number is a counter, a year or a date such as 20261001, and no epoch time. */
const FIRST_SECONDS = 1e8;
const YEAR_10000 = Date.UTC(10_000, 0, 1);

/** Any accepted way to write a time, as ISO 8601 in UTC. */
export const timeSchema = z.union([z.string(), z.number()]).transform((value, context) => {
  const time = epochMilliseconds(value);
  if (time >= 0 && time < YEAR_10000) return isoTime(time);
  context.addIssue({
    code: 'custom',
    message: 'must be an ISO 8601 time such as 2026-10-01T09:00:00Z, or epoch seconds or milliseconds',
  });
  return z.NEVER;
});

function epochMilliseconds(value: string | number): number {
  const text = String(value).trim();
  if (/^\d+(\.\d+)?$/.test(text)) {
    const count = Number(text);
    if (count < FIRST_SECONDS) return Number.NaN;
    return Math.round(count < FIRST_MILLISECONDS ? count * 1000 : count);
  }
  const [, date = '', clock = '00:00', zone = 'Z'] = ISO_TIME.exec(text) ?? [];
  // Date.parse would roll 30 February over into March.
  if (!z.iso.date().safeParse(date).success) return Number.NaN;
  const offset = /^[+-]/.test(zone) ? `${zone.slice(0, 3)}:${zone.length > 3 ? zone.slice(-2) : '00'}` : 'Z';
  return Date.parse(`${date}T${clock.replace(',', '.')}${offset}`);
}
