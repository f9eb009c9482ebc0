import { describe, expect, it } from 'vitest';
import {
  button,
  confirm,
  dialog,
  eventually,
  field,
  heading,
  link,
  queryOf,
  region,
  testConsole,
  textOf,
} from './browser.js';

const { skip, api, open } = await testConsole();

const write = (space, text, more = {}) => api.post('/v1/notes', { space, kind: 'fact', text, ...more });
const stored = ({ id }) => api.get(`/v1/notes/${id}`);
const [FIRST, SECOND] = ['Refunds take five days.', 'Refunds take three days.'];

describe.skipIf(skip)('notes in the console', () => {
  it('are written, edited, pinned, revoked, restored and returned to a version', async () => {
    const space = 'life';
    const { page } = await open('/notes', { space });
    await button(page, 'New note').click();
    await field(dialog(page), 'Text').fill(FIRST);
    await confirm(page, 'Save');
    await textOf(heading(page)).toBe('Fact');
    const [note] = await api.notes({ space });

    await button(page, 'Edit').click();
    await field(dialog(page), 'Text').fill(SECOND);
    await confirm(page, 'Save');
    await textOf(region(page, 'Versions').getByRole('insertion')).toBe('three');
    expect(await stored(note)).toMatchObject({ text: SECOND, version: 2 });

    await button(page, 'Pin').click();
    await button(page, 'Unpin').waitFor();
    expect((await stored(note)).pinned).toBe(true);

    await button(page, 'Revoke').click();
    await field(dialog(page), 'Reason').fill('Out of date.');
    await confirm(page, 'Revoke');
    await page.getByText('It is revoked, so agents are not given it.').waitFor();
    expect(await stored(note)).toMatchObject({ status: 'revoked', reason: 'Out of date.' });

    await button(page, 'Restore').click();
    await confirm(page, 'Restore');
    await button(page, 'Revoke').waitFor();
    expect(await stored(note)).toMatchObject({ status: 'verified', text: SECOND });

    await button(page, 'Return to v1').click();
    await confirm(page, 'Return to it');
    await page.getByText('Version 6', { exact: true }).waitFor();
    expect(await stored(note)).toMatchObject({ status: 'verified', text: FIRST });
  });

  it("lose neither what was typed nor another's change in a version conflict", async () => {
    const note = await write('conflict', FIRST);
    const { page, seen } = await open(`/notes/${note.id}`, { space: 'conflict' });
    await button(page, 'Edit').click();
    await field(dialog(page), 'Text').fill(SECOND);
    await field(dialog(page), 'Reason').fill('A new bank.');
    await api.ok('PATCH', `/v1/notes/${note.id}`, { version: 1, text: 'Refunds take a week.', tags: ['billing'] });

    await button(dialog(page), 'Save').click();
    await textOf(dialog(page)).toMatch(/It has changed meanwhile.*Refunds take a week/);
    expect(await field(dialog(page), 'Text').inputValue()).toBe(SECOND);
    expect((await stored(note)).version).toBe(2);
    await confirm(page, 'Save');
    expect(await stored(note)).toMatchObject({ version: 3, text: SECOND, tags: ['billing'], reason: 'A new bank.' });
    expect(seen.refusals).toEqual([`409 PATCH /v1/notes/${note.id}`]);
  });

  it('are filtered in a way that survives a reload', async () => {
    const space = 'filters';
    await write(space, FIRST, { tags: ['billing'] });
    await write(space, 'Refunds go to the card that paid.');
    await write(space, 'Invoices go out on Mondays.', { tags: ['billing'] });
    await write(space, 'For refunds, look the order up first.', { kind: 'procedure', tags: ['billing'] });
    const { page } = await open('/notes', { space });
    const listed = () => eventually(() => link(page.getByRole('main').getByRole('listitem')).allInnerTexts());
    await field(page, 'Search notes').fill('refunds');
    await field(page, 'Kind').selectOption('fact');
    await field(page, 'Tag').fill('billing');
    await listed().toEqual([FIRST]);
    expect(queryOf(page)).toEqual({ space, q: 'refunds', kind: 'fact', tag: 'billing' });

    await page.reload();
    await listed().toEqual([FIRST]);
    expect(await field(page, 'Search notes').inputValue()).toBe('refunds');
    await field(page, 'Kind').selectOption('pitfall');
    await button(page, 'Clear the filters').click();
    await listed().toHaveLength(4);
  });

  it('are reached from an entity of the graph, and from the digest', async () => {
    const space = 'graph';
    const relations = [{ subject: 'checkout', predicate: 'writes to', object: 'ledger' }];
    const note = await write(space, 'The checkout writes to the ledger.', { relations });
    const other = await write(space, 'The mailer retries twice.', { entities: ['mailer'] });
    const { page } = await open('/knowledge/graph', { space });
    await textOf(region(page, 'Graph')).toContain('writes to');
    await link(region(page, 'Graph'), /^ledger/)
      .getByText('ledger', { exact: true })
      .click();
    await textOf(link(region(page, 'Notes about ledger').getByRole('listitem'))).toBe(note.text);
    await link(page, note.text).click();
    await page.getByText(note.id).waitFor();

    await page.goBack();
    await link(page, 'Digest').click();
    await link(region(page, 'Digest'), /The mailer/).click();
    await page.getByText(other.id).waitFor();
  });
});
