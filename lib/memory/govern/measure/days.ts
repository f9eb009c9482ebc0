import { compareText } from '../../collections.js';
import { type DaySpend, spendPartition } from '../../dream/reason/spend.js';
import type { Memory } from '../../memory.js';
import type { Range, Row } from '../../ports/table.js';
import type { SpaceRef } from '../../scope.js';
import { readPointers } from '../../storage/pointer-list.js';
import { censusStep, isComplete, SAMPLE_NOTES } from './census.js';
import { addInjections, INJECTION_ROWS } from './injection-counts.js';
import { takeSnapshot } from './snapshot.js';
import { dayOf, type InjectionCount, measureList, type Series, type Snapshot } from './store.js';
import type { SessionDay } from './sums.js';

/** A report holds so many days, which keeps it near 2 MB. */
export const MAX_DAYS = 400;
/** Sorts after any day, and after a day's own rows when it is put behind one. */
const LAST = '~';

export interface Period {
  readonly from?: string;
  readonly to?: string;
}

/** All that is known of one day. */
export interface Day {
  readonly day: string;
  sessions?: SessionDay;
  notes?: Snapshot;
  growth?: number;
  injections?: InjectionCount;
  spend?: DaySpend;
}

/** The period's days that have any data, oldest first: the latest `MAX_DAYS`, and one more if there are more. */
export async function readDays(memory: Memory, ref: SpaceRef, { from = '', to = LAST }: Period): Promise<Day[]> {
  const range = (prefix: string, rowsADay = 1): Range => ({
    prefix,
    after: `${prefix}${to}${LAST}`,
    descending: true,
    limit: (MAX_DAYS + 1) * rowsADay,
  });
  const read = <Value>(series: Series, rowsADay?: number): Promise<Row<Value>[]> =>
    readPointers<Value>(memory.table, [measureList(ref)], range(`${series}#`, rowsADay));
  const today = dayOf(memory.clock.now());
  const [sessions, snapshots, injections, spend, present] = await Promise.all([
    read<SessionDay>('sessions'),
    read<Snapshot>('notes'),
    read<InjectionCount>('injections', INJECTION_ROWS),
    memory.table.query<DaySpend>(spendPartition(ref), { ...range(''), prefix: undefined }),
    from <= today && today <= to ? presentSnapshot(memory, ref) : undefined,
  ]);

  const days = new Map<string, Day>();
  const on = (day: string): Day => {
    const entry = days.get(day) ?? { day };
    days.set(day, entry);
    return entry;
  };
  const dayIn = ({ sort }: Row<unknown>): string => sort.split('#')[1] ?? sort;
  for (const row of sessions.filter(({ value }) => Object.values(value).some((sums) => sums.sessions))) {
    on(dayIn(row)).sessions = row.value;
  }
  for (const row of snapshots) on(dayIn(row)).notes = row.value;
  // A space that has never had a note has no day to show for it.
  if (present && (present.live > 0 || present.consistency.of > 0 || snapshots.length > 0)) on(today).notes = present;
  for (const row of spend) on(row.sort).spend = row.value;
  const counts = injections.map((row) => ({ ...row.value, day: dayIn(row) }));
  for (const count of [...counts, ...memory.uses.injections.unsaved(ref)]) {
    on(count.day).injections = addInjections(count, on(count.day).injections);
  }
  return withGrowth([...days.values()].sort((a, b) => compareText(a.day, b.day)))
    .filter(({ day }) => from <= day && day <= to)
    .slice(-(MAX_DAYS + 1));
}

/** A small space is measured as it stands, so that an edit shows with no dream. A large one waits for the next. */
async function presentSnapshot(memory: Memory, ref: SpaceRef): Promise<Snapshot | undefined> {
  const census = await censusStep(memory.table, ref, SAMPLE_NOTES / 2);
  return isComplete(census) && census.seen <= SAMPLE_NOTES ? takeSnapshot(memory, ref, census) : undefined;
}

function withGrowth(days: readonly Day[]): Day[] {
  let before: number | undefined;
  return days.map((day) => {
    if (!day.notes) return day;
    const start = before ?? (day.notes.isFirstDay ? 0 : undefined);
    before = day.notes.live;
    return { ...day, growth: start === undefined ? undefined : day.notes.live - start };
  });
}
