import type { ReactNode } from 'react';
import { CartesianGrid, Line, LineChart, Tooltip, XAxis, YAxis } from 'recharts';
import type { MetricsReport } from '../../api/types.js';
import type { Measure } from './measures.js';
import { type Point, pointsOf } from './points.js';

const DAY = new Intl.DateTimeFormat(undefined, { day: 'numeric', month: 'short', timeZone: 'UTC' });
const DATE = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeZone: 'UTC' });
const COMPACT = new Intl.NumberFormat('en-US', { notation: 'compact' });
const AXIS = { axisLine: false, tickLine: false, tick: { fill: 'var(--muted)', fontSize: 11 } };

/** Days with no data take no room, as imported logs can be years older than the rest. */
export function TrendChart({
  measure,
  days,
}: {
  readonly measure: Measure;
  readonly days: MetricsReport['days'];
}): ReactNode {
  const { title, series, format, most } = measure;
  const points = pointsOf(measure, days);
  const isThisYear = points[0]?.to.startsWith(String(new Date().getUTCFullYear()));
  const isFlat = points.every(({ values }) => values.every((value) => !value));
  const daysOf = (to: string): string =>
    DATE.formatRange(Date.parse(points.find((point) => point.to === to)?.from ?? to), Date.parse(to));
  return (
    <LineChart
      responsive
      className="chart"
      title={`${title} over time`}
      data={points}
      margin={{ top: 14, right: 4, bottom: 0, left: 0 }}
    >
      <CartesianGrid vertical={false} stroke="var(--line)" />
      <XAxis
        {...AXIS}
        dataKey="to"
        interval="preserveStartEnd"
        minTickGap={48}
        padding={{ left: 8, right: 8 }}
        height={22}
        tickFormatter={(day: string) => (isThisYear ? DAY : DATE).format(Date.parse(day))}
      />
      <YAxis
        {...AXIS}
        width="auto"
        tickCount={isFlat && !most ? 2 : 3}
        allowDecimals={format(0.5) !== format(1)}
        domain={[0, most ?? (isFlat ? 1 : 'auto')]}
        tickFormatter={(value: number) => (value >= 1000 ? COMPACT.format(value) : format(value))}
      />
      <Tooltip
        isAnimationActive={false}
        cursor={{ stroke: 'var(--edge)' }}
        content={({ label, payload }) =>
          label && (
            <div className="chart-tip" role="status">
              <p className="muted">{daysOf(String(label))}</p>
              {payload.map(({ name, value }) => (
                <p key={name}>
                  <span className="strong">{format(Number(value))}</span> {name}
                </p>
              ))}
            </div>
          )
        }
      />
      {series.map(({ name }, n) => (
        <Line
          key={name}
          name={name}
          dataKey={({ values }: Point) => values[n]}
          stroke={`var(--series-${n})`}
          strokeWidth={n > 0 ? 1.25 : 2}
          strokeDasharray={n > 0 ? '4 3' : undefined}
          dot={{ r: n > 0 ? 1.75 : 3, fill: `var(--series-${n})`, strokeWidth: 0 }}
          connectNulls
          isAnimationActive={false}
        />
      ))}
    </LineChart>
  );
}
