import { execFile } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, describe, expect, it } from 'vitest';
import { createMasker } from '../../lib/memory/sanitize/masking/masker.js';
import { FUNCTIONS, OUTPUTS } from '../../lib/runtime/aws/contract.js';
import { installCfnLint } from '../services/cfn-lint.js';
import { optional } from '../services/optional.js';
import { describeDreamModel } from './dream-model.js';
import { describeOptions } from './options.js';
import { describeRights } from './rights.js';
import { type Deployment, deploymentIn, ofType, propertiesOf, ROOT, synthesize, textOf } from './synth.js';
import { BORROWING, REASONING, REGULATED, synthesizeTeamApp } from './variants.js';

/** A changed id makes CloudFormation replace the resource with an empty one. Never edit a line here to pass. */
const STATEFUL_IDS = {
  'DynamoDB::Table': ['SomniDataNotes7B72C2DB', 'SomniDataSealingKeysFC02A383'],
  'S3::Bucket': ['SomniDataRawLogs24F437CF', 'SomniDataEvidenceD61BB1AF'],
  'SQS::Queue': [
    'SomniDataArrivalsDeadLetters3ED6C722',
    'SomniDataDreamsDeadLetters59827804',
    'SomniDataStreamDeadLettersBE98539A',
    'SomniDataScheduleDeadLetters831997D3',
    'SomniDataArrivalsD6DC434D',
    'SomniDataDreamsF36CAA49',
  ],
  'KinesisFirehose::DeliveryStream': ['SomniDataRawStreamC8F6075F'],
  'OpenSearchService::Domain': ['SomniDataSearch8DFD0258'],
  'SecretsManager::Secret': ['SomniDataAdminKeyE9F8AC98'],
};

const LINT_EXCEPTIONS: Record<string, string> = {
  W3005: "The CDK writes a function's role into DependsOn, which is redundant and harmless.",
  W6001: "The service's outputs repeat some of the data's, so that the command needs only one stack.",
};

const folder = mkdtempSync(join(tmpdir(), 'somni-synth-'));
afterAll(() => rmSync(folder, { recursive: true, force: true }));

/** The real command, with no credentials and no Docker, and an endpoint at which nothing listens. */
async function cdkSynth(): Promise<Deployment> {
  const cdk = createRequire(import.meta.url).resolve('aws-cdk/bin/cdk');
  const env = {
    PATH: process.env.PATH,
    HOME: folder,
    CDK_DOCKER: 'false',
    AWS_ENDPOINT_URL: 'http://127.0.0.1:1',
    AWS_EC2_METADATA_DISABLED: 'true',
    CDK_DISABLE_CLI_TELEMETRY: 'true',
  };
  const options = ['--quiet', '--strict', '--no-notices', '--no-lookups', '--output', join(folder, 'cli')];
  await promisify(execFile)(process.execPath, [cdk, 'synth', ...options], { cwd: ROOT, env });
  return deploymentIn(join(folder, 'cli'), 'dev');
}

// Each variant is synthesized once, and throws on any finding of the CDK's validation or of cdk-nag.
const variants = {
  unnamed: await cdkSynth(),
  dev: synthesize(folder, { stage: 'trial', preset: 'dev' }),
  prod: synthesize(folder, { stage: 'prod', preset: 'prod' }),
  regulated: synthesize(folder, { stage: 'bank', preset: 'prod', somni: JSON.stringify(REGULATED) }),
  borrowing: synthesize(folder, {
    stage: 'lodger',
    somni: { preset: 'prod' },
    'somni:lodger': { ...BORROWING, preset: 'dev' },
  }),
  reasoning: synthesize(folder, { stage: 'sage', preset: 'prod', somni: { ...REGULATED, ...REASONING } }),
  ...synthesizeTeamApp(join(folder, 'team')),
};
const cfnLint = await optional('cfn-lint', installCfnLint);

function stateful({ data }: Deployment): Record<string, string[]> {
  return Object.fromEntries(Object.keys(STATEFUL_IDS).map((type) => [type, ofType(data, type).map(([id]) => id)]));
}

