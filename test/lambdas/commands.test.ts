import { describe, expect, it } from 'vitest';
import { startBedrock } from '../services/bedrock.js';
import { TITAN_MODEL } from '../services/bedrock-titan.js';
import type { ScriptedAnswer } from '../services/model-script.js';
import { startMoto } from '../services/moto.js';
import { optional } from '../services/optional.js';
import { mockServer } from '../support/run-cli.js';
import { coldStart } from './functions.js';
import { commandOn } from './stack.js';

const moto = await optional('moto', startMoto);

const arrival = { Records: [{ s3: { object: { key: 'raw/2026/a+b' } } }] };
const ticket = { tenant: 'default', id: 'd_1' };
const streamFailure = (name) => ({
  requestContext: { functionArn: `arn:aws:lambda:us-east-1:123456789012:function:${name}` },
  DDBStreamBatchInfo: { shardId: 'shard-1', startSequenceNumber: '1', endSequenceNumber: '2' },
});

describe.skipIf(!moto)('the commands for AWS', () => {
  it('pass a sound deployment, and print its admin key alone', async () => {
    const { ok, run, adminKey } = await commandOn(moto);
    const report = await ok(['doctor']);
    expect(report.match(/^ok /gm)).toHaveLength(9);
    expect(report).not.toContain(adminKey);
    expect(await run(['aws', 'admin-key'])).toEqual({ code: 0, stdout: `${adminKey}\n`, stderr: '' });
  });

  it.each([
    ['region', [], { AWS_REGION: '' }, 'set AWS_REGION'],
    ['credentials', [], { AWS_ACCESS_KEY_ID: '', AWS_SECRET_ACCESS_KEY: '' }, 'aws sso login'],
    ['stack', ['--stage', 'prod'], {}, 'cdk deploy'],
  ])('name the fix for a missing %s, and skip what needs it', async (check, flags, env, fix) => {
    const { code, stdout } = await (await commandOn(moto)).run(['doctor', '--json', ...flags], { env });
    const { checks } = JSON.parse(stdout);
    expect(checks.filter(({ state }) => state === 'failed')).toMatchObject([
      { check, fix: expect.stringContaining(fix) },
    ]);
    expect([code, checks.at(-1).state]).toEqual([1, 'skipped']);
  });

  it("name the fix for each of many faults, among them those that the doctor's function finds", async ({
    onTestFinished,
  }) => {
    const { run, api, stack, handlers, put } = await commandOn(moto);
    const bedrock = await startBedrock({ embed: async () => Float32Array.of(1) });
    onTestFinished(bedrock.stop);
    bedrock.fail('deny');
    const index = await mockServer((_request, response) => {
      response
        .writeHead(404, { 'content-type': 'application/json' })
        .end('{"error":{"type":"index_not_found_exception"}}');
    });
    const { invoke } = coldStart({
      AWS_ENDPOINT_URL: bedrock.url,
      SOMNI_INDEX_URL: index.url,
      SOMNI_INDEX_NAME: 'somni',
      SOMNI_EMBEDDING_MODEL: TITAN_MODEL,
      SOMNI_EMBEDDING_DIMENSIONS: '512',
    });
    handlers.doctor = () => invoke('doctor');
    stack.status = 'UPDATE_ROLLBACK_COMPLETE';
    await api.close();
    await put('dreamsDeadLetterUrl', ticket);

    const { code, stdout } = await run(['doctor', '--stage', 'dev', '--json']);
    expect(code).toBe(1);
    expect(Object.fromEntries(JSON.parse(stdout).checks.map(({ check, fix }) => [check, fix]))).toEqual({
      stack: expect.stringContaining("stack's events"),
      api: expect.stringContaining('private API'),
      model: expect.stringContaining('bedrock:InvokeModel'),
      index: expect.stringContaining('`somni aws reindex --stage dev`'),
      'dead letters': expect.stringContaining('--redrive'),
    });
  });

  it.for<[string, ScriptedAnswer, object]>([
    [
      'answers',
      { value: { awake: true } },
      { state: 'ok', detail: expect.stringContaining('claude-sonnet-5-5 answers') },
    ],
    ['is denied', { status: 403 }, { state: 'failed', fix: expect.stringContaining('every region of the profile') }],
    ['calls no tool', { text: 'Yes.' }, { state: 'failed', detail: expect.stringContaining('malformed') }],
  ])("tell when the dreams' model %s", async ([, answer, finding], { onTestFinished }) => {
    const { run, stack, handlers } = await commandOn(moto);
    const bedrock = await startBedrock({ converse: () => answer });
    onTestFinished(bedrock.stop);
    const { invoke } = coldStart({ AWS_ENDPOINT_URL: bedrock.url, SOMNI_MODEL: 'bedrock:anthropic.claude-sonnet-5-5' });
    handlers.dream = (event) => invoke('dream', event);
    stack.hasModel = true;
    const { checks } = JSON.parse((await run(['doctor', '--json'])).stdout);
    expect(checks.find(({ check }) => check === 'dream model')).toMatchObject(finding);
    expect(bedrock.calls).toHaveLength(1);
  });

  it('show dead letters without their bodies, and redrive each kind in its own way', async () => {
    const { ok, run, put, peek, invoked } = await commandOn(moto);
    await put('arrivalsDeadLetterUrl', arrival);
    await put('arrivalsDeadLetterUrl', 'aardvark');
    await put('dreamsDeadLetterUrl', ticket);
    for (const name of ['index', 'index', 'archive']) await put('streamDeadLetterUrl', streamFailure(name));
    for (const input of [{ action: 'sweep' }, {}]) await put('scheduleDeadLetterUrl', input);

    const shown = await ok(['aws', 'dead-letters']);
    expect(shown).toMatch(/arrivals +2 dead letters[\s\S]*raw\/2026\/a b[\s\S]*dream d_1[\s\S]*not archived/);
    expect(shown).not.toContain('aardvark');
    expect(invoked).toEqual([]);

    const { code, stdout, stderr } = await run(['aws', 'dead-letters', '--redrive', '--json']);
    expect([code, stderr]).toEqual([3, expect.stringContaining('purge-queue')]);
    expect(JSON.parse(stdout).items.map(({ redriven }) => redriven)).toEqual([1, 1, 2, 2]);
    expect(invoked).toEqual([
      ['index', { action: 'sweep' }],
      ['schedule', {}],
    ]);
    const queues = ['arrivalsQueue', 'dreamsQueue', 'arrivalsDeadLetter', 'streamDeadLetter', 'scheduleDeadLetter'];
    expect(await Promise.all(queues.map((name) => peek(`${name}Url`)))).toEqual([
      [arrival],
      [ticket],
      ['aardvark'],
      [streamFailure('archive')],
      [],
    ]);
  });

  it('keep a letter whose work fails again', async () => {
    const { run, put, peek, handlers } = await commandOn(moto);
    await put('streamDeadLetterUrl', streamFailure('index'));
    handlers.index = () => ({ errorMessage: 'OpenSearch: down.' });
    expect(await run(['aws', 'dead-letters', '--redrive'])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('OpenSearch: down'),
    });
    expect(await peek('streamDeadLetterUrl')).toHaveLength(1);
  });

  it('reindex over several invocations, drop the index only once, and say how to go on after a failure', async () => {
    const { run, ok, handlers, invoked } = await commandOn(moto);
    const page = { spaces: 1, notes: 2, sessions: 3, unreadable: 0, embedded: 0, vectorsComplete: true };
    const results = [{ ...page, cursor: 'one' }, { errorMessage: 'Down.' }, { ...page, cursor: 'two' }, page];
    handlers.index = () => results.shift();
    expect(await run(['aws', 'reindex', '--recreate'])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('`somni aws reindex --cursor one` does the rest'),
    });
    expect(await ok(['aws', 'reindex', '--cursor', 'one'])).toBe('Indexed 4 notes and 6 sessions in 2 spaces.\n');
    expect(invoked.map(([, { cursor, recreate }]) => [cursor, !!recreate])).toEqual([
      [undefined, true],
      ['one', false],
      ['one', false],
      ['two', false],
    ]);
  });
});
