import { gridLine, label, picture } from '../svg.js';
import { type Run, runOf } from './results.js';
import type { System } from './system.js';
import { faultsOf } from './table.js';

const BUDGETS = [2048, 4096, 8192];
const PANEL = { left: 56, top: 56, width: 440, height: 340, inset: 24 };
const LEGEND = { width: 250, gap: 28, lineHeight: 17 };
/** Okabe and Ito's colours, which colour-blind readers can tell apart. Two of them darkened, to be read as text. */
const COLOURS = ['#0072b2', '#d55e00', '#b87f00', '#009e73', '#cc79a7', '#3a9ad1', '#666666', '#000000'];

interface Line {
  readonly title: string;
  readonly colour: string;
  readonly recalls: readonly number[];
}

/** An SVG of LoCoMo's recall against the budget, a line a system. Undefined when no system has those figures. */
export function plotOf(systems: readonly System[], runs: readonly Run[]): string | undefined {
  const lines = systems.flatMap(({ name, title }, place): Line[] => {
    const run = runOf(runs, name, 'locomo');
    if (!run || faultsOf(run).length > 0) return [];
    const recalls = BUDGETS.map((budget) => run.figures?.[`recallAt${budget}`] ?? 0);
    return [{ title, colour: COLOURS[place % COLOURS.length] as string, recalls }];
  });
  if (lines.length === 0) return undefined;

  const floor = Math.min(90, 10 * Math.floor(Math.min(...lines.flatMap(({ recalls }) => recalls)) / 10));
  const yOf = (recall: number): number => Math.round((10 * PANEL.height * (100 - recall)) / (100 - floor)) / 10;
  const grid = Array.from({ length: (100 - floor) / 10 + 1 }, (_, step) => floor + 10 * step);
  const title = "LoCoMo: share of a question's evidence that stands in the context";
  return picture(PANEL.left + PANEL.width + LEGEND.width, PANEL.top + PANEL.height + 56, title, [
    label(PANEL.left, 30, title, 'font-size="17"'),
    `<g transform="translate(${PANEL.left} ${PANEL.top})">`,
    ...grid.map((recall) => gridLine(yOf(recall), PANEL.width, `${recall}%`)),
    ...BUDGETS.map((budget, place) =>
      label(xOf(place), PANEL.height + 20, `${budget / 1024} KB`, 'text-anchor="middle"'),
    ),
    label(PANEL.width / 2, PANEL.height + 42, 'Budget for the context (log scale)', 'text-anchor="middle"'),
    ...lines.toReversed().flatMap((line) => drawn(line, yOf)),
    ...legend(lines, yOf),
    '</g>',
  ]);
}

function xOf(place: number): number {
  return PANEL.inset + (place * (PANEL.width - 2 * PANEL.inset)) / (BUDGETS.length - 1);
}

function drawn({ colour, recalls }: Line, yOf: (recall: number) => number): string[] {
  const points = recalls.map((recall, place) => `${xOf(place)},${yOf(recall)}`).join(' ');
  return [
    `<polyline points="${points}" fill="none" stroke="${colour}" stroke-width="2"/>`,
    ...recalls.map((recall, place) => `<circle cx="${xOf(place)}" cy="${yOf(recall)}" r="3.5" fill="${colour}"/>`),
  ];
}

/** Each name beside the end of its line, pushed down where two would overlap. */
function legend(lines: readonly Line[], yOf: (recall: number) => number): string[] {
  const last = ({ recalls }: Line): number => recalls.at(-1) ?? 0;
  const x = PANEL.width + LEGEND.gap;
  let y = Number.NEGATIVE_INFINITY;
  return lines
    .toSorted((a, b) => last(b) - last(a))
    .flatMap((line) => {
      y = Math.max(Math.round(yOf(last(line))), y + LEGEND.lineHeight);
      return [
        `<path d="M${xOf(BUDGETS.length - 1)} ${yOf(last(line))}L${x - 4} ${y}" stroke="${line.colour}" stroke-dasharray="2"/>`,
        label(x, y + 4, `${last(line).toFixed(1)}%  ${line.title}`, `fill="${line.colour}"`),
      ];
    });
}