describe.skipIf(!cfnLint)('cfn-lint', () => {
  it('finds nothing in any variant but the listed exceptions', { timeout: 180_000 }, async () => {
    const findings = (await cfnLint?.([...new Set(Object.values(variants).flatMap(({ files }) => files))])) ?? [];
    expect(findings.filter(({ rule }) => !LINT_EXCEPTIONS[rule])).toEqual([]);
    expect(new Set(findings.map(({ rule }) => rule))).toEqual(new Set(Object.keys(LINT_EXCEPTIONS)));
  });
});

describe('state', () => {
  it.each(['unnamed', 'dev'] as const)('keeps its logical ids (%s)', (name) => {
    expect(stateful(variants[name])).toEqual(STATEFUL_IDS);
  });

  it.each(['prod', 'regulated'] as const)('keeps them in %s, which adds a bucket for access logs', (name) => {
    const buckets = ['SomniDataAccessLogsD1D63771', ...STATEFUL_IDS['S3::Bucket']];
    expect(stateful(variants[name])).toEqual({ ...STATEFUL_IDS, 'S3::Bucket': buckets });
  });

  it("keeps them in a team's app", () => {
    const tables = [variants.single, variants.split].map((variant) => stateful(variant)['DynamoDB::Table']);
    expect(tables).toEqual([
      ['MemoryDataNotes0988492E', 'MemoryDataSealingKeys712FCECC'],
      ['MemoryDataNotes37D248F2', 'MemoryDataSealingKeys953150A7'],
    ]);
  });

  it.each(['unnamed', 'prod', 'regulated', 'split'] as const)('stays out of the service stack (%s)', (name) => {
    expect(Object.keys(STATEFUL_IDS).flatMap((type) => ofType(variants[name].service, type))).toEqual([]);
  });

  it.each(['unnamed', 'prod', 'single'] as const)('outlives its stack (%s)', (name) => {
    const { data } = variants[name];
    // The stream holds a minute's logs, and is useless without its role.
    const stores = Object.keys(STATEFUL_IDS).filter((type) => type !== 'KinesisFirehose::DeliveryStream');
    for (const [id, resource] of stores.flatMap((type) => ofType(data, type))) {
      expect(resource, id).toMatchObject({ DeletionPolicy: 'Retain', UpdateReplacePolicy: 'Retain' });
    }
    expect(propertiesOf(data, 'DynamoDB::Table').map((table) => table.DeletionProtectionEnabled)).toEqual([true, true]);
  });

  it("goes with the stacks when dev is named, leaving only the account's logging role", () => {
    const { data, service } = variants.dev;
    const all = Object.values({ ...data.Resources, ...service.Resources });
    const kept = all.filter(({ DeletionPolicy }) => DeletionPolicy?.startsWith('Retain'));
    expect(kept.map(({ Type }) => Type)).toEqual(['AWS::IAM::Role', 'AWS::ApiGateway::Account']);
    expect(all.filter(({ Type }) => Type === 'Custom::S3AutoDeleteObjects')).toHaveLength(2);
    expect(propertiesOf(data, 'DynamoDB::Table').some((table) => table.DeletionProtectionEnabled)).toBe(false);
  });

  it('backs up the notes, and never the sealing keys', () => {
    const tables = propertiesOf(variants.prod.data, 'DynamoDB::Table');
    expect(tables.map((table) => table.PointInTimeRecoverySpecification)).toEqual([
      { PointInTimeRecoveryEnabled: true },
      undefined,
    ]);
  });
});

