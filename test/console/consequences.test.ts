import { describe, expect, it } from 'vitest';
import { logbook, user, wrongTable } from '../support/logs.js';
import { button, confirm, dialog, eventually, field, link, queryOf, region, testConsole, textOf } from './browser.js';

const { skip, api, open } = await testConsole();

const texts = async (query) => (await api.notes(query)).map(({ text }) => text);

describe.skipIf(skip)('what the console says before a change, and keeps after one', () => {
  it('says that rejecting a mass change revokes the successors, and warns when one is restored', async () => {
    const space = 'mass';
    await api.ok('PATCH', `/v1/spaces/${space}`, { massChangeNotes: 3 });
    const books = ['u1', 'u2', 'u3'].map((id) => logbook({ space, user: id }));
    await api.learn(...books.map((log) => log([user('I live in Paris.')])));
    await api.learn(...books.map((log) => log([user('I live in Berlin.')])));
    const { page, go } = await open('/review', { space, kind: 'mass_change' });
    await textOf(region(page, 'Changes')).toContain('Fact to be superseded');
    expect(await region(page, 'Changes').getByRole('blockquote').count()).toBe(6);
    await page.keyboard.press('r');
    await textOf(dialog(page)).toMatch(/3 notes will stay in use.*replace one is revoked/);
    await confirm(page, 'Reject');
    expect(await texts({ space })).toEqual(Array(3).fill('I live in Paris.'));

    await go('/review', { space, state: 'rejected' });
    await textOf(page.getByRole('list', { name: 'Queue' })).toContain('were kept');
    const [berlin] = await api.notes({ space, status: 'revoked' });
    await go(`/notes/${berlin.id}`, { space });
    await button(page, 'Restore').click();
    await textOf(dialog(page)).toContain('I live in Paris.');
  });

  it('tells a removal from a new note, and calls an edit of it keeping', async () => {
    const space = 'removal';
    const log = logbook({ space, user: 'u1' });
    await api.learn(log([user('I live in Oslo.')]));
    await api.ok('PATCH', `/v1/spaces/${space}`, { mode: 'review' });
    await api.learn(log([user('I no longer live in Oslo.')]));
    const { page } = await open('/review', { space });
    await textOf(page.getByRole('list', { name: 'Queue' })).toContain('Removal');
    await region(page, 'In use now, and would go').waitFor();
    await page.keyboard.press('e');
    await confirm(page, 'Save and keep it');
    expect(await api.notes({ space })).toMatchObject([{ text: 'I live in Oslo.', status: 'verified' }]);
  });

  it('keeps an edit and shows the refusal when someone else decided first', async () => {
    const space = 'race';
    const log = logbook({ space, user: 'u1' });
    await api.ok('PATCH', `/v1/spaces/${space}`, { mode: 'review' });
    await api.learn(log([user('I live in Oslo.')]), log([user('I prefer tea.')]));
    const { page, settled } = await open('/review', { space });
    await page.keyboard.press('e');
    await field(dialog(page), 'Text').fill('My own words.');
    const { items } = await api.get('/v1/reviews', { space });
    await api.ok('POST', `/v1/reviews/${items[0].id}`, { decision: 'reject' });
    await page.keyboard.press('Control+Enter');
    await textOf(dialog(page).getByRole('alert')).toContain('already rejected');
    await settled();
    expect(await field(dialog(page), 'Text').inputValue()).toBe('My own words.');
  });

  it('keeps unsaved settings across pages, until they are discarded', async () => {
    const { page } = await open('/settings/mode', { space: 'drafts' });
    await field(page, 'Holdout').fill('20');
    await link(page, 'Budgets').click();
    await field(page, 'Tokens').waitFor();
    await page.goBack();
    await eventually(() => field(page, 'Holdout').inputValue()).toBe('20');
    await button(page, 'Discard').click();
    await eventually(() => field(page, 'Holdout').inputValue()).toBe('0');
  });

  it('returns from a note to the list with its filters, and never drops the focus', async () => {
    const space = 'back';
    await api.ok('POST', '/v1/notes', { space, kind: 'fact', text: 'The lid is loose.' });
    const { page } = await open('/notes', { space, kind: 'fact' });
    const focused = () => page.evaluate(() => document.activeElement?.tagName);
    await link(page, 'The lid is loose.').click();
    await eventually(focused).toBe('MAIN');
    await button(page, 'Pin').click();
    await button(page, 'Unpin').waitFor();
    expect(await focused()).toBe('BUTTON');
    await link(page.getByRole('main'), 'Notes').click();
    await eventually(() => queryOf(page)).toEqual({ space, kind: 'fact' });
  });

  it('opens an item, and asks nothing, when a key is pressed over the queue alone', async () => {
    const space = 'narrow';
    await api.ok('PATCH', `/v1/spaces/${space}`, { mode: 'review' });
    await api.learn(logbook({ space, user: 'u1' })([user('I live in Oslo.')]));
    const { page } = await open('/review', { space }, { viewport: { width: 900, height: 700 } });
    await page.keyboard.press('a');
    await region(page, 'Proposed').waitFor();
    expect(await dialog(page).count()).toBe(0);
  });

  it('tries a trigger on earlier calls before it is saved', async () => {
    const space = 'rules';
    await api.learn(logbook({ space })(wrongTable()));
    const before = await texts({ space });
    const { page } = await open('/notes', { space });
    await button(page, 'New note').click();
    await field(dialog(page), 'Kind').selectOption('Pitfall');
    await field(dialog(page), 'Trigger').fill('{"tool": "sql", "when": [{"has": "SELECT"}]}');
    await textOf(dialog(page)).toContain('1 failed and 1 succeeded');
    expect(await texts({ space })).toEqual(before);
  });

  it('warns of an erasure that found nothing, and of a space that holds nothing', async () => {
    await api.send(logbook({ space: 'typos', user: 'u1' })([user('Ship it.')]));
    const { page, go } = await open('/settings/erasure', { space: 'typos' });
    await field(page, 'User').fill('u2');
    await button(page, 'Erase the user…').click();
    await field(dialog(page), /to confirm/).fill('u2');
    await confirm(page, 'Erase for good');
    await page.getByText('Nothing was found to erase.').waitFor();
    await go('/dreams', { space: 'tpyos' });
    await textOf(page.getByRole('main')).toContain('“tpyos” holds no session or note');
  });

  it('leaves the next key no address and no space of the last', async () => {
    const { page } = await open('/playground', { space: 'private', task: 'secret plan' });
    await button(page, 'Sign out').click();
    await field(page, 'Key or token').waitFor();
    expect(queryOf(page)).toEqual({});
    expect(await page.evaluate(() => JSON.stringify([localStorage, sessionStorage]))).not.toContain('private');
  });

  it("imports a data set's rows, and leads to the space that they name", async () => {
    const row = { round: 0, log: logbook({ space: 'named' })([user('Ship it.')]) };
    const { page } = await open('/sessions', { space: 'elsewhere' });
    await field(page, 'Log files').setInputFiles({
      name: 'rows.jsonl',
      mimeType: 'text/plain',
      buffer: Buffer.from(`${JSON.stringify(row)}\n`),
    });
    await confirm(page, 'Import');
    await link(page, 'Go to its dreams').click();
    await page.getByText('1 session waits for a dream.').waitFor();
    expect(queryOf(page).space).toBe('named');
  });
});
