import type { App } from 'aws-cdk-lib';
import { z } from 'zod';
import { isRecord } from '../../memory/json.js';
import { DEFAULT_STAGE } from '../../runtime/aws/contract.js';
import { faultsIn, hostSchema, InvalidProps, optionsSchema, stageSchema, textLike } from '../check-props.js';

function arnOf(what: string, pattern: string): z.ZodType<string> {
  return textLike(new RegExp(`^arn:[\\w-]+:${pattern}$`), `must be the ARN of ${what}`);
}

function idOf(prefix: string): z.ZodType<string> {
  return textLike(new RegExp(`^${prefix}-[\\da-f]+$`), `must be an id that starts with ${prefix}-`);
}

/** A misspelt option must not pass in silence: it may be the one that makes the API private. */
function only<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  const allowed = Object.keys(shape).join(', ');
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === 'unrecognized_keys'
        ? `${issue.keys.join(', ')}: no such option. There are: ${allowed}`
        : `must be an object with ${allowed}`,
  });
}

const subnet = only({ id: idOf('subnet'), zone: textLike(/^[a-z\d-]+$/, 'must be an availability zone') });

/** The construct's props, with ids and ARNs in place of constructs. Nothing is looked up, so synth needs no account. */
const contextSchema = only({
  ...optionsSchema.shape,
  stage: stageSchema,
  vpc: only({ id: idOf('vpc'), subnets: z.array(subnet, 'must be a list').min(1, 'must not be empty') }).optional(),
  encryptionKeyArn: arnOf('a KMS key, not of an alias', 'kms:[\\w-]+:\\d{12}:key/.+').optional(),
  privateApiEndpointId: idOf('vpce').optional(),
  domainName: only({ name: hostSchema, certificateArn: arnOf('a certificate', 'acm:.+:certificate/.+') }).optional(),
  permissionsBoundaryArn: arnOf('a managed policy', 'iam::\\w+:policy/.+').optional(),
  searchDomain: only({ arn: arnOf('a managed domain', 'es:.+:domain/[a-z\\d-]+'), endpoint: hostSchema }).optional(),
  restoredTableStreamArn: arnOf("a table's stream", 'dynamodb:.+:table/[\\w.-]+/stream/.+').optional(),
});

export type ContextOptions = z.infer<typeof contextSchema>;

/** Later sources win: the key `somni`, then `somni:STAGE`, then `preset`. */
export function readContext({ node }: App): ContextOptions {
  const stage: unknown = node.tryGetContext('stage') ?? DEFAULT_STAGE;
  const preset: unknown = node.tryGetContext('preset');
  const faults: string[] = [];
  const objectAt = (key: string): object => {
    const value = fromJson(node.tryGetContext(key) ?? {});
    if (isRecord(value)) return value;
    faults.push(`the context key ${key} must hold a JSON object`);
    return {};
  };
  const given = { ...objectAt('somni'), ...objectAt(`somni:${stage}`), ...(preset !== undefined && { preset }) };
  if ('stage' in given) faults.push('stage is a context key of its own: -c stage=NAME');
  for (const name of Object.keys(contextSchema.shape)) {
    if (name === 'stage' || name === 'preset' || node.tryGetContext(name) === undefined) continue;
    faults.push(`${name} goes inside the context key somni: -c somni='{"${name}": …}'`);
  }
  const { data, error } = contextSchema.safeParse({ ...given, stage });
  if (!data || faults.length > 0) throw new InvalidProps([...faults, ...faultsIn(error)]);
  return data;
}

/** `-c` gives text, and cdk.json gives objects. */
function fromJson(value: unknown): unknown {
  try {
    return typeof value === 'string' ? JSON.parse(value) : value;
  } catch {
    return undefined;
  }
}
