import { groupBy } from '../../memory/collections.js';
import type { AgentFigures } from '../../memory/govern/measure/agent-figures.js';
import type { Figure } from '../../memory/govern/measure/figure.js';
import type { MetricsReport, PeriodFigures } from '../../memory/govern/measure/report.js';
import { shareInterval } from '../../memory/govern/measure/share-interval.js';
import { FRESH_DAYS } from '../../memory/govern/measure/windows.js';
import { decimal, dollars, duration, type Format, percent, signed, size, whole } from '../../wording/amounts.js';
import { counted } from '../../wording/phrases.js';
import { type Line, styled } from '../terminal.js';
import { paragraphs, table } from './layout.js';
import { dayLines, weekLines } from './report-trend.js';
import { minuteOf } from './words.js';

/** A share that is known no more closely than this, from end to end of its interval, says little. */
const WIDE_INTERVAL = 0.2;

const AGENT_ROWS: readonly [Exclude<keyof AgentFigures, 'sessions'>, string, Format, string][] = [
  ['taskCompletion', 'Tasks completed', percent, 'outcome'],
  ['satisfaction', 'Good ratings', percent, 'rating'],
  ['toolSuccess', 'Tool calls that worked', percent, 'call'],
  ['turns', 'Turns a session', decimal, 'session'],
  ['toolCalls', 'Tool calls a session', decimal, 'session'],
  ['recurringErrors', 'Recurring errors a session', decimal, 'session'],
  ['repeatedCorrections', 'Repeated corrections a session', decimal, 'session'],
  ['latencyMs', 'Time for a turn', duration, 'turn'],
  ['contextBytes', 'Context a session', size, 'session'],
  ['tokens', 'Tokens a session', whole, 'session'],
  ['costUsd', 'Cost a session', dollars, 'session'],
];

export function reportLines(report: MetricsReport, everyDay: boolean): Line[] {
  const { space, from, to, total, truncated } = report;
  const period = from === to ? from : `${from} to ${to}`;
  const title = styled('bold', `"${space}", ${period}: ${counted(total.agent.all.sessions, 'session')}`);
  return paragraphs([
    [title, ...(truncated ? ['A report holds no more days. For earlier ones, give --to.'] : []), ...verdict(total)],
    agentLines(total),
    memoryLines(report),
    weekLines(report.days),
    dayLines(report.days, everyDay),
  ]);
}

function verdict({ agent: { all, withMemory, withoutMemory } }: PeriodFigures): Line[] {
  if (all.sessions === 0) return [];
  if (withMemory.sessions === 0) {
    return [
      'No session is known to have had memory, so its effect cannot be told yet.',
      'A session counts as having it when its agent calls inject or check with the `session`.',
    ];
  }
  if (withoutMemory.sessions === 0) return ['No session went without memory, so there is nothing to compare it with.'];
  const [given, not] = [withMemory.taskCompletion, withoutMemory.taskCompletion];
  const rates = `${shown(given, percent)} of tasks were completed with memory, and ${shown(not, percent)} without.`;
  return [
    ...(given.n > 0 && not.n > 0 ? [rates + doubtAbout(given, not)] : []),
    'This is observed, not tested: the groups may differ in other ways. `somni effects` tests by holdout.',
  ];
}

/** Nothing if the two shares' intervals lie apart. */
export function doubtAbout(...shares: readonly [Figure, Figure]): string {
  const intervals = shares.map(({ value, n }) => shareInterval(value ?? 0, n));
  if (intervals.some(({ low }) => intervals.some(({ high }) => low > high))) return '';
  const isVague = intervals.some(({ low, high }) => high - low > WIDE_INTERVAL);
  return isVague ? ' The outcomes are too few to rely on.' : ' Any difference may be chance.';
}

function agentLines({ agent: { all, withMemory, withoutMemory } }: PeriodFigures): Line[] {
  if (all.sessions === 0) return [styled('bold', 'The agent'), 'Unknown. No session was measured in this period.'];
  const groups = withMemory.sessions > 0 ? [all, withMemory, withoutMemory] : [all];
  const rows = AGENT_ROWS.filter(([name]) => all[name].value !== null).map(([name, label, format, unit]) => [
    label,
    ...groups.map((group) => shown(group[name], format)),
    groups.length > 1
      ? `${whole(withMemory[name].n)} with, ${counted(withoutMemory[name].n, unit)} without`
      : counted(all[name].n, unit),
  ]);
  const header = ['', 'ALL', ...(groups.length > 1 ? ['WITH MEMORY', 'WITHOUT'] : []), 'BASED ON'];
  return [
    styled('bold', 'The agent'),
    ...table(header, rows),
    ...unknownLines(AGENT_ROWS.map(([name, label]) => [label, all[name]])),
  ];
}

function memoryLines({ total: { memory, spend }, notesAt }: MetricsReport): Line[] {
  const notes = (n: number): string => counted(n, 'note');
  const rows: [string, Figure, Format, (n: number) => string][] = [
    ['Notes in use', memory.liveNotes, whole, () => `counted ${minuteOf(notesAt ?? '')} UTC`],
    ['Growth', memory.growth, signed, () => 'notes in this period'],
    ['Quality', memory.quality, decimal, (n) => `out of 1: the mean score of ${notes(n)}`],
    ['Accuracy', memory.accuracy, percent, (n) => `of ${counted(n, 'later test')} bore a note out`],
    [
      'Completeness',
      memory.completeness,
      percent,
      (n) => `of ${counted(n, 'session')} that went wrong are cited by a note`,
    ],
    ['Consistency', memory.consistency, percent, (n) => `of ${notes(n)} stand uncontradicted`],
    ['Freshness', memory.freshness, percent, (n) => `of ${notes(n)} had support in the last ${FRESH_DAYS} days`],
    ['Traceability', memory.traceability, percent, (n) => `of ${notes(n)} lead to a quote or a reviewer`],
    ['Redundancy', memory.redundancy, percent, (n) => `of ${notes(n)} repeat another`],
    ['Hit rate', memory.injectionHitRate, percent, (n) => `of ${counted(n, 'request')} for memory got some`],
    ['Corrections', memory.correctionFrequency, decimal, (n) => `a session by users, in ${counted(n, 'session')}`],
    ['Model tokens', spend.tokens, whole, (n) => `for dreams, on ${counted(n, 'day')}`],
    ['Model cost', spend.costUsd, dollars, (n) => `for dreams, on ${counted(n, 'day')}`],
  ];
  const known = rows
    .filter(([, { value }]) => value !== null)
    .map(([label, figure, format, basis]) => [label, shown(figure, format), basis(figure.n)]);
  return [
    styled('bold', 'The memory'),
    ...table(['', '', ''], known).slice(1),
    ...unknownLines(rows.map(([label, figure]) => [label, figure])),
  ];
}

/** Figures that lack the same data share a line. */
function unknownLines(figures: readonly (readonly [string, Figure])[]): Line[] {
  const byReason = groupBy(
    figures.filter(([, { value }]) => value === null),
    ([, { unknown }]) => unknown,
  );
  return [...byReason].map(([reason, some]) =>
    styled('dim', `Unknown: ${some.map(([label]) => label.toLowerCase()).join(', ')}. ${reason}`),
  );
}

function shown({ value }: Figure, format: Format): string {
  return value === null ? 'unknown' : format(value);
}
