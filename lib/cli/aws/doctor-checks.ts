import { GetCallerIdentityCommand, STSClient } from '@aws-sdk/client-sts';
import { SECOND } from '../../memory/ports/clock.js';
import {
  type DoctorResult,
  INDEX_NOT_FILLED,
  type ModelProbe,
  NO_INDEX,
  type ProbeRequest,
} from '../../runtime/aws/invocations.js';
import { counted } from '../../wording/phrases.js';
import { causeOf } from '../errors.js';
import { interruption } from '../process.js';
import { readAdminKey } from './admin-key.js';
import type { AwsConfig, Deployment } from './deployment.js';
import { calling, Fault } from './fault.js';
import { invoke } from './functions.js';
import { deadLetterUrl, SOURCES } from './letters.js';
import { OperatedQueue } from './queue.js';

// Each check says what it found, or throws a `Fault`.

const API_PATIENCE_MS = 30 * SECOND;
const HEALTHY_STACK = /^(CREATE|UPDATE|IMPORT)_COMPLETE/;

export async function checkCredentials(config: AwsConfig): Promise<string> {
  const { Arn } = await calling('sts:GetCallerIdentity', (sending) =>
    new STSClient(config).send(new GetCallerIdentityCommand({}), sending),
  );
  return Arn ?? 'accepted';
}

export function checkStack({ stack, status }: Deployment): string {
  if (HEALTHY_STACK.test(status)) return `${stack}, ${status}`;
  const fix = status.endsWith('IN_PROGRESS')
    ? 'Wait for it to finish.'
    : "Read the cause in the stack's events in CloudFormation, and run `npx cdk deploy --all` again.";
  throw new Fault(`${stack} is ${status}.`, fix);
}

/** Lists keys, which takes the gateway, the function, the secret and the table, and reads no one's data. */
export async function checkApi(deployment: Deployment): Promise<string> {
  const url = deployment.outputs.apiUrl.replace(/\/+$/, '');
  const headers = { authorization: `Bearer ${await readAdminKey(deployment)}` };
  const signal = AbortSignal.any([interruption, AbortSignal.timeout(API_PATIENCE_MS)]);
  const response = await fetch(`${url}/v1/keys?limit=1`, { headers, signal, redirect: 'manual' }).catch((error) => {
    interruption.throwIfAborted();
    throw new Fault(
      `Cannot reach ${url}: ${causeOf(error.cause ?? error)}.`,
      "A private API answers only inside its VPC, and a domain name needs a DNS record for the stack's DnsTarget.",
    );
  });
  await response.body?.cancel();
  if (response.ok) return url;
  const fixes: Record<number, string> = {
    401: 'The functions keep the admin key for a minute. If it has just changed, try again.',
    403: "The API's resource policy or its web ACL refuses this machine. Run this from one that they admit.",
    429: 'It is throttled. Try again, or raise `requestsPerSecond`.',
  };
  const fix = fixes[response.status] ?? "Look for `cause` in the API function's log in CloudWatch.";
  throw new Fault(`${url} answered HTTP ${response.status}.`, fix);
}

export function checkModel({ config }: Deployment, { state, id, cause = '' }: DoctorResult['model']): string {
  if (state === 'off') return 'none is set, so retrieval works by keyword';
  if (state === 'ok') return `${id} answers`;
  const fixes: [RegExp, string][] = [
    [
      /AccessDenied/,
      `Allow bedrock:InvokeModel on it in ${config.region}: check the permissions boundary, the organization's policies and the account's model access.`,
    ],
    [
      /Validation|ResourceNotFound|dimensions/,
      `Set \`embeddingModel\` to Titan Text Embeddings V2 as ${config.region} offers it, or to \`none\`.`,
    ],
    [/Throttling|ServiceQuota/, "Raise the model's quota of requests a minute in Service Quotas."],
  ];
  const fix = fixes.find(([sign]) => sign.test(cause))?.[1];
  throw new Fault(
    `${id}: ${cause}`,
    fix ?? 'In a VPC, the functions need a NAT gateway or an endpoint for bedrock-runtime.',
  );
}

export async function checkDreamModel(deployment: Deployment): Promise<string> {
  const { modelFunction } = deployment;
  const request: ProbeRequest = { action: 'probe' };
  const found = modelFunction ? await invoke<ModelProbe>(deployment, modelFunction, request) : undefined;
  if (!found || found.state === 'off') return 'none is set, so only the miners propose';
  const { state, id, cause = '' } = found;
  if (state === 'ok') return `${id} answers`;
  const fixes: [RegExp, string][] = [
    [
      /AccessDenied/,
      "Check that the permissions boundary and the organization's policies allow bedrock:InvokeModel in every region of the profile, and that the account has subscribed to the model.",
    ],
    [/No answer|not be reached/, 'In a VPC, the functions need a NAT gateway or an endpoint for bedrock-runtime.'],
  ];
  const fix = fixes.find(([sign]) => sign.test(cause))?.[1];
  throw new Fault(cause, fix ?? 'The option `dreamModel` names the model. Deploy again after a change.');
}

export function checkIndex({ command }: Deployment, { state, cause = '' }: DoctorResult['index']): string {
  if (state === 'ok') return 'it exists, and answers a search';
  if (cause === NO_INDEX || cause === INDEX_NOT_FILLED)
    throw new Fault(cause, `Run ${command('aws reindex')}. A new deployment makes it within five minutes.`);
  const fixes: [RegExp, string][] = [
    [/\b40[13]\b/, "Admit the functions' roles in the domain's access policy, and in its role mappings if it has any."],
    [/dimension|mapping|knn/i, `Run ${command('aws reindex --recreate')}.`],
  ];
  const fix = fixes.find(([sign]) => sign.test(cause))?.[1];
  throw new Fault(
    cause,
    fix ?? "Check the domain's health, and that its security group admits the functions on port 443.",
  );
}

export async function checkQueues({ config, outputs }: Deployment): Promise<string> {
  const describe = async (name: 'arrivals' | 'dreams'): Promise<string> => {
    const { waiting, hidden } = await new OperatedQueue(config, outputs[`${name}QueueUrl`]).count();
    return `${name}: ${waiting} waiting, ${hidden} in work`;
  };
  return (await Promise.all([describe('arrivals'), describe('dreams')])).join('; ');
}

export async function checkDeadLetters(deployment: Deployment): Promise<string> {
  const found = await Promise.all(
    SOURCES.map(async (source) => {
      const { waiting, hidden } = await new OperatedQueue(deployment.config, deadLetterUrl(deployment, source)).count();
      return waiting + hidden > 0 ? [`${counted(waiting + hidden, 'dead letter')} of ${source}`] : [];
    }),
  );
  if (found.flat().length === 0) return 'none';
  throw new Fault(
    `${found.flat().join(', ')}.`,
    `See them with ${deployment.command('aws dead-letters')}, mend the cause, and add --redrive.`,
  );
}
