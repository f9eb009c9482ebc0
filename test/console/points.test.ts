import { describe, expect, it } from 'vitest';
import { pointsOf } from '../../lib/console/pages/overview/points.js';

const measure = (pooled) => ({ pooled, series: [{ name: 'it', of: (day) => day.figure }] });
const days = (figures) => figures.map(([value, n], at) => ({ day: `day ${at}`, figure: { value, n } }));

describe("a chart's points", () => {
  it('are the days that have the figure, where a measured 0 is one', () => {
    expect(
      pointsOf(
        measure('mean'),
        days([
          [0, 3],
          [null, 0],
          [0.5, 2],
        ]),
      ),
    ).toEqual([
      { from: 'day 0', to: 'day 0', values: [0] },
      { from: 'day 2', to: 'day 2', values: [0.5] },
    ]);
    expect(pointsOf(measure('mean'), days([[null, 0]]))).toEqual([]);
  });

  it.each([
    ['mean', 0.75],
    ['sum', 1],
    ['last', 0],
  ])('pool many days by their %s', (pooled, latest) => {
    const points = pointsOf(measure(pooled), days([...Array(15).fill([0.5, 1]), [1, 3], [0, 1]]));
    expect(points).toHaveLength(9);
    expect(points[0]).toEqual({ from: 'day 0', to: 'day 0', values: [0.5] });
    expect(points.at(-1)).toEqual({ from: 'day 15', to: 'day 16', values: [latest] });
  });
});
