import Pbac from 'pbac';
import type { Document } from './assembly.js';
import type { Resource, Stacks } from './stacks.js';

export interface Need {
  readonly action: string;
  readonly resource: string;
  /** Condition keys, by service. */
  readonly context?: Document;
}

/** Judges by the policies in the templates. AWS's managed policies grant nothing here. */
export class Iam {
  private readonly judges = new Map<string, Pbac>();

  constructor(private readonly stacks: Stacks) {
    const attached = stacks.ofType('AWS::IAM::Policy', 'AWS::IAM::ManagedPolicy').map(({ properties }) => properties);
    for (const { attributes, properties } of stacks.ofType('AWS::IAM::Role')) {
      const own = [...(properties.Policies ?? []), ...attached.filter(({ Roles }) => Roles?.includes(attributes.Ref))];
      this.judges.set(attributes.Arn, judgeOf(own.flatMap(({ PolicyDocument }) => PolicyDocument.Statement)));
    }
  }

  allows(roleArn: string, need: Need): boolean {
    return this.judges.get(roleArn)?.evaluate(need) ?? false;
  }

  /** Whether a service can take on a role, and is then allowed the need. */
  allowsService(service: string, roleArn: string, need: Need): boolean {
    return this.trusts(roleArn, service) && this.allows(roleArn, need);
  }

  trusts(roleArn: string, service: string): boolean {
    const { Statement } = this.stacks.named(roleArn, 'AWS::IAM::Role').properties.AssumeRolePolicyDocument;
    return Statement.some((statement: Document) => isFor(statement, service));
  }

  /** Whether a queue's own policy lets a bucket announce its objects there. */
  queueAccepts(queue: Resource, bucketArn: string): boolean {
    const statements = this.stacks
      .ofType('AWS::SQS::QueuePolicy')
      .filter(({ properties }) => properties.Queues.includes(queue.attributes.Ref))
      .flatMap(({ properties }) => properties.PolicyDocument.Statement)
      .filter((statement) => isFor(statement, 's3.amazonaws.com'));
    const context = { aws: { SourceArn: bucketArn, SourceAccount: queue.attributes.Arn.split(':')[4] } };
    return judgeOf(statements).evaluate({ action: 'sqs:SendMessage', resource: queue.attributes.Arn, context });
  }

  /** Whether a function's own policy lets a service invoke it on behalf of `sourceArn`. */
  functionAccepts(functionArn: string, service: string, sourceArn: string): boolean {
    const statements = this.stacks
      .ofType('AWS::Lambda::Permission')
      .filter(({ properties }) => properties.FunctionName === functionArn && properties.Principal === service)
      .map(({ properties }) => ({ Effect: 'Allow', Action: properties.Action, Resource: properties.SourceArn ?? '*' }));
    return judgeOf(statements).evaluate({ action: 'lambda:InvokeFunction', resource: sourceArn });
  }
}

function isFor({ Effect, Principal }: Document, service: string): boolean {
  return Effect === 'Allow' && [Principal?.Service].flat().includes(service);
}

function judgeOf(statements: readonly Document[]): Pbac {
  // pbac wants lists where IAM also takes one string.
  const Statement = statements.map(({ Principal, ...rest }) => ({ ...rest, Action: [rest.Action].flat() }));
  return new Pbac([{ Version: '2012-10-17', Statement }], { validateSchema: false, validatePolicies: false });
}
