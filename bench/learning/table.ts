import { markdownTable } from '../markdown.js';
import type { ArmFigures, Score } from './figures.js';
import { QUARTERS } from './questions.js';
import type { Setup } from './results.js';

type Row = readonly [label: string, cell: (arm: ArmFigures) => string | number | null | undefined];

const ROWS: readonly Row[] = [
  ...Array.from(
    { length: QUARTERS },
    (_, index): Row => [`Right in quarter ${index + 1}`, ({ quarters }) => fraction(quarters[index]?.all)],
  ),
  ['Right in all', ({ total }) => fraction(total.all)],
  ['Right on definitions', ({ total }) => fraction(total.definitions)],
  ['Right on plain questions', ({ total }) => fraction(total.plain)],
  ['Tool calls', ({ total }) => total.toolCalls],
  ['Errors', ({ total }) => total.errors],
  ['Repeated errors', ({ total }) => total.repeatedErrors],
  ['Queries held back', ({ total }) => total.heldBack],
  ['Prompt tokens', ({ total }) => total.promptTokens],
  ['Output tokens', ({ total }) => total.outputTokens],
  ['Dream tokens', ({ dreams }) => dreams?.tokens],
  ['Claims proposed', ({ dreams }) => dreams?.proposed],
  ['Claims refused', ({ dreams }) => dreams?.refused],
];

/** A Markdown table with one column an arm, and what a reader must know to compare them. */
export function tableOf(setup: Setup, arms: readonly ArmFigures[]): string {
  const header = ['', ...arms.map(({ arm }) => arm)];
  const body = ROWS.map(([label, cell]) => [label, ...arms.map((arm) => cell(arm)?.toLocaleString('en') ?? '-')]);
  return [
    `Agent: ${setup.model}, with a window of ${setup.windowTokens} tokens. ${setup.questions} questions.`,
    '',
    markdownTable(header, body),
    '',
    ...arms.flatMap((arm) => remarksOn(arm, setup).map((remark) => `${arm.arm}: ${remark}`)),
  ].join('\n');
}

function fraction(score: Score | undefined): string | undefined {
  return score?.asked ? `${score.right}/${score.asked}` : undefined;
}

function remarksOn(figures: ArmFigures, setup: Setup): string[] {
  const { arm, settings, total, droppedSessions, degradedInjections, dreams } = figures;
  return [
    total.all.asked < setup.questions && `unfinished, after ${total.all.asked} of ${setup.questions} questions.`,
    droppedSessions > 0 && `the window filled, and up to ${droppedSessions} of the oldest sessions were dropped.`,
    arm === 'history' && droppedSessions === 0 && 'every earlier session fitted the window.',
    degradedInjections > 0 && `${degradedInjections} of the injections were degraded.`,
    dreams?.failedSessions && `dreams failed on ${dreams.failedSessions} of the sessions.`,
    Object.entries(settings)
      .map(([name, value]) => `${name}=${value}`)
      .join(' '),
  ].filter((remark): remark is string => Boolean(remark));
}
