import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { App, Validations } from 'aws-cdk-lib';
import { AwsSolutionsChecks } from 'cdk-nag';
import { addStacks } from '../../lib/infra/app/stacks.js';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const CDK_CONTEXT: Record<string, unknown> = JSON.parse(readFileSync(join(ROOT, 'cdk.json'), 'utf8')).context;

export interface Resource {
  readonly Type: string;
  // biome-ignore lint/suspicious/noExplicitAny: each type of resource has its own
  readonly Properties: Record<string, any>;
  readonly DeletionPolicy?: string;
  readonly UpdateReplacePolicy?: string;
  readonly DependsOn?: string[];
}

export interface Template {
  readonly Resources: Record<string, Resource>;
  readonly Outputs?: Record<string, { Value: unknown; Export?: { Name: string } }>;
}

export interface Deployment {
  readonly data: Template;
  readonly service: Template;
  readonly files: string[];
}

export function templateAt(file: string): Template {
  return JSON.parse(readFileSync(file, 'utf8'));
}

export function deploymentIn(folder: string, stage: string): Deployment {
  const files = ['Data', 'Service'].map((stack) => join(folder, `Somni-${stage}-${stack}.template.json`));
  const [data, service] = files.map(templateAt) as [Template, Template];
  return { data, service, files };
}

/** Throws on any finding of the CDK's own validation or of cdk-nag. */
export function checkedApp(outdir: string, context: Record<string, unknown>): App {
  const app = new App({ outdir, context: { ...context, '@aws-cdk/core:validateAgainstDefaultRules': true } });
  Validations.of(app).addPlugins(new AwsSolutionsChecks(app));
  return app;
}

/** What bin/app.ts does, in this process. */
export function synthesize(folder: string, context: { stage: string } & Record<string, unknown>): Deployment {
  const app = checkedApp(join(folder, context.stage), { ...CDK_CONTEXT, ...context });
  addStacks(app);
  return deploymentIn(app.synth().directory, context.stage);
}

/** Resources by logical id. */
export function ofType(template: Template, type: string): [string, Resource][] {
  return Object.entries(template.Resources).filter(([, { Type }]) => Type === `AWS::${type}`);
}

export function propertiesOf(template: Template, type: string): Resource['Properties'][] {
  return ofType(template, type).map(([, { Properties }]) => Properties);
}

/** A value as text, with `<LogicalId>` or `<LogicalId.Attribute>` for references, also those to the data's stack. */
export function textOf(value: unknown, data: Template): string {
  if (typeof value === 'string') return value;
  const [[intrinsic, argument]] = Object.entries(value as object) as [[string, never]];
  if (intrinsic === 'Ref') return `<${argument}>`;
  if (intrinsic === 'Fn::GetAtt') return `<${(argument as string[]).join('.')}>`;
  if (intrinsic === 'Fn::Join') return (argument[1] as unknown[]).map((part) => textOf(part, data)).join(argument[0]);
  const output = Object.values(data.Outputs ?? {}).find(({ Export }) => Export?.Name === argument);
  if (intrinsic === 'Fn::ImportValue' && output) return textOf(output.Value, data);
  throw new Error(`Cannot read ${JSON.stringify(value)}.`);
}

export interface Grant {
  readonly role: string;
  readonly action: string;
  readonly resource: string;
}

/** Each action on each resource that any role's own policies allow. */
export function grantsOf({ data, service }: Deployment): Grant[] {
  const policies = [...new Set([data, service])].flatMap((template) => [
    ...propertiesOf(template, 'IAM::Policy').map(({ Roles, PolicyDocument }) => ({
      role: Roles[0].Ref,
      PolicyDocument,
    })),
    ...ofType(template, 'IAM::Role').flatMap(([role, { Properties }]) =>
      (Properties.Policies ?? []).map((policy: object) => ({ role, ...policy })),
    ),
  ]);
  return policies.flatMap(({ role, PolicyDocument }) =>
    PolicyDocument.Statement.flatMap(({ Action, Resource }: { Action: string | string[]; Resource: unknown }) =>
      [Action]
        .flat()
        .flatMap((action) => [Resource].flat().map((on) => ({ role, action, resource: textOf(on, data) }))),
    ),
  );
}
