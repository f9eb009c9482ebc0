import { Duration } from 'aws-cdk-lib';
import type { RestApi } from 'aws-cdk-lib/aws-apigateway';
import { type IMetric, MathExpression, Metric } from 'aws-cdk-lib/aws-cloudwatch';
import type { IFunction } from 'aws-cdk-lib/aws-lambda';
import { type FunctionName, METRIC_DIMENSION, METRIC_NAMESPACE, METRICS } from '../../runtime/aws/contract.js';
import type { SomniData } from '../data/somni-data.js';
import type { Settings } from '../settings.js';

const FIVE_MINUTES = Duration.minutes(5);
export const HOUR = Duration.hours(1);
export const DAY = Duration.days(1);

/** What there is to watch. */
export interface Watched {
  readonly settings: Settings;
  readonly data: SomniData;
  readonly api: RestApi;
  readonly functions: Readonly<Record<FunctionName, IFunction>>;
}

/** One of the metrics that the functions write into their logs. */
export function emitted(
  { settings }: Watched,
  name: keyof typeof METRICS,
  statistic = 'Sum',
  period = FIVE_MINUTES,
): Metric {
  const dimensionsMap = { [METRIC_DIMENSION]: settings.stage };
  return new Metric({ namespace: METRIC_NAMESPACE, metricName: METRICS[name], dimensionsMap, statistic, period });
}

export function dailyGrowth(watched: Watched): IMetric {
  return new MathExpression({
    label: 'Notes added less removed',
    expression: 'FILL(added, 0) - FILL(removed, 0)',
    usingMetrics: {
      added: emitted(watched, 'notesAdded', 'Sum', DAY),
      removed: emitted(watched, 'notesRemoved', 'Sum', DAY),
    },
    period: DAY,
  });
}

export function firehoseFreshness({ data }: Watched): IMetric {
  return new Metric({
    namespace: 'AWS/Firehose',
    metricName: 'DeliveryToS3.DataFreshness',
    dimensionsMap: { DeliveryStreamName: data.rawStream.ref },
    statistic: 'Maximum',
    period: FIVE_MINUTES,
  });
}
