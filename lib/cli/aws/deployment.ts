import { CloudFormationClient, DescribeStacksCommand } from '@aws-sdk/client-cloudformation';
import { type ClientConfig, clientConfig } from '../../adapters/aws/client-config.js';
import { SECOND } from '../../memory/ports/clock.js';
import {
  DEFAULT_STAGE,
  MODEL_FUNCTION_OUTPUT,
  OUTPUTS,
  type Output,
  serviceStackName,
} from '../../runtime/aws/contract.js';
import { shellWord } from '../views/words.js';
import { calling, Fault } from './fault.js';
import { quietAwsSdk } from './quiet.js';

export interface DeploymentOptions {
  readonly stage?: string;
  readonly stack?: string;
  readonly region?: string;
  readonly json?: boolean;
}

export type AwsConfig = ClientConfig & { readonly region: string };

export interface Deployment {
  /** For the SDK's clients. */
  readonly config: AwsConfig;
  readonly stack: string;
  readonly status: string;
  readonly outputs: Readonly<Record<Output, string>>;
  /** Absent when the dreams have no model. */
  readonly modelFunction?: string;
  /** A command to paste, on this same deployment. */
  command(words: string): string;
}

export async function awsConfig({ region }: DeploymentOptions): Promise<AwsConfig> {
  quietAwsSdk();
  try {
    const found = await new CloudFormationClient({ region }).config.region();
    return { ...clientConfig({ timeoutMs: 20 * SECOND, maxAttempts: 3 }), region: found };
  } catch {
    throw new Fault('No valid AWS region is set.', 'Pass --region, or set AWS_REGION.');
  }
}

export async function findDeployment(options: DeploymentOptions): Promise<Deployment> {
  const config = await awsConfig(options);
  const stack = options.stack ?? serviceStackName(options.stage ?? DEFAULT_STAGE);
  const { Stacks: [found] = [] } = await calling('cloudformation:DescribeStacks', (sending) =>
    new CloudFormationClient(config).send(new DescribeStacksCommand({ StackName: stack }), sending).catch((error) => {
      if (!/does not exist/.test(error.message)) throw error;
      return { Stacks: [] };
    }),
  );
  if (!found) {
    throw new Fault(
      `There is no stack ${stack} in ${config.region}.`,
      'Check --stage, --stack and --region, or deploy it with `npx cdk deploy --all`.',
    );
  }
  const status = found.StackStatus ?? 'unknown';
  const outputNamed = (name: string): string => {
    const [output, other] =
      found.Outputs?.filter(({ OutputKey, ExportName }) => OutputKey?.includes(name) && !ExportName) ?? [];
    if (other) throw new Fault(`The stack ${stack} has several outputs ${name}.`, 'Keep one SomniMemory in a stack.');
    if (output?.OutputValue) return output.OutputValue;
    throw new Fault(
      `The stack ${stack} (${status}) has no output ${name}.`,
      'Name the stack that holds SomniMemory with --stack, or finish deploying it with `npx cdk deploy --all`.',
    );
  };
  const outputs = Object.fromEntries(Object.entries(OUTPUTS).map(([output, name]) => [output, outputNamed(name)]));
  const modelFunction = found.Outputs?.find(({ OutputKey }) => OutputKey?.includes(MODEL_FUNCTION_OUTPUT))?.OutputValue;
  const flags = (['stage', 'stack', 'region'] as const).flatMap((flag) => {
    const value = options[flag];
    return value === undefined ? [] : [`--${flag}`, shellWord(value)];
  });
  const command = (words: string): string => `\`${['somni', words, ...flags].join(' ')}\``;
  return { config, stack, status, outputs: outputs as Deployment['outputs'], modelFunction, command };
}
