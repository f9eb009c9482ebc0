import { Stack, Validations } from 'aws-cdk-lib';
import { Vpc } from 'aws-cdk-lib/aws-ec2';
import { Key } from 'aws-cdk-lib/aws-kms';
import { SomniMemory } from '../../lib/infra/index.js';
import { checkedApp, type Deployment, type Template, templateAt } from './synth.js';

const ACCOUNT = '111122223333';

export const REGULATED = {
  vpc: {
    id: 'vpc-0123456789abcdef0',
    subnets: ['a', 'b', 'c'].map((zone) => ({ id: `subnet-0123456789abcdef${zone}`, zone: `us-east-1${zone}` })),
  },
  encryptionKeyArn: `arn:aws:kms:us-east-1:${ACCOUNT}:key/1234abcd-12ab-34cd-56ef-1234567890ab`,
  privateApiEndpointId: 'vpce-0123456789abcdef0',
  webAclArn: `arn:aws:wafv2:us-east-1:${ACCOUNT}:regional/webacl/somni/1234abcd-12ab-34cd-56ef-1234567890ab`,
  domainName: {
    name: 'memory.example.com',
    certificateArn: `arn:aws:acm:us-east-1:${ACCOUNT}:certificate/1234abcd-12ab-34cd-56ef-1234567890ab`,
  },
  permissionsBoundaryArn: `arn:aws:iam::${ACCOUNT}:policy/Boundary`,
  embeddingModel: `arn:aws:bedrock:us-east-1:${ACCOUNT}:application-inference-profile/abcdef123456`,
  embeddingDimensions: 1024,
  similarityFloor: 0.2,
  indexShards: 4,
  indexInstanceType: 'r5.xlarge.search',
  indexVolumeGiB: 200,
  timeZone: 'Europe/Berlin',
  dreamHour: 0,
  dreamConcurrency: 25,
  requestsPerSecond: 300,
  rawLogRetentionDays: 7,
  archiveRetentionDays: 90,
  logRetentionDays: 731,
  maxNotesPerDay: 500,
  alarmEmail: 'on-call@example.com',
};

/** The options that REGULATED rules out, or leaves in their other form. */
export const BORROWING = {
  searchDomain: {
    arn: `arn:aws:es:us-east-1:${ACCOUNT}:domain/shared`,
    endpoint: 'search-shared-abc.us-east-1.es.amazonaws.com',
  },
  indexName: 'memory',
  embeddingModel: 'none',
  restoredTableStreamArn: `arn:aws:dynamodb:us-east-1:${ACCOUNT}:table/restored/stream/2026-01-01T00:00:00.000`,
  domainName: REGULATED.domainName,
  permissionsBoundaryArn: REGULATED.permissionsBoundaryArn,
  setGatewayLoggingRole: false,
};

export const REASONING = {
  dreamModel: 'anthropic.claude-sonnet-5-5',
  dreamModelWindow: 64_000,
  dreamModelPrice: { input: 2.2, output: 11 },
  dreamModelTimeoutSeconds: 600,
  maxModelTokensPerDay: 2_000_000,
};

/**
 * A team's own app, with none of cdk.json's flags: one Somni in a single stack, and one with its data in another,
 * both with a key and a VPC that the app makes.
 */
export function synthesizeTeamApp(folder: string): { single: Deployment; split: Deployment } {
  const app = checkedApp(folder, { '@aws-cdk/core:defaultCrossStackReferences': 'strong' });
  const [single, data, service] = ['Single', 'Data', 'Service'].map((id) => new Stack(app, id)) as [
    Stack,
    Stack,
    Stack,
  ];
  const ownedBy = (stack: Stack): { encryptionKey: Key; vpc: Vpc } => {
    const vpc = new Vpc(stack, 'Vpc');
    Validations.of(vpc).acknowledge({ id: 'AwsSolutions-VPC7', reason: "The VPC is not Somni's." });
    return { vpc, encryptionKey: new Key(stack, 'Key', { enableKeyRotation: true }) };
  };
  new SomniMemory(single, 'Memory', { stage: 'single', ...ownedBy(single) });
  new SomniMemory(service, 'Memory', { stage: 'split', preset: 'prod', dataStack: data, ...ownedBy(data) });
  const assembly = app.synth();
  const deploymentOf = (...stacks: [Stack, Stack]): Deployment => {
    const files = stacks.map(({ artifactId }) => assembly.getStackArtifact(artifactId).templateFullPath);
    const [data, service = data] = [...new Set(files)].map(templateAt) as [Template, Template?];
    return { data, service, files };
  };
  return { single: deploymentOf(single, single), split: deploymentOf(data, service) };
}

export type Variants = Readonly<
  Record<'unnamed' | 'dev' | 'prod' | 'regulated' | 'borrowing' | 'reasoning' | 'single' | 'split', Deployment>
>;
