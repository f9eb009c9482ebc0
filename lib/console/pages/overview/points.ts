import type { Figure, MetricsReport } from '../../api/types.js';
import type { Measure } from './measures.js';

/** A chart is small, and a rate over one day's few sessions is mostly noise. */
const MOST_POINTS = 16;

export interface Point {
  readonly from: string;
  readonly to: string;
  /** One for each series. */
  readonly values: readonly (number | null)[];
}

type Known = Figure & { readonly value: number };

const POOLS: Record<Measure['pooled'], (figures: readonly Known[]) => number | undefined> = {
  last: (figures) => figures.at(-1)?.value,
  sum: (figures) => figures.reduce((sum, { value }) => sum + value, 0),
  mean: (figures) =>
    figures.reduce((sum, { value, n }) => sum + value * n, 0) / figures.reduce((sum, { n }) => sum + n, 0),
};

/** The days that have the figure, pooled into runs of equal length where they are many. The oldest run may be shorter. */
export function pointsOf({ series, pooled }: Measure, days: MetricsReport['days']): Point[] {
  const known = days.filter((day) => series.some(({ of }) => of(day).value !== null));
  const length = Math.ceil(known.length / MOST_POINTS);
  const points: Point[] = [];
  for (let end = known.length; end > 0; end -= length) {
    const run = known.slice(Math.max(0, end - length), end);
    const values = series.map(({ of }) => {
      const figures = run.map(of).filter((figure): figure is Known => figure.value !== null);
      return figures.length > 0 ? (POOLS[pooled](figures) ?? null) : null;
    });
    points.unshift({ from: run[0]?.day ?? '', to: run.at(-1)?.day ?? '', values });
  }
  return points;
}
