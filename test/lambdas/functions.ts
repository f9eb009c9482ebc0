import { randomUUID } from 'node:crypto';
import { CreateSecretCommand, SecretsManagerClient } from '@aws-sdk/client-secrets-manager';
import { DeleteMessageCommand, ReceiveMessageCommand } from '@aws-sdk/client-sqs';
import { expect, onTestFinished, vi } from 'vitest';
import type { FunctionName } from '../../lib/runtime/aws/contract.js';
import { startFaultProxy } from '../services/moto-proxy.js';
import { openBlobs, openQueue, openRawLog, openTable } from '../services/moto-storage.js';
import type { Service } from '../services/service.js';
import { closedUrl } from '../support/run-cli.js';

export function lambdaContext(remainingMs = 600_000) {
  const arn = 'arn:aws:lambda:us-east-1:123456789012:function:test';
  return { awsRequestId: randomUUID(), invokedFunctionArn: arn, getRemainingTimeInMillis: () => remainingMs };
}

/** Starts the functions cold with these variables, and collects what they write. */
export function coldStart(variables: Record<string, string>) {
  vi.resetModules();
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  const lines: string[] = [];
  const collect = (text) => lines.push(String(text)) > 0;
  const spies = [process.stdout, process.stderr].map((stream) => vi.spyOn(stream, 'write').mockImplementation(collect));
  onTestFinished(() => {
    for (const spy of spies) spy.mockRestore();
    vi.unstubAllEnvs();
    vi.useRealTimers();
  });
  const entries = () => lines.filter((line) => line.startsWith('{')).map((line) => JSON.parse(line));
  return {
    invoke: async (name: FunctionName, event: object = {}, remainingMs: number | undefined = undefined) =>
      (await import(`../../lambdas/${name}.ts`)).handler(event, lambdaContext(remainingMs)),
    output: () => lines.join(''),
    entries,
    metric: (name: string): number[] => entries().flatMap((entry) => (entry._aws ? (entry[name] ?? []) : [])),
  };
}

/** What a REST API sends for `/{proxy+}`. */
export function proxyEvent(method: string, target: string, key: string, body: unknown = undefined) {
  const { pathname: path, searchParams } = new URL(target, 'https://api.test');
  const headers = { authorization: `Bearer ${key}`, 'content-type': 'application/json' };
  return {
    resource: '/{proxy+}',
    path,
    pathParameters: { proxy: path.slice(1) },
    httpMethod: method,
    headers,
    multiValueHeaders: Object.fromEntries(Object.entries(headers).map(([name, value]) => [name, [value]])),
    queryStringParameters: Object.fromEntries(searchParams),
    requestContext: { requestId: 'gateway-request', domainName: 'api.test', stage: 'live', path: `/live${path}` },
    body: body === undefined ? null : JSON.stringify(body),
    isBase64Encoded: false,
  };
}

/** The functions on fresh resources in moto, behind a proxy for faults. Their index is down. */
export async function functionsOn(moto: Service, overrides: Record<string, string> = {}) {
  const proxy = await startFaultProxy(moto);
  onTestFinished(proxy.stop);
  const [main, keys, evidence, raw, dreams] = [
    await openTable(proxy),
    await openTable(proxy),
    await openBlobs(proxy),
    await openRawLog(proxy),
    await openQueue(proxy),
  ];
  // The SDK sends a queue's calls to the host in its URL.
  expect(dreams.queueUrl).toContain(proxy.url);
  const adminKey = randomUUID();
  const secrets = new SecretsManagerClient({ endpoint: proxy.url });
  const { ARN } = await secrets.send(new CreateSecretCommand({ Name: randomUUID(), SecretString: adminKey }));
  const functions = coldStart({
    AWS_ENDPOINT_URL: proxy.url,
    SOMNI_TABLE: main.tableName,
    SOMNI_SEALING_TABLE: keys.tableName,
    SOMNI_EVIDENCE_BUCKET: evidence.bucket,
    SOMNI_RAW_BUCKET: raw.options.bucket,
    SOMNI_RAW_STREAM: raw.options.streamName,
    SOMNI_ARRIVALS_QUEUE_URL: raw.options.arrivalsQueue.url,
    SOMNI_DREAM_QUEUE_URL: dreams.queueUrl,
    SOMNI_INDEX_URL: await closedUrl(),
    SOMNI_INDEX_NAME: 'somni',
    SOMNI_ADMIN_SECRET: ARN,
    SOMNI_DEPLOYMENT: 'test',
    ...overrides,
  });

  const request = async (method: string, target: string, body: unknown = undefined, more: object = {}) => {
    const name = method === 'POST' && ['/v1/logs', '/otlp/v1/traces'].includes(target) ? 'capture' : 'api';
    const result = await functions.invoke(name, { ...proxyEvent(method, target, adminKey, body), ...more });
    return { status: result.statusCode, body: JSON.parse(result.body) };
  };
  const receive = async (QueueUrl: string) => {
    const asked = { QueueUrl, MaxNumberOfMessages: 10, MessageSystemAttributeNames: ['All' as const] };
    const { Messages = [] } = await dreams.sqs.send(new ReceiveMessageCommand(asked));
    return Messages.map((message) => ({
      messageId: message.MessageId,
      receiptHandle: message.ReceiptHandle,
      body: message.Body,
      attributes: message.Attributes,
    }));
  };
  /** Hands a function the waiting messages, as its event source would, and gives the bodies of those that failed. */
  const deliver = async (name: 'sanitize' | 'dream', remainingMs: number | undefined = undefined) => {
    const QueueUrl = name === 'dream' ? dreams.queueUrl : raw.options.arrivalsQueue.url;
    const Records = await receive(QueueUrl);
    expect(Records).not.toEqual([]);
    const { batchItemFailures } = await functions.invoke(name, { Records }, remainingMs);
    const failed = Records.filter(({ messageId }) =>
      batchItemFailures.some((item) => item.itemIdentifier === messageId),
    );
    for (const { receiptHandle: ReceiptHandle } of Records.filter((record) => !failed.includes(record))) {
      await dreams.sqs.send(new DeleteMessageCommand({ QueueUrl, ReceiptHandle }));
    }
    return failed.map(({ body }) => body);
  };
  return { ...functions, request, deliver, proxy, adminKey, secrets, secretArn: ARN, main, evidence, raw, dreams };
}
