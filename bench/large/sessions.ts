import type { Citation } from '../../lib/memory/notes/note.js';
import { isoTime, SECOND } from '../../lib/memory/ports/clock.js';
import { AREAS, serviceName, TOOLS } from './content.js';
import type { Dice } from './dice.js';
import { SPACE } from './notes.js';

const LONG_SESSION = 'long-migration';

type Event = Record<string, unknown>;

export interface Log {
  readonly space: string;
  readonly user?: string;
  readonly session: string;
  readonly events: readonly Event[];
}

/** The session in which a quote was said. Half of them get a call wrong, and most end well. */
export function sessionOf({ user, session, event, quote, at }: Citation, dice: Dice): Log {
  const success = dice.chance(78);
  const events = [
    { id: event, type: 'user', text: quote },
    ...attempt('c1', dice, dice.chance(50)),
    { type: 'assistant', text: `I checked ${serviceName(dice)}, and the figures are ready.` },
    ...(success ? [] : [{ type: 'feedback', rating: 'bad', text: `That's wrong: you left out ${dice.pick(AREAS)}.` }]),
    { type: 'outcome', success },
  ];
  return { space: SPACE, user, session, events: timed(events, Date.parse(at)) };
}

export function longSession(length: number, start: number, dice: Dice): Log {
  const events: Event[] = [{ type: 'user', text: 'Move every table to the new cluster, and check each one.' }];
  while (events.length < length - 5) events.push(...attempt(`c${events.length}`, dice, dice.chance(3)));
  while (events.length < length - 1) events.push({ type: 'assistant', text: `Step ${events.length} is checked.` });
  return { space: SPACE, session: LONG_SESSION, events: timed([...events, { type: 'outcome', success: true }], start) };
}

/** A call that works, after one that names a missing table if it `stumbles`. */
function attempt(id: string, dice: Dice, stumbles: boolean): Event[] {
  const [tool, area] = [dice.pick(TOOLS), dice.pick(AREAS)];
  const exchange = (call: string, table: string, result: Event): Event[] => [
    { type: 'tool_call', call, tool, input: { query: `SELECT count(*) FROM ${table}` } },
    { type: 'tool_result', call, ...result },
  ];
  return [
    ...(stumbles ? exchange(`${id}-first`, area, { error: true, text: `no such table: ${area}` }) : []),
    ...exchange(id, `${area}_daily`, { text: `${dice.below(90_000)} rows` }),
  ];
}

function timed(events: readonly Event[], start: number): Event[] {
  return events.map((event, n) => ({ id: `e${n}`, at: isoTime(start + 3 * n * SECOND), ...event }));
}
