import { gzipSync } from 'node:zlib';
import { PutSecretValueCommand } from '@aws-sdk/client-secrets-manager';
import { describe, expect, it, vi } from 'vitest';
import { MINUTE } from '../../lib/memory/ports/clock.js';
import { sessionKey } from '../../lib/memory/scope.js';
import { said } from '../cli/logs.js';
import { linesOf, otlp, TURN, turn } from '../formats/otel-fixtures.js';
import { startMoto } from '../services/moto.js';
import { refusal } from '../services/moto-proxy.js';
import { optional } from '../services/optional.js';
import { functionsOn, proxyEvent } from './functions.js';

const moto = await optional('moto', startMoto);
const PRIVATE = 'the aardvark ledger';

describe.skipIf(!moto)("the API's functions", () => {
  it('route past a base path, read base64, and keep an encoded id whole', async () => {
    const { request } = await functionsOn(moto);
    const body = Buffer.from(JSON.stringify(said('a/b é', '注文を数えて'))).toString('base64');
    const exact = { resource: '/v1/logs', pathParameters: null, path: '/memory/v1/logs', isBase64Encoded: true, body };
    expect(await request('POST', '/v1/logs', undefined, exact)).toMatchObject({ status: 202, body: { accepted: 1 } });

    const target = `/v1/sessions/${encodeURIComponent('a/b é')}`;
    for (const more of [
      { body: 'ignored' },
      { path: `/v1${target}` },
      { path: `/live${target}`, pathParameters: { proxy: 'v1/sessions/a/b é' } },
    ]) {
      expect((await request('GET', target, undefined, more)).body).toMatchObject({
        session: 'a/b é',
        state: 'received',
      });
    }
  });

  it('hold spans for their root, and answer protobuf in a form that the gateway leaves alone', async () => {
    const { request, invoke, deliver, adminKey } = await functionsOn(moto);
    const path = '/otlp/v1/traces';
    for (const span of turn({ 'session.id': 's1' }))
      expect((await request('POST', path, otlp([span]))).status).toBe(200);
    await deliver('sanitize');
    expect(linesOf((await request('GET', '/v1/sessions/s1')).body.events)).toEqual(TURN);

    const headers = { authorization: `Bearer ${adminKey}`, 'content-type': 'application/x-protobuf' };
    // One resource, with one scope, with one span that has no ids.
    const body = gzipSync(Buffer.from('0a0412021200', 'hex')).toString('base64');
    const binary = { headers, multiValueHeaders: undefined, body, isBase64Encoded: true };
    expect(await invoke('capture', { ...proxyEvent('POST', path, adminKey), ...binary })).toMatchObject({
      statusCode: 200,
      isBase64Encoded: false,
      body: expect.stringContaining('no trace id'),
    });
  });

  it('refuse more sessions than fit the time, and an answer that Lambda could not return', async () => {
    const { request, deliver } = await functionsOn(moto);
    const many = Array.from({ length: 1001 }, (_, n) => said(`s${n}`));
    expect(await request('POST', '/v1/logs', many)).toMatchObject({
      status: 413,
      body: { detail: expect.stringContaining('1000 sessions') },
    });

    // 3.5 MB as a body, and twice that once Lambda has escaped it.
    const events = Array.from({ length: 120 }, (_, n) => ({ id: `e${n}`, type: 'state', text: '\\'.repeat(15_000) }));
    await request('POST', '/v1/logs', { session: 'big', events });
    await deliver('sanitize');
    expect(await request('GET', '/v1/sessions/big')).toMatchObject({
      status: 413,
      body: { code: 'too_large', detail: expect.stringContaining('6 MB') },
    });
  });

  it('answer with a problem when the time runs out', async () => {
    const { invoke, request, proxy, adminKey, metric, output } = await functionsOn(moto);
    await request('GET', '/v1/keys');
    let release: () => void;
    const held = new Promise<void>((resolve) => (release = resolve));
    proxy.on('GetItem', (call) => held.then(() => call.forward()));
    const result = await invoke('api', proxyEvent('POST', '/v1/inject', `not-${adminKey}`, { task: 'x' }), 1100);
    expect([result.statusCode, JSON.parse(result.body).code]).toEqual([504, 'timeout']);
    expect(metric('InjectionErrors')).toEqual([1]);
    release();
    await expect.poll(output, { timeout: 50_000 }).toContain('"status":401');
  });

  it('keep the admin key for a minute, and ride out a short outage of Secrets Manager', async () => {
    const { request, invoke, proxy, secrets, secretArn } = await functionsOn(moto);
    const reads = proxy.on('GetSecretValue');
    const statusWith = async (key) => (await invoke('api', proxyEvent('GET', '/v1/keys', key))).statusCode;
    vi.useFakeTimers({ toFake: ['Date'] });
    await request('GET', '/v1/keys');
    await secrets.send(new PutSecretValueCommand({ SecretId: secretArn, SecretString: 'second' }));
    expect([(await request('GET', '/v1/keys')).status, await statusWith('second'), reads.length]).toEqual([
      200, 401, 1,
    ]);

    vi.setSystemTime(Date.now() + 2 * MINUTE);
    expect([(await request('GET', '/v1/keys')).status, await statusWith('second')]).toEqual([401, 200]);
    proxy.on('GetSecretValue', () => refusal('InternalServiceError', {}, 500));
    vi.setSystemTime(Date.now() + 2 * MINUTE);
    expect(await statusWith('second')).toBe(200);
    vi.setSystemTime(Date.now() + 15 * MINUTE);
    expect(await statusWith('second')).toBe(500);
  });

  it("log ids and count injections, and hold no user's text even when a service quotes it", async () => {
    const { request, proxy, entries, output, metric, adminKey } = await functionsOn(moto);
    await request('POST', '/v1/logs', said(PRIVATE, PRIVATE, { user: PRIVATE }));
    await request('GET', `/v1/sessions/${PRIVATE}?user=${PRIVATE}`);
    await request('POST', '/v1/notes', { text: `Mind ${PRIVATE}.` });
    expect((await request('POST', '/v1/inject', { task: PRIVATE })).body).toMatchObject({ degraded: true });
    proxy.on('GetItem', () => refusal('ValidationException', { message: `Bad value ${PRIVATE}` }));
    expect((await request('POST', '/v1/inject', { task: PRIVATE })).status).toBe(500);

    const session = sessionKey({ tenant: 'default', space: 'default', user: PRIVATE, session: PRIVATE });
    const answered = entries().filter(({ message }) => message === 'Answered a request.');
    expect(answered[0]).toMatchObject({ request: 'gateway-request', session, route: '/v1/logs', status: 202 });
    expect(answered[1]).toMatchObject({ route: '/v1/sessions/:session', status: 200 });
    expect(answered[2]).not.toHaveProperty('session');
    expect(output()).toContain('DynamoDB: ValidationException');
    for (const secret of ['aardvark', adminKey]) expect(output()).not.toContain(secret);

    const counted = ['NotesAdded', 'Injections', 'InjectionHits', 'InjectionsDegraded', 'InjectionErrors'];
    expect(counted.map(metric)).toEqual([[1], [1], [1], [1], [0, 1]]);
    expect(entries().find((entry) => entry.InjectionLatency !== undefined)).toMatchObject({
      Deployment: 'test',
      _aws: { CloudWatchMetrics: [{ Namespace: 'Somni', Dimensions: [['Deployment']] }] },
    });
  });
});
