import { describe, expect, it } from 'vitest';
import { button, confirm, dialog, eventually, field, link, region, testConsole, textOf } from './browser.js';

const { skip, api, open } = await testConsole();

const space = 'shop';
const policy = () => api.get(`/v1/spaces/${space}`);
const whoIs = (key) => api.request('GET', '/v1/me', undefined, { authorization: `Bearer ${key}` });

describe.skipIf(skip)('settings in the console', () => {
  it('says that a policy or a session named by dots cannot be opened, and keeps the other settings', async () => {
    const { page } = await open('/settings', { space: '..' });
    await page.getByText("This space's policy cannot be opened").waitFor();
    await link(page, 'Keys').click();
    await button(page, 'New key').waitFor();

    const other = await open('/sessions/view', { space, session: '..' });
    await other.page.getByText('This session cannot be opened').waitFor();
  });

  it('saves what was changed of a policy, and asks before it keeps sessions for less time', async () => {
    const before = await policy();
    const { page, settled } = await open('/settings', { space });
    await page.getByRole('radio', { name: /^Review/ }).check();
    await field(page, 'Holdout').fill('7');
    await api.ok('PATCH', `/v1/spaces/${space}`, { minUsers: 5 });
    await button(page, 'Save').click();
    await page.getByText('Saved.').waitFor();
    expect(await policy()).toEqual({ ...before, mode: 'review', holdout: 0.07, minUsers: 5 });

    await link(page, 'Retention').click();
    await settled();
    await field(page, 'Sessions').and(page.getByRole('spinbutton')).fill('30');
    await button(page, 'Save').click();
    await textOf(dialog(page, 'Keep these for less time?')).toContain('Sessions: 30 days');
    await confirm(page, 'Cancel');
    expect((await policy()).evidenceDays).toBe(before.evidenceDays);
    await button(page, 'Save').click();
    await confirm(page, 'Save');
    expect((await policy()).evidenceDays).toBe(30);

    await settled();
    await field(page, 'Sessions').and(page.getByRole('spinbutton')).fill('');
    await button(page, 'Save').click();
    await eventually(async () => (await policy()).evidenceDays).toBeNull();
  });

  it('creates, rotates and revokes a key, and shows each secret once', async () => {
    const { page } = await open('/settings/keys', { space });
    const takeSecret = async () => {
      const notice = page.getByRole('alert').filter({ hasText: 'Copy the secret of night shift now' }).locator('..');
      const secret = await notice.getByRole('code').innerText();
      await button(page, 'Done').click();
      expect(await page.content()).not.toContain(secret);
      return secret;
    };
    await button(page, 'New key').click();
    await field(dialog(page), 'Name').fill('night shift');
    await field(dialog(page), 'Role').selectOption('reviewer');
    await field(dialog(page), 'Spaces').fill('shop, ops');
    await confirm(page, 'Create');
    const first = await takeSecret();
    expect((await whoIs(first)).body).toMatchObject({ role: 'reviewer', spaces: ['shop', 'ops'] });

    const row = region(page, 'Keys').getByRole('listitem').filter({ hasText: 'night shift' });
    await button(row, 'Rotate').click();
    await confirm(page, 'Rotate');
    const second = await takeSecret();
    expect([(await whoIs(first)).status, (await whoIs(second)).status]).toEqual([401, 200]);

    await button(row, 'Revoke').click();
    await confirm(page, 'Revoke');
    await row.waitFor({ state: 'detached' });
    expect((await whoIs(second)).status).toBe(401);
  });
});
