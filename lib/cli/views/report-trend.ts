import { groupBy } from '../../memory/collections.js';
import type { Figure } from '../../memory/govern/measure/figure.js';
import type { MetricsReport } from '../../memory/govern/measure/report.js';
import { DAY, isoTime } from '../../memory/ports/clock.js';
import { decimal, dollars, type Format, percent, whole } from '../../wording/amounts.js';
import { type Line, styled } from '../terminal.js';
import { table } from './layout.js';

const DAYS_SHOWN = 10;
const WEEKS_SHOWN = 13;

type Day = MetricsReport['days'][number];
type Known = Figure & { readonly value: number };
/** Makes one value of several days' figures. */
type Join = (figures: readonly Known[]) => number;

const sum: Join = (figures) => figures.reduce((total, { value }) => total + value, 0);
const last: Join = (figures) => figures.at(-1)?.value ?? 0;
const mean: Join = (figures) =>
  figures.reduce((total, { value, n }) => total + value * n, 0) / figures.reduce((total, { n }) => total + n, 0);

const COLUMNS: readonly [string, Format, Join, (day: Day) => Figure][] = [
  ['SESSIONS', whole, sum, ({ agent: { all } }) => ({ value: all.sessions, n: all.sessions })],
  ['COMPLETED', percent, mean, ({ agent }) => agent.all.taskCompletion],
  ['WITH MEMORY', percent, mean, ({ agent }) => agent.withMemory.taskCompletion],
  ['TOOLS OK', percent, mean, ({ agent }) => agent.all.toolSuccess],
  ['RECURRING ERRORS', decimal, mean, ({ agent }) => agent.all.recurringErrors],
  ['CORRECTIONS', decimal, mean, ({ memory }) => memory.correctionFrequency],
  ['HIT RATE', percent, mean, ({ memory }) => memory.injectionHitRate],
  ['NOTES', whole, last, ({ memory }) => memory.liveNotes],
  ['SPEND', dollars, sum, ({ spend }) => spend.costUsd],
];

/** Single days are noisy, so a longer period also shows its weeks. */
export function weekLines(days: readonly Day[]): Line[] {
  if (days.length <= DAYS_SHOWN) return [];
  const weeks = [...groupBy(days, ({ day }) => mondayOf(day))].slice(-WEEKS_SHOWN);
  return [styled('bold', 'By week'), ...trendTable('WEEK OF', weeks)];
}

export function dayLines(days: readonly Day[], everyDay: boolean): Line[] {
  if (days.length < 2) return [];
  const latest = everyDay ? days : days.slice(-DAYS_SHOWN);
  const hint = `These are the latest ${latest.length} days with data. For all of them: --from ${days[0]?.day}`;
  return [
    styled('bold', 'By day'),
    ...trendTable('DAY', [...groupBy(latest, ({ day }) => day)]),
    ...(latest.length < days.length ? [styled('dim', hint)] : []),
  ];
}

/** Leaves out a column that is unknown throughout. */
function trendTable(heading: string, periods: readonly (readonly [string, readonly Day[]])[]): Line[] {
  const columns = COLUMNS.map(([title, format, join, figureOf]) => {
    const cells = periods.map(([, days]) => {
      const known = days.map(figureOf).filter((figure): figure is Known => figure.value !== null);
      return known.length > 0 ? format(join(known)) : undefined;
    });
    return { title, cells };
  }).filter(({ cells }) => cells.some(Boolean));
  return table(
    [heading, ...columns.map(({ title }) => title)],
    periods.map(([name], row) => [name, ...columns.map(({ cells }) => cells[row] ?? '-')]),
  );
}

function mondayOf(day: string): string {
  const date = new Date(day);
  return isoTime(date.getTime() - ((date.getUTCDay() + 6) % 7) * DAY).slice(0, 10);
}
