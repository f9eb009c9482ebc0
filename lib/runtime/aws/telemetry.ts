import { Logger as PowertoolsLogger } from '@aws-lambda-powertools/logger';
import { MetricUnit, Metrics as PowertoolsMetrics } from '@aws-lambda-powertools/metrics';
import type { Context } from 'aws-lambda';
import { once } from '../../memory/once.js';
import type { LogFields, Logger } from '../../memory/ports/logger.js';
import type { Metric, Metrics } from '../../memory/ports/metrics.js';
import { METRIC_DIMENSION, METRIC_NAMESPACE, METRICS } from './contract.js';
import { setting } from './environment.js';

const UNITS: Partial<Record<Metric, (typeof MetricUnit)[keyof typeof MetricUnit]>> = {
  injectionLatency: MetricUnit.Milliseconds,
  modelCostUsd: MetricUnit.NoUnit,
  oldestPendingSeconds: MetricUnit.Seconds,
  indexLagSeconds: MetricUnit.Seconds,
};

const log = new PowertoolsLogger({ serviceName: 'somni' });

export const logger: Logger = {
  info: (message, fields = {}) => log.info(message, fields),
  warn: (message, fields = {}) => log.warn(message, fields),
  error: (message, fields = {}) => log.error(message, fields),
};

/** Adds ids to every later line of this invocation. */
export function annotate(fields: LogFields): void {
  log.appendKeys(fields);
}

let buffer: PowertoolsMetrics | undefined;

/** Writes to the log in the embedded metric format, so it needs no call and no right. */
export const openMetrics = once((): Metrics => {
  const dimensions = { [METRIC_DIMENSION]: setting('deployment') };
  const metrics = new PowertoolsMetrics({ namespace: METRIC_NAMESPACE });
  // Powertools adds a `service` dimension, which the alarms would then have to name.
  metrics.clearDefaultDimensions();
  metrics.setDefaultDimensions(dimensions);
  buffer = metrics;
  return { record: (metric, value) => metrics.addMetric(METRICS[metric], UNITS[metric] ?? MetricUnit.Count, value) };
});

/** Powertools' own middleware is not used: a variable would make it log each event, bodies and keys included. */
export function beginInvocation(context: Context): void {
  log.resetKeys();
  log.addContext(context);
}

export function endInvocation(): void {
  if (buffer?.hasStoredMetrics()) buffer.publishStoredMetrics();
}
