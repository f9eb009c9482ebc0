import { describe, expect, it } from 'vitest';
import { logbook, user, wrongTable } from '../support/logs.js';
import { button, confirm, dialog, eventually, field, heading, link, region, testConsole, textOf } from './browser.js';
import { PREFERENCE, STANDING } from './fixtures.js';

const { skip, api, open } = await testConsole();

describe.skipIf(skip)('dreams and reviews in the console', () => {
  it('previews a dream, which changes nothing, and then runs it', async () => {
    const space = 'dreams';
    await api.send(logbook({ space })(wrongTable()));
    const { page } = await open('/dreams', { space });
    await page.getByText('1 session waits for a dream.').waitFor();
    await button(page, 'Preview').click();
    await textOf(region(page, 'Changes')).toContain('use purchases instead');
    await textOf(heading(page)).toMatch(/^Preview of/);
    expect(await link(region(page, 'Changes')).count()).toBe(0);
    expect(await api.notes({ space })).toEqual([]);

    await button(page, 'Dream now').click();
    await textOf(link(region(page, 'Changes'))).toContain('use purchases instead');
    await textOf(heading(page)).toMatch(/^Dream of/);
    expect(await api.notes({ space, kind: 'pitfall' })).toHaveLength(1);
    await link(page.getByRole('main'), 'Dreams').click();
    await page.getByText('No session waits for a dream.').waitFor();
  });

  it('takes keys that come faster than the server answers', async () => {
    const space = 'fast';
    await api.ok('PATCH', `/v1/spaces/${space}`, { mode: 'review' });
    await api.learn(...['u1', 'u2', 'u3'].map((id) => logbook({ space, user: id })([user(PREFERENCE)])));
    const { items } = await api.get('/v1/reviews', { space });
    const { page } = await open('/review', { space });
    // No review is ever read by itself.
    await page.route('**/v1/reviews/*', (route) => route.request().method() !== 'GET' && route.continue());

    await page.keyboard.type('jjkjrNot so.\n');

    await eventually(async () => (await api.get('/v1/reviews', { space, state: 'rejected' })).items).toMatchObject([
      { id: items[2].id, decided: { reason: 'Not so.' } },
    ]);
  });

  it('moves through the queue, approves one item in other words and rejects the next', async () => {
    const space = 'reviews';
    const log = logbook({ space, user: 'u1' });
    await api.ok('PATCH', `/v1/spaces/${space}`, { mode: 'review' });
    await api.learn(log([user(PREFERENCE)]), log([user(STANDING)]));
    const { items } = await api.get('/v1/reviews', { space });
    const [first, second] = items.map(({ changes }) => changes[0].proposed);
    const { page } = await open('/review', { space });
    const proposed = region(page, 'Proposed');
    await textOf(proposed).toContain(first.text);
    await page.keyboard.press('j');
    await textOf(proposed).toContain(second.text);
    await page.keyboard.press('k');
    await textOf(proposed).toContain(first.text);

    await page.keyboard.press('e');
    expect(await field(dialog(page), 'Text').inputValue()).toBe(first.text);
    await field(dialog(page), 'Text').fill('As the reviewer puts it.');
    await page.keyboard.press('Control+Enter');
    await textOf(proposed).toContain(second.text);
    await button(page, 'Reject').click();
    await confirm(page, 'Reject');
    await page.getByText('Nothing waits for you').waitFor();
    expect(await api.notes({ space })).toMatchObject([{ text: 'As the reviewer puts it.', status: 'verified' }]);
    expect(await api.notes({ space, status: 'revoked' })).toMatchObject([{ text: second.text }]);

    await field(page, 'State').selectOption('Rejected');
    await textOf(link(page.getByRole('list', { name: 'Queue' }))).toBe(second.text);
  });
});
