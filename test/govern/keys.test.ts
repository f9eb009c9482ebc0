import { describe, expect, it } from 'vitest';
import { eraseKeys, keysHeldBy } from '../../lib/memory/govern/erase/erase-access.js';
import { holderKey } from '../../lib/memory/govern/keys/key-store.js';
import { DAY, HOUR, isoTime } from '../../lib/memory/ports/clock.js';
import { filesHolding } from '../capture/fixtures.js';
import { ManualClock } from '../support/manual-clock.js';
import { testSomni } from '../support/test-somni.js';

async function withOneKey(request = (_inDays) => ({})) {
  const clock = new ManualClock();
  const somni = testSomni({ adapt: (ports) => ({ ...ports, clock }) });
  const inDays = (days) => isoTime(clock.now() + days * DAY);
  const { id, key } = await somni.post('/v1/keys', { role: 'agent', ...request(inDays) });
  const path = `/v1/keys/${id}`;
  const statuses = (...secrets) =>
    Promise.all(secrets.map(async (secret) => (await somni.as(secret).request('GET', '/v1/me')).status));
  const rotate = async (body) => (await somni.post(`${path}/rotate`, body)).key;
  return { somni, clock, inDays, id, key, path, statuses, rotate };
}

describe('a key', () => {
  it('stops when it expires, says so, and can be given more time', async () => {
    const { somni, clock, key, path, statuses } = await withOneKey((inDays) => ({ expiresAt: inDays(1) }));
    clock.advance(DAY - 1);
    expect(await statuses(key)).toEqual([200]);
    clock.advance(1);
    expect((await somni.as(key).request('GET', '/v1/me')).body).toMatchObject({
      status: 401,
      detail: expect.stringContaining('expired'),
    });
    expect(await somni.ok('PATCH', path, { expiresAt: null })).not.toHaveProperty('expiresAt');
    expect(await statuses(key)).toEqual([200]);
  });

  it('has its new scope at its next request, under its old secret too', async () => {
    const { somni, key, path, rotate } = await withOneKey(() => ({ role: 'admin', name: 'bot' }));
    const fresh = await rotate({ graceSeconds: 60 });
    expect(await somni.ok('PATCH', path, { role: 'agent', spaces: ['shop'] })).toMatchObject({ name: 'bot' });
    for (const secret of [key, fresh]) {
      expect(await somni.as(secret).get('/v1/me')).toMatchObject({ role: 'agent', spaces: ['shop'] });
    }
    await somni.ok('PATCH', path, { spaces: null });
    expect(await somni.as(fresh).get('/v1/me')).not.toHaveProperty('spaces');
  });

  it.each([
    ['POST', '/v1/keys', { role: 'agent', expiresAt: '2020-01-01' }, 'expiresAt'],
    ['POST', '/v1/keys', { role: 'agent', expiresAt: 'soon' }, 'expiresAt'],
    ['POST', 'KEY/rotate', { graceSeconds: 31 * 86_400 }, 'graceSeconds'],
    ['PATCH', 'KEY', { user: 'bo' }, 'user'],
    ['PATCH', 'KEY', { spaces: [] }, 'spaces'],
    ['PATCH', 'KEY', {}, 'role'],
  ])('refuses %s %s %j', async (method, route, body, field) => {
    const { somni, path } = await withOneKey();
    const answer = await somni.request(method, route.replace('KEY', path), body);
    expect(answer.body).toMatchObject({ status: 400, detail: expect.stringContaining(field) });
  });
});

describe('rotation', () => {
  it('keeps the id, stops the old secret at once, and stores neither', async () => {
    const { somni, id, key, statuses, rotate } = await withOneKey();
    const fresh = await rotate(undefined);
    expect(await statuses(key, fresh)).toEqual([401, 200]);
    expect((await somni.as(fresh).get('/v1/me')).author).toBe(`key:${id}`);
    expect([key, fresh].flatMap((secret) => filesHolding(somni.folder, secret))).toEqual([]);
  });

  it('spares the old secret until the grace period, another rotation or a revocation ends it', async () => {
    const { somni, clock, key, path, statuses, rotate } = await withOneKey();
    const second = await rotate({ graceSeconds: 3600 });
    expect(await statuses(key, second)).toEqual([200, 200]);
    clock.advance(HOUR);
    expect(await statuses(key, second)).toEqual([401, 200]);
    const third = await rotate({ graceSeconds: 3600 });
    const fourth = await rotate({ graceSeconds: 3600 });
    expect(await statuses(key, second, third, fourth)).toEqual([401, 401, 200, 200]);
    await somni.ok('DELETE', path);
    expect(await statuses(third, fourth)).toEqual([401, 401]);
  });

  it('of an expired key needs a new expiry, and does not revive the old secret', async () => {
    const { somni, clock, inDays, key, path, statuses, rotate } = await withOneKey((at) => ({ expiresAt: at(1) }));
    clock.advance(2 * DAY);
    expect((await somni.request('POST', `${path}/rotate`, {})).body.field).toBe('expiresAt');
    expect(await statuses(key, await rotate({ graceSeconds: 3600, expiresAt: inDays(1) }))).toEqual([401, 200]);
  });

  it('that races with others leaves one secret', async () => {
    const { key, statuses, rotate } = await withOneKey();
    const secrets = await Promise.all([rotate({}), rotate({}), rotate({})]);
    expect((await statuses(key, ...secrets)).sort()).toEqual([200, 401, 401, 401]);
  });
});

it("erasing a user's keys revokes them, forgets whose they were, and leaves the others", async () => {
  const { somni, key, statuses, rotate } = await withOneKey(() => ({ user: 'quince', name: 'Of quince' }));
  const fresh = await rotate({ graceSeconds: 60, reason: 'quince lost a phone' });
  const revoked = await somni.post('/v1/keys', { role: 'agent', user: 'quince' });
  await somni.ok('DELETE', `/v1/keys/${revoked.id}`);
  const others = [{ user: 'bo' }, {}, { user: 'quince', tenant: 'other' }];
  const kept = await Promise.all(
    others.map(async (ties) => (await somni.post('/v1/keys', { role: 'agent', ...ties })).key),
  );

  const holder = holderKey('default', 'quince');
  const erase = async () => {
    const held = await keysHeldBy(somni.memory.table, 'default', holder);
    await eraseKeys(somni.memory, 'default', holder, 'key:root');
    return held.length;
  };
  expect([await erase(), await erase()]).toEqual([1, 0]);
  expect(await statuses(key, fresh, ...kept)).toEqual([401, 401, 200, 200, 200]);
  const { items } = await somni.get('/v1/audit');
  expect(JSON.stringify([items, await somni.get('/v1/keys')])).not.toContain('quince');
  expect(items.filter(({ erased }) => erased)).toHaveLength(4);
  expect(items.filter(({ user }) => user === 'bo')).toHaveLength(1);
});
