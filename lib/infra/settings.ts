import { RemovalPolicy } from 'aws-cdk-lib';
import type { SomniMemoryProps } from './props.js';

export const TITAN_MODEL = 'amazon.titan-embed-text-v2:0';

const DEFAULTS = {
  embeddingModel: TITAN_MODEL,
  embeddingDimensions: 512,
  dreamModel: 'none',
  maxModelTokensPerDay: 10_000_000,
  timeZone: 'UTC',
  dreamHour: 3,
  rawLogRetentionDays: 30,
  archiveRetentionDays: 365,
  maxNotesPerDay: 10_000,
  setGatewayLoggingRole: true,
} as const;

export const PRESETS = {
  dev: {
    indexInstanceType: 't3.small.search',
    indexVolumeGiB: 10,
    dreamConcurrency: 2,
    requestsPerSecond: 50,
    logRetentionDays: 30,
  },
  prod: {
    indexInstanceType: 'r6g.large.search',
    indexVolumeGiB: 100,
    dreamConcurrency: 10,
    requestsPerSecond: 1000,
    logRetentionDays: 365,
  },
} as const;

type Defaulted = keyof typeof DEFAULTS | keyof typeof PRESETS.dev | 'indexName' | 'retainData';

/** The props with their defaults filled in. */
export type Settings = SomniMemoryProps &
  Required<Pick<SomniMemoryProps, Defaulted>> & { readonly removalPolicy: RemovalPolicy };

export function settingsOf(props: SomniMemoryProps): Settings {
  // Only naming `dev` gives up the data: a forgotten preset must never cost anyone their memory.
  const retainData = props.retainData ?? props.preset !== 'dev';
  return {
    ...DEFAULTS,
    ...PRESETS[props.preset ?? 'dev'],
    indexName: `somni-${props.stage.toLowerCase()}`,
    ...Object.fromEntries(Object.entries(props).filter(([, value]) => value !== undefined)),
    stage: props.stage,
    retainData,
    removalPolicy: retainData ? RemovalPolicy.RETAIN : RemovalPolicy.DESTROY,
  };
}
