import { request } from 'node:http';
import { beforeAll, describe, expect, it } from 'vitest';
import { mockServer } from '../support/run-cli.js';
import { button, field, heading, link, region, sections, serve, signIn, testConsole, textOf } from './browser.js';
import { lastNight, PREFERENCE, STANDING } from './fixtures.js';

const { skip, server, api, open, blank } = await testConsole();

const space = 'shop';
const ALL = ['Overview', 'Dreams', 'Review', 'Notes', 'Sessions', 'Playground', 'Knowledge', 'Settings'];
const POLICY_TABS = ['Mode', 'Budgets', 'Retention'];

/** Follows links from the open page, one for each kind of view, and gives the kinds that it reached. */
async function wander({ page, settled }): Promise<string[]> {
  const kindOf = (href) => href.replace(/_[0-9a-f]{16}/, '').replace(/=[^&]*/g, '');
  const found = new Map([['', new URL(page.url()).hash]]);
  for (const href of found.values()) {
    await page.goto(`${server.url}/${href}`);
    await settled();
    expect(await page.getByRole('main').innerText(), href).not.toMatch(/This page needs|No such page/);
    expect(await page.getByRole('alert').allInnerTexts(), href).toEqual([]);
    for (const next of await link(page).evaluateAll((links) => links.map((a) => a.getAttribute('href')))) {
      if (!found.has(kindOf(next))) found.set(kindOf(next), next);
    }
  }
  return [...found.keys()];
}

describe.skipIf(skip)('access to the console', { timeout: 120_000 }, () => {
  let night: Awaited<ReturnType<typeof lastNight>>;
  beforeAll(async () => {
    night = await lastNight(api, space);
    await api.post('/v1/notes', { space: 'other', kind: 'fact', text: 'The office opens at nine.' });
  });

  it('keeps a deep link through a wrong and a right key, and forgets the key on signing out', async () => {
    const { page, go } = await blank();
    await go(`/notes/${night.standing.id}`, { space });
    const deepLink = page.url();
    await signIn(page, 'wrong-key');
    await textOf(page.getByRole('alert')).toMatch(/key/);
    await signIn(page, server.key);
    await textOf(region(page, 'Evidence')).toContain(STANDING);
    expect(page.url()).toBe(deepLink);
    expect(await page.evaluate('JSON.stringify(localStorage)')).not.toContain(server.key);

    await page.reload();
    await button(page, 'Sign out').click();
    await page.reload();
    await textOf(heading(page)).toBe('Sign in');
  });

  it('signs out a key that was revoked, and says why', async () => {
    const { id, key } = await api.post('/v1/keys', { role: 'reviewer' });
    const { page } = await open('/notes', { space }, { key });
    await api.ok('DELETE', `/v1/keys/${id}`);
    await link(page, STANDING).click();
    await textOf(heading(page)).toBe('Sign in');
    const { body } = await api.request('GET', '/v1/me', undefined, { authorization: `Bearer ${key}` });
    await textOf(page.getByRole('alert')).toContain(body.detail);
    expect(await page.content()).not.toContain(STANDING);
    expect(await page.evaluate('JSON.stringify([localStorage, sessionStorage])')).not.toContain(key);
  });

  it.each([
    { rights: { role: 'agent' }, offered: ['Notes', 'Playground', 'Knowledge'], tabs: [], spaces: 2 },
    { rights: { role: 'reviewer' }, offered: ALL, tabs: POLICY_TABS, edits: true, spaces: 2 },
    { rights: { role: 'reviewer', user: 'u1' }, offered: ALL.slice(2), tabs: POLICY_TABS, spaces: 2 },
    {
      rights: { role: 'admin', spaces: [space] },
      offered: ALL,
      tabs: [...POLICY_TABS, 'Erasure', 'Audit'],
      edits: true,
      spaces: 1,
    },
  ])('offers $rights only what it may do', async ({ rights, offered, tabs, edits = false, spaces }) => {
    const { key } = await api.post('/v1/keys', rights);
    const window = await open(`/notes/${night.pitfall.id}`, { space }, { key });
    const { page, go, seen } = window;
    expect((await link(sections(page)).allTextContents()).map((name) => name.replace(/\d+$/, ''))).toEqual(offered);
    expect(await field(page, 'Space').getByRole('option').count()).toBe(spaces);
    expect(await button(page, 'Edit').isVisible()).toBe(edits);
    expect(await wander(window)).toContain('#/knowledge/graph?space&entity');

    await go('/notes', { space });
    expect(await link(page, PREFERENCE).isVisible()).toBe(offered === ALL);
    await go('/settings', { space });
    expect(await link(page.getByRole('navigation', { name: 'Settings' })).allTextContents()).toEqual(tabs);
    expect(await button(page, 'Save').isVisible()).toBe(rights.role === 'admin');
    await go('/dreams', { space });
    expect(await page.getByText('This page needs').isVisible()).toBe(offered !== ALL);
    expect(seen.refusals).toEqual([]);
  });

  it('works under a base path that is opened without its last slash', async () => {
    const proxy = await mockServer((asked, answer) => {
      const { method, headers, url } = asked;
      if (!url.startsWith('/stage')) return void answer.writeHead(404).end();
      const path = url.replace(/^\/stage\/?/, '/');
      const forwarded = request(server.url + path, { method, headers }, (response) =>
        response.pipe(answer.writeHead(response.statusCode, response.headers)),
      );
      asked.pipe(forwarded.on('error', () => answer.destroy()));
    });
    const base = `${proxy.url}/stage`;
    const { page, seen } = await blank({ base });
    await page.goto(`${base}#/knowledge/graph?space=${space}`, { waitUntil: 'commit' });
    await signIn(page, server.key);
    await link(region(page, 'Most often named'), 'purchases').waitFor();
    expect(page.url()).toBe(`${base}/#/knowledge/graph?space=${space}`);
    // Before the page has added the slash, a browser may already look ahead for its files, beside the base path.
    const early = `request: GET ${proxy.url}/assets/`;
    seen.faults.splice(0, Infinity, ...seen.faults.filter((fault) => !fault.startsWith(early)));
  });

  it('says what to do in a new memory, and when the server has gone', async () => {
    const own = await serve();
    const { page } = await open('/overview', {}, { server: own });
    await link(page, 'Import a log').waitFor();
    await own.stop();
    await link(sections(page), 'Notes').click();
    await textOf(page.getByRole('alert')).toContain('Somni does not answer. Check that the server is running');
    await button(page, 'Try again').waitFor();
  });
});
