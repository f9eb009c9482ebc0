import { Stack, Token } from 'aws-cdk-lib';
import type { PolicyStatementProps } from 'aws-cdk-lib/aws-iam';
import { RegionInfo } from 'aws-cdk-lib/region-info';
import type { Construct } from 'constructs';
import { callableId, GEOGRAPHIES, needsProfile, noProfileAdvice } from '../adapters/models/bedrock-profile.js';

const INVOKE = ['bedrock:InvokeModel'];
/** Where each sort of profile may send a call, besides the caller's own region. A global one names no region. */
const DESTINATIONS = new Map<string, RegExp>([...GEOGRAPHIES, ['apac', /^ap-/], ['global', /^$/]]);
const REGIONS = [
  '',
  ...RegionInfo.regions
    .filter(({ partition }) => partition === 'aws' || partition === 'aws-us-gov')
    .map(({ name }) => name),
];

/** What it takes to call a model on Bedrock: its inference profile, and through that alone, the model behind it. */
export function invokeStatements(scope: Construct, model: string): PolicyStatementProps[] {
  const stack = Stack.of(scope);
  const foundationModel = (resourceName: string, region?: string): string =>
    stack.formatArn({ service: 'bedrock', region, account: '', resource: 'foundation-model', resourceName });
  const through = (profile: string, models: string[]): PolicyStatementProps[] => [
    { actions: INVOKE, resources: [profile] },
    { actions: INVOKE, resources: models, conditions: { StringEquals: { 'bedrock:InferenceProfileArn': profile } } },
  ];
  // The ARN does not tell which model the profile stands for, or where.
  if (model.includes(':application-inference-profile/')) return through(model, [foundationModel('*', '*')]);
  if (model.startsWith('arn:')) return [{ actions: INVOKE, resources: [model] }];

  const ids = callableIds(model, stack.region);
  return ids.flatMap((id) => {
    const [prefix = ''] = id.split('.');
    const destinations = DESTINATIONS.get(prefix);
    if (!destinations) return [{ actions: INVOKE, resources: [foundationModel(id)] }];
    const regions = new Set([...REGIONS.filter((region) => destinations.test(region)), stack.region]);
    return through(
      stack.formatArn({ service: 'bedrock', resource: 'inference-profile', resourceName: id }),
      [...regions].map((region) => foundationModel(id.slice(prefix.length + 1), region)),
    );
  });
}

export function faultsOfDreamModel(scope: Construct, model: unknown): string[] {
  const { region } = Stack.of(scope);
  if (typeof model !== 'string' || callableIds(model, region).length > 0) return [];
  return [`dreamModel needs a prefix: ${noProfileAdvice(model, region)}`];
}

/** A stack that can go to any region allows each geography's profile. A region has only its own. */
function callableIds(model: string, region: string): string[] {
  if (needsProfile(model) && Token.isUnresolved(region)) return GEOGRAPHIES.map(([prefix]) => `${prefix}.${model}`);
  const id = callableId(model, region);
  return id ? [id] : [];
}
