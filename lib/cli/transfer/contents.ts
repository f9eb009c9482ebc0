import { counted } from '../../wording/phrases.js';

const NAMED = ['session', 'event', 'note', 'dream', 'review', 'scratchpad'];
const FRAME = ['space', 'end'];

/** Counts of records by type, in words. */
export function contentsOf(records: Readonly<Record<string, number>>): string {
  const others = Object.entries(records)
    .filter(([type]) => !NAMED.includes(type) && !FRAME.includes(type))
    .reduce((sum, [, count]) => sum + count, 0);
  const named = NAMED.flatMap((type) => (records[type] ? counted(records[type], type) : []));
  const parts = others > 0 ? [...named, counted(others, named.length > 0 ? 'other record' : 'record')] : named;
  return parts.length > 0 ? new Intl.ListFormat('en-GB').format(parts) : 'only its policy and masking key';
}
