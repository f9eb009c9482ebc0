import type { ReactNode } from 'react';
import { CartesianGrid, Line, LineChart, Tooltip, XAxis, YAxis } from 'recharts';
import type { MetricsReport } from '../../api/types.js';
import type { Measure } from './measures.js';

export const DAY_MS = 86_400_000;

const MOST_DOTS = 31;
const DAY = new Intl.DateTimeFormat(undefined, { day: 'numeric', month: 'short', timeZone: 'UTC' });
const DATE = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeZone: 'UTC' });
const COMPACT = new Intl.NumberFormat('en-US', { notation: 'compact' });
const AXIS = { axisLine: false, tickLine: false, tick: { fill: 'var(--muted)', fontSize: 11 } };

interface Point {
  readonly time: number;
  /** One for each series. */
  readonly values: readonly (number | null)[];
}

/** Each chart spans its own days, as imported logs can be years older than the notes that came of them. */
export function TrendChart({
  measure,
  days,
}: {
  readonly measure: Measure;
  readonly days: MetricsReport['days'];
}): ReactNode {
  const { title, series, format, most } = measure;
  const points: Point[] = days
    .map((figures) => ({ time: Date.parse(figures.day), values: series.map(({ of }) => of(figures).value) }))
    .filter(({ values }) => values.some((value) => value !== null));
  const [first, last] = [points[0]?.time, points.at(-1)?.time];
  if (first === undefined || last === undefined) return null;
  const isThisYear = new Date(first).getUTCFullYear() === new Date().getUTCFullYear();
  const isFlat = points.every(({ values }) => values.every((value) => !value));
  return (
    <LineChart
      responsive
      className="chart"
      title={`${title}, by day`}
      data={points}
      margin={{ top: 8, right: 6, bottom: 0, left: 0 }}
    >
      <CartesianGrid vertical={false} stroke="var(--line)" />
      <XAxis
        {...AXIS}
        dataKey="time"
        type="number"
        domain={first === last ? [first - DAY_MS, last + DAY_MS] : [first, last]}
        ticks={[...new Set([first, last])]}
        interval="preserveStartEnd"
        padding={{ left: 6, right: 6 }}
        height={22}
        tickFormatter={(time: number) => (isThisYear ? DAY : DATE).format(time)}
      />
      <YAxis
        {...AXIS}
        width={42}
        tickCount={isFlat && !most ? 2 : 3}
        allowDecimals={format(0.5) !== format(1)}
        domain={[0, most ?? (isFlat ? 1 : 'auto')]}
        tickFormatter={(value: number) => (value >= 1000 ? COMPACT.format(value) : format(value))}
      />
      <Tooltip
        isAnimationActive={false}
        cursor={{ stroke: 'var(--edge)' }}
        wrapperClassName="chart-tip"
        labelFormatter={(time) => DATE.format(Number(time))}
        formatter={(value) => format(Number(value))}
      />
      {series.map(({ name }, n) => (
        <Line
          key={name}
          name={name}
          dataKey={({ values }: Point) => values[n]}
          stroke={`var(--series-${n})`}
          strokeWidth={1.75}
          strokeDasharray={n > 0 ? '4 3' : undefined}
          dot={
            points.filter(({ values }) => values[n] !== null).length <= MOST_DOTS && {
              r: 3,
              fill: `var(--series-${n})`,
              strokeWidth: 0,
            }
          }
          connectNulls
          isAnimationActive={false}
        />
      ))}
    </LineChart>
  );
}
