import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import type { Duration } from 'aws-cdk-lib';
import type { ISecurityGroup } from 'aws-cdk-lib/aws-ec2';
import { PolicyStatement, type PolicyStatementProps, Role, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import { Architecture, Code, Function as LambdaFunction, Runtime } from 'aws-cdk-lib/aws-lambda';
import type { IQueue } from 'aws-cdk-lib/aws-sqs';
import { Construct } from 'constructs';
import { type FunctionName, HANDLER, VARIABLES, type Variable } from '../runtime/aws/contract.js';
import { accept } from './accept.js';
import type { Access, Right } from './access.js';
import type { SomniData } from './data/somni-data.js';
import { createLogGroup } from './log-group.js';
import type { Settings } from './settings.js';

/** This file runs from `lib/infra` under tsx, and from `dist/lib/infra` once compiled. */
const BUNDLES = new URL(import.meta.url.endsWith('.ts') ? '../../dist/bundles/' : '../../bundles/', import.meta.url);

const NETWORK_ACTIONS = [
  'ec2:CreateNetworkInterface',
  'ec2:DescribeNetworkInterfaces',
  'ec2:DescribeSubnets',
  'ec2:DeleteNetworkInterface',
  'ec2:AssignPrivateIpAddresses',
  'ec2:UnassignPrivateIpAddresses',
];

/** What every stage is built from. */
export interface StageProps {
  readonly settings: Settings;
  readonly data: SomniData;
  readonly access: Access;
  readonly securityGroup?: ISecurityGroup;
}

export interface FunctionSpec {
  readonly name: FunctionName;
  readonly description: string;
  readonly timeout: Duration;
  readonly memorySize: number;
  readonly rights: readonly Right[];
  /** For a function that is invoked asynchronously. */
  readonly deadLetterQueue?: IQueue;
}

/** A bundled function with a log group and a role of its own, which has the given rights and no others. */
export function createFunction(parent: Construct, id: string, props: StageProps, spec: FunctionSpec): LambdaFunction {
  const { settings, securityGroup } = props;
  const { name, rights, ...sizing } = spec;
  const scope = new Construct(parent, id);
  const logGroup = createLogGroup(scope, 'Logs', settings);
  const role = new Role(scope, 'Role', { assumedBy: new ServicePrincipal('lambda.amazonaws.com') });
  const statements: PolicyStatementProps[] = [
    { actions: ['logs:CreateLogStream', 'logs:PutLogEvents'], resources: [logGroup.logGroupArn] },
    ...rights.flatMap((right) => right.statements),
    ...(settings.vpc ? [{ actions: NETWORK_ACTIONS, resources: ['*'] }] : []),
  ];
  for (const statement of statements) role.addToPolicy(new PolicyStatement(statement));
  accept(scope, {
    L1: 'The runtime is the one that the bundles are built for, and changes only with them.',
    IAM5: "Objects and an index's paths are named by prefix. Lambda demands ListStreams and its VPC rights on `*`. An application inference profile does not tell its model.",
  });

  const variables = rights.flatMap((right) => Object.entries(right.variables ?? {}));
  return new LambdaFunction(scope, 'Resource', {
    ...sizing,
    runtime: Runtime.NODEJS_24_X,
    architecture: Architecture.ARM_64,
    code: bundleOf(name),
    handler: HANDLER,
    role,
    logGroup,
    environment: {
      [VARIABLES.deployment]: settings.stage,
      ...Object.fromEntries(variables.map(([variable, value]) => [VARIABLES[variable as Variable], value])),
    },
    environmentEncryption: settings.encryptionKey,
    vpc: settings.vpc,
    vpcSubnets: settings.vpcSubnets,
    securityGroups: securityGroup && [securityGroup],
  });
}

function bundleOf(name: FunctionName): Code {
  const folder = fileURLToPath(new URL(name, BUNDLES));
  if (!existsSync(folder)) throw new Error(`There is no bundle at ${folder}. Run \`npm run build\` in Somni's folder.`);
  return Code.fromAsset(folder);
}
