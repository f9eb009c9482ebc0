import {
  ComparisonOperator,
  type CreateAlarmOptions,
  type IMetric,
  TreatMissingData,
} from 'aws-cdk-lib/aws-cloudwatch';
import { DAY, dailyGrowth, emitted, firehoseFreshness, HOUR, type Watched } from './signals.js';

/** Unless it says otherwise, an alarm fires when one period is above the threshold, and silence is no fault. */
export interface AlarmSpec extends Partial<CreateAlarmOptions> {
  readonly metric: IMetric;
  readonly threshold: number;
  readonly alarmDescription: string;
}

const LASTING = { evaluationPeriods: 3 };

/** By name. Each has a line in docs/aws-operations.md. */
export function alarmsOf(watched: Watched): Record<string, AlarmSpec> {
  return {
    ...pathAlarms(watched),
    ...dreamAlarms(watched),
    ...modelAlarms(watched),
    ...injectAlarms(watched),
    ...domainAlarms(watched),
  };
}

function pathAlarms(watched: Watched): Record<string, AlarmSpec> {
  const { arrivals, deadLetters } = watched.data.queues;
  const deadLetterAlarms = Object.entries(deadLetters).map(([source, queue]): [string, AlarmSpec] => [
    `${source}DeadLetters`,
    {
      metric: queue.metricApproximateNumberOfMessagesVisible(),
      threshold: 0,
      alarmDescription: 'Work was given up. `somni aws dead-letters` shows it.',
    },
  ]);
  return {
    ...Object.fromEntries(deadLetterAlarms),
    FirehoseFreshness: {
      metric: firehoseFreshness(watched),
      threshold: 900,
      alarmDescription: 'Firehose has held a log for 15 minutes. It drops what it cannot deliver in 24 hours.',
    },
    LogsLost: {
      metric: emitted(watched, 'logsLost'),
      threshold: 0,
      alarmDescription: 'A log that was accepted never reached the sanitizer.',
    },
    ArrivalsAge: {
      metric: arrivals.metricApproximateAgeOfOldestMessage(),
      threshold: HOUR.toSeconds(),
      alarmDescription: 'A batch of logs has waited an hour for the sanitizer.',
    },
    IndexIncomplete: {
      metric: emitted(watched, 'indexIncomplete', 'Minimum', HOUR),
      threshold: 0,
      evaluationPeriods: 2,
      alarmDescription: 'For two hours the index has been filling anew, or documents have lacked their vectors.',
    },
    IndexLag: {
      ...LASTING,
      metric: emitted(watched, 'indexLagSeconds', 'Maximum'),
      threshold: 900,
      treatMissingData: TreatMissingData.BREACHING,
      alarmDescription: 'The index is 15 minutes behind the table, or its sweep does not run.',
    },
  };
}

function dreamAlarms(watched: Watched): Record<string, AlarmSpec> {
  return {
    MemoryGrowth: {
      metric: dailyGrowth(watched),
      threshold: watched.settings.maxNotesPerDay,
      alarmDescription: 'Memory grew by more notes in a day than `maxNotesPerDay` allows.',
    },
    DreamsAge: {
      metric: watched.data.queues.dreams.metricApproximateAgeOfOldestMessage(),
      threshold: 6 * HOUR.toSeconds(),
      alarmDescription: 'A dream has waited or run for 6 hours.',
    },
    DreamsFailed: { metric: emitted(watched, 'dreamsFailed'), threshold: 0, alarmDescription: 'A dream failed.' },
    DreamsMissing: {
      metric: emitted(watched, 'scheduleRuns', 'Sum', HOUR),
      threshold: 1,
      comparisonOperator: ComparisonOperator.LESS_THAN_THRESHOLD,
      // A day has 25 hours when the clocks go back.
      evaluationPeriods: 26,
      treatMissingData: TreatMissingData.BREACHING,
      alarmDescription: 'The schedule has not run for 26 hours. A new deployment is in alarm until its first night.',
    },
    SessionsWaiting: {
      metric: emitted(watched, 'oldestPendingSeconds', 'Maximum', DAY),
      threshold: 2 * DAY.toSeconds(),
      alarmDescription: 'A session has waited two days for a dream.',
    },
  };
}

function modelAlarms(watched: Watched): Record<string, AlarmSpec> {
  if (watched.settings.dreamModel === 'none') return {};
  return {
    ModelTokens: {
      metric: emitted(watched, 'modelTokens', 'Sum', DAY),
      threshold: watched.settings.maxModelTokensPerDay,
      alarmDescription: 'Dreams used more tokens in a day than `maxModelTokensPerDay`.',
    },
    ModelFailures: {
      metric: emitted(watched, 'modelFailures', 'Sum', HOUR),
      threshold: 4,
      alarmDescription: "Five calls to the dreams' model gave no usable answer in an hour.",
    },
  };
}

function injectAlarms(watched: Watched): Record<string, AlarmSpec> {
  return {
    InjectionErrors: {
      metric: emitted(watched, 'injectionErrors'),
      threshold: 4,
      alarmDescription: 'Five injections failed in five minutes.',
    },
    InjectionLatency: {
      ...LASTING,
      metric: emitted(watched, 'injectionLatency', 'p95'),
      threshold: 1500,
      alarmDescription: 'One injection in twenty has taken over 1.5 seconds, for 15 minutes.',
    },
    InjectionsDegraded: {
      ...LASTING,
      metric: emitted(watched, 'injectionsDegraded'),
      threshold: 0,
      alarmDescription: 'For 15 minutes, some injections were answered without the index or the model.',
    },
    ApiErrors: {
      metric: watched.api.metricServerError(),
      threshold: 4,
      alarmDescription: 'Five requests got a 5xx answer in five minutes.',
    },
  };
}

/** A domain that the team brought is theirs to watch. */
function domainAlarms({ settings, data }: Watched): Record<string, AlarmSpec> {
  if (settings.searchDomain) return {};
  return {
    IndexRed: {
      metric: data.searchDomain.metricClusterStatusRed(),
      threshold: 0,
      alarmDescription: 'The domain has lost a shard.',
    },
    IndexDisk: {
      metric: data.searchDomain.metricFreeStorageSpace(),
      threshold: (settings.indexVolumeGiB * 1024) / 4,
      comparisonOperator: ComparisonOperator.LESS_THAN_THRESHOLD,
      alarmDescription: "Less than a quarter of a search node's disk is free.",
    },
  };
}
