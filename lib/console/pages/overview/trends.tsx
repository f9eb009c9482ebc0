import { keepPreviousData } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { DAY } from '../../../memory/ports/clock.js';
import { counted } from '../../../wording/phrases.js';
import { useRead } from '../../api/queries.js';
import type { MetricsReport } from '../../api/types.js';
import { useSpace } from '../../shell/space.js';
import { useUrlState } from '../../shell/url-state.js';
import { ChoiceFilter } from '../../ui/filters.js';
import { Loaded } from '../../ui/states.js';
import { type Measure, measuresOf } from './measures.js';
import { TrendChart } from './trend-chart.js';

const PERIODS = { '': 'All days', 7: 'Last 7 days', 30: 'Last 30 days', 90: 'Last 90 days' };

export function Trends(): ReactNode {
  const { space } = useSpace();
  const [{ days }] = useUrlState();
  const from =
    days && Object.hasOwn(PERIODS, days)
      ? new Date(Date.now() - (Number(days) - 1) * DAY).toISOString().slice(0, 10)
      : undefined;
  const metrics = useRead<MetricsReport>('/v1/metrics', { space, from }, { placeholderData: keepPreviousData });
  const { unmeasured, truncated } = metrics.data ?? {};
  const remarks = [
    'The days that have data, in UTC.',
    truncated && 'Only the latest 400 days with data.',
    unmeasured?.sessions &&
      `${counted(unmeasured.sessions, 'session')}${unmeasured.atLeast ? ' or more' : ''} will count after a dream.`,
  ];
  return (
    <>
      <div className="section-head">
        <h2>Is it helping?</h2>
        <span className="muted small">{remarks.filter(Boolean).join(' ')}</span>
        <ChoiceFilter name="days" label="Period" names={PERIODS} />
      </div>
      <Loaded query={metrics}>
        {(report) => (
          <div className="trends" aria-busy={metrics.isPlaceholderData}>
            {measuresOf(report.total).map((measure) => (
              <Trend key={measure.title} measure={measure} report={report} />
            ))}
          </div>
        )}
      </Loaded>
    </>
  );
}

function Trend({ measure, report }: { readonly measure: Measure; readonly report: MetricsReport }): ReactNode {
  const { title, series, format, basis, advice } = measure;
  const totals = series.map(({ name, of }) => ({ name, ...of(report.total) }));
  if (totals.every(({ value }) => value === null)) {
    return (
      <section className="card trend unknown" aria-label={title}>
        <h3>{title}</h3>
        <p className="muted small">
          {totals[0]?.unknown} {advice}
        </p>
      </section>
    );
  }
  return (
    <section className="card trend" aria-label={title}>
      <h3>{title}</h3>
      <p className="headline">
        {totals.map(
          ({ name, value }, n) =>
            value !== null && (
              <span key={name} className={series.length > 1 ? `key series-${n}` : undefined}>
                <b>{format(value)}</b> {name}
              </span>
            ),
        )}
      </p>
      <p className="muted small">{basis(report.total)}</p>
      <TrendChart measure={measure} days={report.days} />
    </section>
  );
}