describe.each(Object.entries(variants))('the variant %s', (_name, { data, service, files }) => {
  const functions = ofType(service, 'Lambda::Function');

  it('gives every queue, stream consumer and schedule a dead-letter queue', () => {
    const workQueues = ofType(data, 'SQS::Queue').filter(([id]) => !id.includes('DeadLetters'));
    const streamConsumers = propertiesOf(service, 'Lambda::EventSourceMapping').filter((each) => each.StartingPosition);
    const targets = [
      ...workQueues.map(([, queue]) => queue.Properties.RedrivePolicy.deadLetterTargetArn),
      ...streamConsumers.map((consumer) => consumer.DestinationConfig.OnFailure.Destination),
      ...propertiesOf(service, 'Scheduler::Schedule').map((schedule) => schedule.Target.DeadLetterConfig.Arn),
    ];
    const sources = targets.map((target) => /Data(\w+)DeadLetters/.exec(textOf(target, data))?.[1]);
    expect(sources).toEqual(['Arrivals', 'Dreams', 'Stream', 'Stream', 'Schedule', 'Schedule']);
  });

  it('hears of partial failures, and hides a message for six timeouts', () => {
    const mappings = propertiesOf(service, 'Lambda::EventSourceMapping');
    expect(mappings.map((each) => each.FunctionResponseTypes)).toEqual(Array(4).fill(['ReportBatchItemFailures']));
    const ratios = mappings
      .filter((mapping) => !mapping.StartingPosition)
      .map(({ EventSourceArn, FunctionName }) => {
        const queue = data.Resources[textOf(EventSourceArn, data).replace(/^<|\.Arn>$/g, '')];
        return queue?.Properties.VisibilityTimeout / service.Resources[FunctionName.Ref]?.Properties.Timeout;
      });
    expect(ratios).toEqual([6, 6]);
  });

  it('has every function and every output that the command looks for', () => {
    expect(functions).toHaveLength(FUNCTIONS.length);
    const outputs = Object.keys(service.Outputs ?? {});
    for (const name of Object.values(OUTPUTS))
      expect(
        outputs.filter((id) => id.includes(name)),
        name,
      ).toHaveLength(1);
  });

  it('holds no secret, and has none resolved into it', () => {
    const [secret, ...others] = propertiesOf(data, 'SecretsManager::Secret');
    expect(others).toEqual([]);
    expect(secret).toHaveProperty('GenerateSecretString');
    expect(secret).not.toHaveProperty('SecretString');
    for (const file of files) expect(readFileSync(file, 'utf8')).not.toMatch(/\{\{resolve:|SOMNI_API_KEY/);

    const variables = functions.flatMap(([, { Properties }]) => Object.values(Properties.Environment.Variables));
    const outputs = [data, service].flatMap(({ Outputs = {} }) => Object.values(Outputs).map(({ Value }) => Value));
    const masker = createMasker(Buffer.alloc(32), { keep: [] });
    for (const text of [...variables, ...outputs].filter((value) => typeof value === 'string')) {
      expect(masker.text(text)).toBe(text);
    }
  });

  it('sends every alarm to the topic, which lets CloudWatch in', () => {
    const [[topic]] = ofType(service, 'SNS::Topic') as [[string, never]];
    const actions = propertiesOf(service, 'CloudWatch::Alarm').map((alarm) => alarm.AlarmActions[0].Ref);
    expect(new Set(actions)).toEqual(new Set([topic]));
    expect(propertiesOf(service, 'SNS::TopicPolicy')[0]?.PolicyDocument.Statement).toContainEqual(
      expect.objectContaining({ Effect: 'Allow', Principal: { Service: 'cloudwatch.amazonaws.com' } }),
    );
  });
});

describe('two stages in one account', () => {
  it('share no name of a resource or an export', () => {
    const namesOf = ({ data, service }: Deployment): unknown[] =>
      [data, service].flatMap(({ Resources, Outputs = {} }) => [
        ...Object.values(Outputs).map(({ Export }) => Export?.Name),
        ...Object.values(Resources)
          // These are named within a role or an API.
          .filter(({ Type }) => !['AWS::IAM::Policy', 'AWS::ApiGateway::Stage'].includes(Type))
          .flatMap(({ Properties = {} }) => Object.entries(Properties).filter(([key]) => /(?<!Metric)Name$/.test(key)))
          .map(([, value]) => value),
      ]);
    const first = namesOf(variants.unnamed).filter((name) => typeof name === 'string');
    expect(first).toContain('Somni-dev-MemoryGrowth');
    expect(namesOf(variants.prod).filter((name) => first.includes(name as string))).toEqual([]);
  });
});

describe('the runbook', () => {
  it('has a line for each alarm, and no others', () => {
    const page = readFileSync(join(ROOT, 'docs/aws-operations.md'), 'utf8');
    const section = page.split(/^## /m).find((text) => text.startsWith('Alarms')) ?? '';
    const listed = [...section.matchAll(/^\| `(\w+)`/gm)].map(([, name]) => `Somni-sage-${name}`);
    const alarms = propertiesOf(variants.reasoning.service, 'CloudWatch::Alarm').map((alarm) => alarm.AlarmName);
    expect(listed.sort()).toEqual(alarms.sort());
  });
});

describeRights(variants);
describeOptions(variants);
describeDreamModel(variants);
