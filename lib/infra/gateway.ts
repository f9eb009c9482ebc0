import { Duration, RemovalPolicy } from 'aws-cdk-lib';
import {
  AccessLogField,
  AccessLogFormat,
  EndpointType,
  LambdaIntegration,
  LogGroupLogDestination,
  ResponseType,
  RestApi,
} from 'aws-cdk-lib/aws-apigateway';
import type { IVpcEndpoint } from 'aws-cdk-lib/aws-ec2';
import { AnyPrincipal, Effect, PolicyDocument, PolicyStatement } from 'aws-cdk-lib/aws-iam';
import type { IFunction } from 'aws-cdk-lib/aws-lambda';
import { CfnWebACLAssociation } from 'aws-cdk-lib/aws-wafv2';
import { Construct } from 'constructs';
import { accept } from './accept.js';
import { nameApi } from './domain-name.js';
import { createLogGroup } from './log-group.js';
import type { Settings } from './settings.js';

/** Just under the gateway's 29 seconds. */
export const REQUEST_TIMEOUT = Duration.seconds(28);

/** No body, header or actual path, which can hold a user's ids. */
const ACCESS_LOG_FIELDS = {
  requestId: AccessLogField.contextRequestId(),
  at: AccessLogField.contextRequestTime(),
  ip: AccessLogField.contextIdentitySourceIp(),
  method: AccessLogField.contextHttpMethod(),
  resource: AccessLogField.contextResourcePath(),
  status: AccessLogField.contextStatus(),
  bytes: AccessLogField.contextResponseLength(),
  latencyMs: AccessLogField.contextResponseLatency(),
};

/** What the gateway refuses by itself, in the API's own form. */
const PROBLEMS = [
  [ResponseType.THROTTLED, 429, 'Too Many Requests', 'rate_limited', 'The deployment is over its request rate.'],
  [ResponseType.REQUEST_TOO_LARGE, 413, 'Content Too Large', 'too_large', 'Split the request.'],
] as const;

export interface GatewayProps {
  readonly settings: Settings;
  readonly capture: IFunction;
  readonly otherRoutes: IFunction;
}

/** The REST API before capture and inject. */
export class Gateway extends Construct {
  readonly api: RestApi;
  /** With no slash at its end. */
  readonly url: string;
  /** What the DNS record of a public API's domain name must point at. */
  readonly dnsTarget?: string;

  constructor(scope: Construct, id: string, { settings, capture, otherRoutes }: GatewayProps) {
    super(scope, id);
    const { privateApiEndpoint: endpoint, domainName, webAclArn, setGatewayLoggingRole } = settings;
    const policy = endpoint && onlyThrough(endpoint);
    this.api = new RestApi(this, 'Api', {
      restApiName: `Somni-${settings.stage}`,
      description: 'Long-term memory for AI agents',
      endpointConfiguration: endpoint
        ? { types: [EndpointType.PRIVATE], vpcEndpoints: [endpoint] }
        : { types: [EndpointType.REGIONAL] },
      policy,
      // Not `*/*`: in base64, a log of 5 MB would pass Lambda's 6 MB.
      // Gzipped JSON needs no entry, as the gateway unpacks a body that has a `Content-Encoding`.
      binaryMediaTypes: ['application/gzip', 'application/x-protobuf', 'application/octet-stream'],
      cloudWatchRole: setGatewayLoggingRole,
      cloudWatchRoleRemovalPolicy: setGatewayLoggingRole ? RemovalPolicy.RETAIN : undefined,
      deployOptions: {
        stageName: 'somni',
        throttlingRateLimit: settings.requestsPerSecond,
        // An account's own burst limit is 5,000, unless it was raised.
        throttlingBurstLimit: Math.min(5000, 2 * settings.requestsPerSecond),
        accessLogDestination: new LogGroupLogDestination(createLogGroup(this, 'AccessLogs', settings)),
        accessLogFormat: AccessLogFormat.custom(JSON.stringify(ACCESS_LOG_FIELDS)),
      },
    });
    // The CDK's own output would repeat the URL in the stack of whoever uses the construct.
    this.api.node.tryRemoveChild('Endpoint');
    this.addRoutes(capture, otherRoutes);
    this.addProblems();

    const stage = this.api.deploymentStage;
    const account = this.api.node.tryFindChild('Account');
    if (account) stage.node.addDependency(account);
    if (webAclArn) new CfnWebACLAssociation(this, 'WebAcl', { webAclArn, resourceArn: stage.stageArn });
    this.dnsTarget = domainName && nameApi(this, this.api, { ...domainName, endpoint, policy });
    this.url = domainName ? `https://${domainName.name}` : this.api.url.replace(/\/$/, '');

    accept(this.api, {
      APIG2: 'The functions validate each request, and name the field at fault.',
      APIG4: "The functions check Somni's own keys, which carry a tenant and a role.",
      COG4: "Callers are agents with Somni's keys, not users of a Cognito pool.",
      APIG6: 'Access logs are on. Execution logs go to a group that the stack could neither encrypt nor expire.',
      ...(!webAclArn && { APIG3: 'A web ACL is an option: `webAclArn`.' }),
      ...(setGatewayLoggingRole && { IAM4: "API Gateway demands this policy's rights of its logging role." }),
    });
  }

  private addRoutes(capture: IFunction, otherRoutes: IFunction): void {
    const to = (handler: IFunction): LambdaIntegration => new LambdaIntegration(handler, { allowTestInvoke: false });
    const { root } = this.api;
    const version = root.addResource('v1');
    const logs = version.addResource('logs');
    const otlp = root.addResource('otlp');
    const otlpVersion = otlp.addResource('v1');
    const traces = otlpVersion.addResource('traces');
    for (const resource of [logs, traces]) resource.addMethod('POST', to(capture));
    for (const resource of [root, root.addResource('{proxy+}'), version, logs, otlp, otlpVersion, traces]) {
      resource.addMethod('ANY', to(otherRoutes));
    }
  }

  private addProblems(): void {
    for (const [type, status, title, code, detail] of PROBLEMS) {
      this.api.addGatewayResponse(code, {
        type,
        responseHeaders: { 'Content-Type': "'application/problem+json'" },
        templates: { 'application/json': JSON.stringify({ type: 'about:blank', title, status, code, detail }) },
      });
    }
  }
}

function onlyThrough(endpoint: IVpcEndpoint): PolicyDocument {
  const invoke = { principals: [new AnyPrincipal()], actions: ['execute-api:Invoke'], resources: ['execute-api:/*'] };
  const conditions = { StringNotEquals: { 'aws:SourceVpce': endpoint.vpcEndpointId } };
  return new PolicyDocument({
    statements: [new PolicyStatement(invoke), new PolicyStatement({ ...invoke, effect: Effect.DENY, conditions })],
  });
}
