import { randomUUID } from 'node:crypto';
import { text } from 'node:stream/consumers';
import { CreateSecretCommand, SecretsManagerClient } from '@aws-sdk/client-secrets-manager';
import { CreateQueueCommand, ReceiveMessageCommand, SendMessageCommand, SQSClient } from '@aws-sdk/client-sqs';
import { expect } from 'vitest';
import { MODEL_FUNCTION_OUTPUT, OUTPUTS, serviceStackName } from '../../lib/runtime/aws/contract.js';
import type { Service } from '../services/service.js';
import { mockServer, testCli } from '../support/run-cli.js';

const tag = (name: string, ...content: string[]): string => `<${name}>${content.join('')}</${name}>`;

/** The command and a deployment for it: queues and a secret in moto, and mocks of the stack, the API and Lambda. */
export async function commandOn(moto: Service) {
  const adminKey = randomUUID();
  const [sqs, secrets] = [new SQSClient({ endpoint: moto.url }), new SecretsManagerClient({ endpoint: moto.url })];
  const secret = await secrets.send(new CreateSecretCommand({ Name: randomUUID(), SecretString: adminKey }));
  const api = await mockServer((request, response) => {
    response.writeHead(request.headers.authorization === `Bearer ${adminKey}` ? 200 : 401).end('{}');
  });
  const outputs = {
    apiUrl: `${api.url}/live/`,
    adminSecretArn: secret.ARN,
    indexFunctionName: 'index',
    doctorFunctionName: 'doctor',
  };
  for (const output of Object.keys(OUTPUTS).filter((name) => !(name in outputs))) {
    outputs[output] = (await sqs.send(new CreateQueueCommand({ QueueName: randomUUID() }))).QueueUrl;
    expect(outputs[output]).toContain(moto.url);
  }

  const stack = { status: 'CREATE_COMPLETE', hasModel: false };
  const stacks = await mockServer(async (request, response) => {
    const { Action, StackName } = Object.fromEntries(new URLSearchParams(await text(request)));
    if (StackName !== serviceStackName('dev')) {
      const error = tag(
        'Error',
        tag('Code', 'ValidationError'),
        tag('Message', `Stack with id ${StackName} does not exist`),
      );
      return response.writeHead(400).end(tag('ErrorResponse', error));
    }
    const listed = Object.entries(outputs).map(([output, value]) =>
      tag('member', tag('OutputKey', `Somni${OUTPUTS[output]}1A2B`), tag('OutputValue', value)),
    );
    if (stack.hasModel)
      listed.push(tag('member', tag('OutputKey', MODEL_FUNCTION_OUTPUT), tag('OutputValue', 'dream')));
    const functions = ['index', 'doctor', 'schedule'].map((name) =>
      tag('member', tag('ResourceType', 'AWS::Lambda::Function'), tag('PhysicalResourceId', name)),
    );
    const result =
      Action === 'DescribeStacks'
        ? tag('Stacks', tag('member', tag('StackStatus', stack.status), tag('Outputs', ...listed)))
        : tag('StackResourceSummaries', ...functions);
    return response.end(tag(`${Action}Response`, tag(`${Action}Result`, result)));
  });

  const invoked = [];
  const handlers = {
    doctor: () => ({ model: { state: 'off' }, index: { state: 'ok' } }),
    dream: (_event: object) => ({}),
    index: () => ({}),
    schedule: () => ({}),
  };
  const lambda = await mockServer(async (request, response) => {
    const [, name, operation] = /functions\/(\w+)\/(\w+)/.exec(request.url);
    const TargetArn = `arn:aws:sqs:us-east-1:123456789012:${outputs.scheduleDeadLetterUrl.split('/').at(-1)}`;
    if (operation === 'configuration')
      return response.end(JSON.stringify(name === 'schedule' ? { DeadLetterConfig: { TargetArn } } : {}));
    const event = JSON.parse(await text(request));
    invoked.push([name, event]);
    const result = await handlers[name](event);
    return response
      .writeHead(200, result.errorMessage ? { 'x-amz-function-error': 'Unhandled' } : {})
      .end(JSON.stringify(result));
  });

  const cli = testCli({
    AWS_ACCESS_KEY_ID: 'testing',
    AWS_SECRET_ACCESS_KEY: 'testing',
    AWS_REGION: 'us-east-1',
    AWS_EC2_METADATA_DISABLED: 'true',
    AWS_ENDPOINT_URL: moto.url,
    AWS_ENDPOINT_URL_CLOUDFORMATION: stacks.url,
    AWS_ENDPOINT_URL_LAMBDA: lambda.url,
  });
  const put = (output: string, body: unknown) =>
    sqs.send(new SendMessageCommand({ QueueUrl: outputs[output], MessageBody: JSON.stringify(body) }));
  const peek = async (output: string) => {
    const asked = { QueueUrl: outputs[output], MaxNumberOfMessages: 10, VisibilityTimeout: 0 };
    return ((await sqs.send(new ReceiveMessageCommand(asked))).Messages ?? []).map(({ Body }) => JSON.parse(Body));
  };
  return { ...cli, adminKey, api, stack, handlers, invoked, put, peek };
}
