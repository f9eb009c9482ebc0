import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { App, CfnParameter, Stack } from 'aws-cdk-lib';
import { Table } from 'aws-cdk-lib/aws-dynamodb';
import { SubnetType, Vpc } from 'aws-cdk-lib/aws-ec2';
import { Domain } from 'aws-cdk-lib/aws-opensearchservice';
import { describe, expect, it } from 'vitest';
import { addStacks } from '../../lib/infra/app/stacks.js';
import { optionsSchema } from '../../lib/infra/check-props.js';
import { InvalidProps, SomniMemory, type SomniMemoryProps } from '../../lib/infra/index.js';
import { settingsOf } from '../../lib/infra/settings.js';
import { tempFolder } from '../support/temp-folder.js';
import { ROOT } from './synth.js';

function faultsOf(build: () => unknown): readonly string[] {
  try {
    build();
    return [];
  } catch (error) {
    if (error instanceof InvalidProps) return error.faults;
    throw error;
  }
}

function faultsOfProps(propsFor: (stack: Stack) => object): readonly string[] {
  const stack = new Stack(new App({ outdir: tempFolder() }), 'Team');
  return faultsOf(() => new SomniMemory(stack, 'Memory', { stage: 'test', ...propsFor(stack) } as SomniMemoryProps));
}

const faultsOfContext = (context: object): readonly string[] =>
  faultsOf(() => addStacks(new App({ context, outdir: tempFolder() })));
const subjects = (faults: readonly string[]): string[] => faults.map((fault) => fault.split(' ')[0] ?? '');

describe('bad props', () => {
  it('are all reported at once, each with what is allowed', () => {
    const bad = {
      preset: 'production',
      retainData: 'no',
      embeddingModel: 'titan',
      embeddingDimensions: 384,
      dreamModel: 'bedrock:anthropic.*',
      dreamModelWindow: 32,
      dreamModelPrice: '2,10',
      dreamModelTimeoutSeconds: 900,
      maxModelTokensPerDay: 0,
      indexName: 'Somni*',
      indexInstanceType: 't3.small',
      indexVolumeGiB: 5,
      timeZone: 'Mars/Olympus',
      dreamHour: 24,
      dreamConcurrency: 1,
      requestsPerSecond: 0,
      rawLogRetentionDays: 1.5,
      archiveRetentionDays: Number.NaN,
      logRetentionDays: 10,
      maxNotesPerDay: -1,
      alarmEmail: 'on-call',
      webAclArn: 'arn:aws:wafv2:us-east-1:111122223333:global/webacl/edge/1',
      setGatewayLoggingRole: 1,
      stage: 'my stage',
      vpcSubnets: {},
    };
    const faults = faultsOfProps(() => bad);
    expect(subjects(faults)).toEqual(Object.keys(bad));
    expect(faults).toContain('dreamHour must be a whole number from 0 to 23');
  });

  it('include those that do not fit together', () => {
    const faults = faultsOfProps((stack) => ({
      preset: 'prod',
      dataStack: new Stack(stack.node.root, 'Far', { env: { region: 'eu-west-1' } }),
      vpc: new Vpc(stack, 'Vpc', { maxAzs: 1 }),
      searchDomain: Domain.fromDomainEndpoint(stack, 'Domain', 'https://search-a-b.us-east-1.es.amazonaws.com'),
      indexVolumeGiB: 50,
      restoredTable: Table.fromTableName(stack, 'Table', 'restored'),
    }));
    expect(subjects(faults)).toEqual(['dataStack', 'vpc', 'indexVolumeGiB', 'restoredTable']);
  });

  it('include a disk too large for its node, and a model that embeds nothing', () => {
    const faults = faultsOfProps(() => ({ embeddingModel: 'us.anthropic.claude-sonnet-5-5', indexVolumeGiB: 500 }));
    expect(subjects(faults)).toEqual(['embeddingModel', 'indexVolumeGiB']);
  });

  it('include a VPC that would make the two stacks depend on each other', () => {
    const faults = faultsOfProps((stack) => ({
      dataStack: new Stack(stack.node.root, 'Data'),
      vpc: new Vpc(stack, 'Vpc'),
    }));
    expect(faults).toEqual([expect.stringMatching(/^vpc must be made in dataStack/)]);
  });

  it.each([SubnetType.PUBLIC, SubnetType.PRIVATE_ISOLATED])('include %s subnets of an ordinary VPC', (subnetType) => {
    const faults = faultsOfProps((stack) => ({ vpc: new Vpc(stack, 'Vpc'), vpcSubnets: { subnetType } }));
    expect(subjects(faults)).toEqual(['vpcSubnets']);
  });

  it('do not include a value that only the deployment knows', () => {
    const faults = faultsOfProps((stack) => ({
      webAclArn: new CfnParameter(stack, 'Acl').valueAsString,
      dreamHour: -1,
    }));
    expect(subjects(faults)).toEqual(['dreamHour']);
  });
});

describe("the app's context", () => {
  it('reports unknown and bad options at once', () => {
    const somni = JSON.stringify({ privateApi: true, dreamHour: '3', vpc: { id: 'mine', subnets: [] } });
    const faults = faultsOfContext({ somni, preset: 'huge', stage: '1st' });
    expect(subjects(faults)).toEqual(['preset', 'dreamHour', 'stage', 'vpc.id', 'vpc.subnets', 'privateApi:']);
  });

  it('refuses an option given as a context key of its own, which would leave the API public', () => {
    const faults = faultsOfContext({ privateApiEndpointId: 'vpce-1a', timeZone: 'Europe/Berlin' });
    expect(subjects(faults)).toEqual(['timeZone', 'privateApiEndpointId']);
  });

  it.each(['{preset: prod}', '[]', 'true'])('refuses %s as options', (somni) => {
    expect(faultsOfContext({ somni })).toEqual(['the context key somni must hold a JSON object']);
  });
});

describe('data', () => {
  it.each<[Partial<SomniMemoryProps>, boolean]>([
    [{}, true],
    [{ preset: undefined, retainData: undefined }, true],
    [{ preset: 'prod' }, true],
    [{ preset: 'dev' }, false],
    [{ preset: 'dev', retainData: true }, true],
    [{ preset: 'prod', retainData: false }, false],
  ])('with %o is retained: %s', (props, isRetained) => {
    expect(settingsOf({ stage: 'test', ...props }).removalPolicy).toBe(isRetained ? 'retain' : 'destroy');
  });
});

describe('the package', () => {
  it('exports the construct as somni/cdk, with its types, and finds its bundles from there', () => {
    const program = `
      import { App, Stack } from 'aws-cdk-lib';
      import { SomniMemory } from 'somni/cdk';
      const stack = new Stack(new App({ outdir: process.argv[1] }), 'Team');
      console.log(Object.keys(new SomniMemory(stack, 'Memory', { stage: 'test' }).functions).length);`;
    const options = ['--input-type=module', '--eval', program, tempFolder()];
    expect(execFileSync(process.execPath, options, { cwd: ROOT, encoding: 'utf8' }).trim()).toBe('8');
    const { exports, files } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
    expect(existsSync(join(ROOT, exports['./cdk'].types))).toBe(true);
    expect(files).toContain('dist/bundles');
  });

  it('documents every option', () => {
    const page = readFileSync(join(ROOT, 'docs/aws.md'), 'utf8');
    expect(Object.keys(optionsSchema.shape).filter((option) => !page.includes(`\`${option}\``))).toEqual([]);
  });
});
