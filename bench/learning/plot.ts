import { gridLine, label, picture, rectangle } from '../svg.js';
import type { ArmName } from './arms/arm.js';
import type { ArmFigures, Figures, Score } from './figures.js';
import { QUARTERS } from './questions.js';
import type { Setup } from './results.js';

const PANEL = { width: 300, height: 190, left: 64, top: 110, across: 380, down: 270, columns: 3 };
const GRID_STEPS = 4;
/** Okabe and Ito's colours, which colour-blind readers can tell apart. */
const COLOURS: Record<ArmName, string> = {
  none: '#999999',
  history: '#e69f00',
  'somni-miners': '#56b4e9',
  somni: '#0072b2',
};

interface Measure {
  readonly title: string;
  readonly top?: number;
  readonly of: (quarter: Figures) => number | null;
}

const MEASURES: readonly Measure[] = [
  { title: 'Right, of all questions (%)', top: 100, of: ({ all }) => percent(all) },
  { title: 'Right, of those on definitions (%)', top: 100, of: ({ definitions }) => percent(definitions) },
  { title: 'Right, of the plain ones (%)', top: 100, of: ({ plain }) => percent(plain) },
  { title: 'Tool calls', of: ({ toolCalls }) => toolCalls },
  { title: 'Repeated errors', of: ({ repeatedErrors }) => repeatedErrors },
  { title: "The agent's prompt tokens", of: ({ promptTokens }) => promptTokens },
];

/** An SVG with one panel a measure, and in it a bar for each arm in each quarter. */
export function plotOf(setup: Setup, arms: readonly ArmFigures[]): string {
  const width = PANEL.columns * PANEL.across;
  const height = PANEL.top + Math.ceil(MEASURES.length / PANEL.columns) * PANEL.down - 30;
  return picture(width, height, 'Accuracy and costs of each arm, by quarter', [
    label(PANEL.left, 28, `${setup.questions} questions, answered by ${setup.model}`, 'font-size="17"'),
    ...arms.flatMap(({ arm, total }, index) => [
      rectangle(PANEL.left + index * 220, 44, 14, 14, COLOURS[arm]),
      label(PANEL.left + index * 220 + 20, 56, total.all.asked < setup.questions ? `${arm} (unfinished)` : arm),
    ]),
    ...MEASURES.flatMap((measure, index) => {
      const x = PANEL.left + (index % PANEL.columns) * PANEL.across;
      const y = PANEL.top + Math.floor(index / PANEL.columns) * PANEL.down;
      return [`<g transform="translate(${x} ${y})">`, ...panel(measure, arms), '</g>'];
    }),
  ]);
}

function panel(measure: Measure, arms: readonly ArmFigures[]): string[] {
  const top = measure.top ?? roundTop(arms.flatMap(({ quarters }) => quarters.map((each) => measure.of(each) ?? 0)));
  const quarterWidth = PANEL.width / QUARTERS;
  const barWidth = quarterWidth / (arms.length + 1);
  const grid = Array.from({ length: GRID_STEPS + 1 }, (_, step) => {
    const y = PANEL.height * (1 - step / GRID_STEPS);
    const value = ((top * step) / GRID_STEPS).toLocaleString('en');
    return gridLine(y, PANEL.width, value);
  });
  const quarterNames = Array.from({ length: QUARTERS }, (_, index) =>
    label((index + 0.5) * quarterWidth, PANEL.height + 20, `quarter ${index + 1}`, 'text-anchor="middle"'),
  );
  const bars = arms.flatMap(({ arm, quarters }, place) =>
    quarters.flatMap((quarter, index) => {
      const value = measure.of(quarter);
      if (value === null || quarter.all.asked === 0) return [];
      // A sliver tells a zero from a quarter that was not run.
      const height = Math.max(1, (PANEL.height * value) / top);
      const x = index * quarterWidth + (place + 0.5) * barWidth;
      return rectangle(x, PANEL.height - height, barWidth - 1, height, COLOURS[arm]);
    }),
  );
  return [label(0, -14, measure.title, 'font-weight="bold"'), ...grid, ...quarterNames, ...bars];
}

function percent({ right, asked }: Score): number | null {
  return asked > 0 ? (100 * right) / asked : null;
}

/** A top for the axis that puts every grid line on a round number. */
function roundTop(values: readonly number[]): number {
  const step = Math.max(1, Math.max(...values) / GRID_STEPS);
  const magnitude = 10 ** Math.floor(Math.log10(step));
  return GRID_STEPS * Math.ceil(step / magnitude) * magnitude;
}
