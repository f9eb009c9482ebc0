import { markdownTable } from '../markdown.js';
import { type Run, runOf } from './results.js';
import type { Suite, System } from './system.js';

/** Timings count only while this many of 100 notes are found by their own text. */
const LEAST_SELF_RECALL = 95;

interface Column {
  readonly title: string;
  readonly suite: Suite;
  readonly figures: readonly string[];
  readonly unit: string;
}

const column = (title: string, suite: Suite, unit: string, ...figures: string[]): Column => ({
  title,
  suite,
  unit,
  figures,
});

const TABLES: Readonly<Record<string, readonly Column[]>> = {
  Recall: [
    column('LoCoMo, 2 KB', 'locomo', '%', 'recallAt2048'),
    column('4 KB', 'locomo', '%', 'recallAt4096'),
    column('8 KB', 'locomo', '%', 'recallAt8192'),
    column('Memora, current found', 'memora', '%', 'found'),
    column('Stale leaked', 'memora', '%', 'leaked'),
  ],
  Speed: [
    column('p50, p95 at 1,000 notes', 'latency', ' ms', 'p50At1000', 'p95At1000'),
    column('At 10,000', 'latency', ' ms', 'p50At10000', 'p95At10000'),
    column('Growth of p50', 'latency', '×', 'growth'),
    column('Self-recall', 'latency', '%', 'selfRecallAt1000', 'selfRecallAt10000'),
  ],
  'Warnings and masking': [
    column('InterCode: caught, false alarms', 'intercode', '%', 'caught', 'falseAlarms'),
    column('CL-Bench', 'clbench', '%', 'caught', 'falseAlarms'),
    column('τ-bench', 'tau', '%', 'caught', 'falseAlarms'),
    column('Identifiers, phones, addresses masked', 'pii', '%', 'identifiersMasked', 'phonesMasked', 'addressesMasked'),
  ],
};

const METHOD =
  'The peers ran without their model extraction, as Somni did. No model judged anything, so these figures cannot be ' +
  'compared with published scores that one did. "n/a": the system has no such feature.';

/** The runs as Markdown: the tables, then what stopped a run or voids it, then what ran where. */
export function tablesOf(systems: readonly System[], runs: readonly Run[]): string {
  const shown = systems.filter(({ name }) => runs.some((run) => run.system === name));
  const tables = Object.entries(TABLES)
    .filter(([, columns]) => columns.some(({ suite }) => runs.some((run) => run.suite === suite)))
    .flatMap(([title, columns]) => [
      `### ${title}`,
      markdownTable(
        ['System', ...columns.map((each) => each.title)],
        shown.map((system) => [system.title, ...columns.map((each) => cell(system, each, runs))]),
      ),
    ]);
  const runsOf = ({ name }: System): Run[] => runs.filter((run) => run.system === name);
  const faults = shown.flatMap((system) =>
    runsOf(system).flatMap((run) => faultsOf(run).map((fault) => `- ${system.title}, \`${run.suite}\`: ${fault}`)),
  );
  const setUps = markdownTable(
    ['System', 'Versions', 'Hardware', 'Date'],
    shown.map((system) => [system.title, ...setUpOf(runsOf(system))]),
  );
  return `${[...tables, METHOD, faults.join('\n'), '### Versions and hardware', setUps].filter(Boolean).join('\n\n')}\n`;
}

/** Why a run has no figures, or why they do not count. */
export function faultsOf({ stopped, figures = {} }: Run): string[] {
  const { degradedAnswers, caughtCold, selfRecallAt1000 = 100, selfRecallAt10000 = 100 } = figures;
  return [
    stopped && `stopped, because ${stopped}`,
    degradedAnswers && `void, because ${degradedAnswers} of the answers were degraded`,
    caughtCold && 'void, because it warned before it had learned anything',
    Math.min(selfRecallAt1000, selfRecallAt10000) < LEAST_SELF_RECALL &&
      `void, because self-recall is under ${LEAST_SELF_RECALL}%`,
  ].filter((fault) => typeof fault === 'string');
}

function cell(system: System, { suite, figures, unit }: Column, runs: readonly Run[]): string {
  if (!system.suites.includes(suite)) return 'n/a';
  const run = runOf(runs, system.name, suite);
  if (!run) return 'not run';
  if (!run.figures) return 'stopped';
  const text = figures.map((name) => run.figures?.[name]?.toFixed(1)).join(', ') + unit;
  return faultsOf(run).length > 0 ? `${text} (void)` : text;
}

function setUpOf(runs: readonly Run[]): string[] {
  return [
    runs.flatMap(({ versions }) => Object.entries(versions).map((entry) => entry.join(' '))),
    runs.map(({ hardware }) => hardware),
    runs.map(({ date }) => date.slice(0, 10)).sort(),
  ].map((values) => [...new Set(values)].join('; '));
}
