import { randomUUID } from 'node:crypto';
import { gunzipSync } from 'node:zlib';
import type { Document } from './assembly.js';
import type { Cloud } from './cloud.js';
import { jsonReply, type Message, type Reply } from './http.js';
import { ACCOUNT, arn } from './names.js';
import type { Stacks } from './stacks.js';

interface Route {
  /** Such as `/v1/logs` or `/{proxy+}`. */
  readonly resource: string;
  readonly method: string;
  readonly functionArn: string;
}

/** API Gateway: a REST API of Lambda proxy integrations, with its stage in the path. */
export class RestApi {
  readonly stage: string;
  private readonly id: string;
  private readonly binaryTypes: readonly string[];
  private readonly routes: readonly Route[];

  constructor(private readonly cloud: Cloud) {
    const { stacks } = cloud;
    const [api] = stacks.ofType('AWS::ApiGateway::RestApi');
    this.id = api.attributes.Ref;
    this.binaryTypes = api.properties.BinaryMediaTypes ?? [];
    this.stage = stacks.ofType('AWS::ApiGateway::Stage')[0].attributes.Ref;
    this.routes = stacks.ofType('AWS::ApiGateway::Method').map(({ properties }) => ({
      resource: pathOf(stacks, properties.ResourceId) || '/',
      method: properties.HttpMethod,
      functionArn: /functions\/(.+)\/invocations/.exec(properties.Integration.Uri)?.[1],
    }));
  }

  async answer(message: Message): Promise<Reply> {
    const url = new URL(message.path, 'http://api');
    const [, stage, ...parts] = url.pathname.split('/');
    const path = `/${parts.join('/')}`;
    const route = stage === this.stage ? this.route(message.method, path) : undefined;
    if (!route) return jsonReply(403, { message: 'Missing Authentication Token' });

    const { iam, proxy } = this.cloud;
    const source = arn('execute-api', `${this.id}/${stage}/${message.method}${path}`);
    const accepted = iam.functionAccepts(route.functionArn, 'apigateway.amazonaws.com', source);
    if (!proxy.judge(this.id, { action: 'lambda:InvokeFunction', resource: route.functionArn }, accepted)) {
      return jsonReply(500, { message: 'Internal server error' });
    }
    const { result } = await this.cloud.lambda(route.functionArn).invoke(this.eventOf(message, url, path, route));
    if (!result?.statusCode) return jsonReply(502, { message: 'Internal server error' });
    const body = Buffer.from(result.body ?? '', result.isBase64Encoded ? 'base64' : 'utf8');
    return { status: result.statusCode, headers: { ...result.headers, ...result.multiValueHeaders }, body };
  }

  /** A resource with this very path comes before a greedy one, and a named method before `ANY`. */
  private route(method: string, path: string): Route | undefined {
    const exact = this.routes.filter(({ resource }) => resource === path);
    const greedy = this.routes
      .filter(({ resource }) => resource.endsWith('+}') && path.startsWith(resource.split('{')[0]))
      .sort((a, b) => b.resource.length - a.resource.length);
    const routes = exact.length > 0 ? exact : greedy;
    return routes.find((route) => route.method === method) ?? routes.find((route) => route.method === 'ANY');
  }

  private eventOf({ method, headers, body: sent }: Message, url: URL, path: string, { resource }: Route): Document {
    // The gateway unpacks a compressed request before it invokes the function.
    const body = headers['content-encoding'] === 'gzip' ? gunzipSync(sent) : sent;
    const type = headers['content-type']?.split(';')[0];
    const isBase64Encoded = body.length > 0 && this.binaryTypes.some((binary) => binary === '*/*' || binary === type);
    const { searchParams: query } = url;
    const orNull = (entries: [string, unknown][]) => (entries.length > 0 ? Object.fromEntries(entries) : null);
    return {
      resource,
      path,
      httpMethod: method,
      headers,
      multiValueHeaders: orNull(Object.entries(headers).map(([name, value]) => [name, [value].flat()])),
      queryStringParameters: orNull([...query]),
      multiValueQueryStringParameters: orNull([...query.keys()].map((name) => [name, query.getAll(name)])),
      pathParameters: resource.endsWith('+}') ? { proxy: path.slice(resource.indexOf('{')) } : null,
      requestContext: {
        accountId: ACCOUNT,
        apiId: this.id,
        domainName: headers.host,
        httpMethod: method,
        identity: { sourceIp: '127.0.0.1' },
        path: url.pathname,
        requestId: randomUUID(),
        resourcePath: resource,
        stage: this.stage,
      },
      body: body.length > 0 ? body.toString(isBase64Encoded ? 'base64' : 'utf8') : null,
      isBase64Encoded,
    };
  }
}

function pathOf(stacks: Stacks, resourceId: string): string {
  if (resourceId.endsWith('.RootResourceId')) return '';
  const { ParentId, PathPart } = stacks.named(resourceId, 'AWS::ApiGateway::Resource').properties;
  return `${pathOf(stacks, ParentId)}/${PathPart}`;
}
