import { describe, expect, it } from 'vitest';
import { logbook, wrongTable } from '../support/logs.js';
import { button, confirm, dialog, eventually, field, link, region, testConsole, textOf } from './browser.js';

const { skip, api, open } = await testConsole();

const report = (page, name) => textOf(page.getByRole('status').filter({ hasText: `${name}:` }));
const sessionsOf = async (space) => (await api.get('/v1/sessions', { space })).items;

async function choose(page, name: string, text: string) {
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), button(page, 'Choose files').click()]);
  await chooser.setFiles({ name, mimeType: 'application/octet-stream', buffer: Buffer.from(text) });
}

async function drop(page, name: string, text: string) {
  const dataTransfer = await page.evaluateHandle(
    ([name, text]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], name));
      return transfer;
    },
    [name, text],
  );
  await page.getByText('Drop a log file to import it.').dispatchEvent('drop', { dataTransfer });
}

describe.skipIf(skip)('importing in the console', () => {
  it('takes a chosen file once, however often it is chosen', async () => {
    const text = JSON.stringify(logbook()(wrongTable(), { session: 'monday' }));
    const { page } = await open('/sessions', { space: 'chosen' });
    await choose(page, 'monday.json', text);
    await confirm(page, 'Import');
    await report(page, 'monday.json').toContain('5 new events from 1 session');
    await link(page, 'monday').waitFor();

    await choose(page, 'monday.json', text);
    await confirm(page, 'Import');
    await report(page, 'monday.json').toMatch(/0 new events.*5 events had been stored already/);
    expect(await sessionsOf('chosen')).toMatchObject([{ session: 'monday', eventCount: 5 }]);
  });

  it('says why a dropped file is no log, and takes one of another format for the user that is named', async () => {
    const space = 'dropped';
    const { page } = await open('/sessions', { space });
    await drop(page, 'list.txt', 'Milk and eggs');
    await confirm(page, 'Import');
    await textOf(page.getByRole('alert')).toMatch(/^list\.txt:.*Line 1: is not a JSON object/s);
    expect(await sessionsOf(space)).toEqual([]);

    const messages = [
      { role: 'user', content: 'Where is my parcel?' },
      { role: 'assistant', tool_calls: [{ id: 'c1', type: 'function', function: { name: 'track', arguments: '{}' } }] },
      { role: 'tool', tool_call_id: 'c1', content: 'At the depot.' },
    ];
    await drop(page, 'chat.json', JSON.stringify({ messages }));
    await field(dialog(page), 'User').fill('u7');
    await confirm(page, 'Import');
    await report(page, 'chat.json').toContain('3 new events from 1 session, read as openai');
    const [{ session, user }] = await sessionsOf(space);
    expect(user).toBe('u7');
    await link(page, session).click();
    await textOf(region(page, 'Timeline')).toContain('At the depot.');
  });

  it('splits JSON Lines of more events than a request takes, and names a bad line by its place in the file', async () => {
    const events = Array.from({ length: 1300 }, (_, n) => ({ id: `e${n}`, type: 'state', text: 'idle' }));
    const lines = Array.from({ length: 8 }, (_, n) => JSON.stringify({ session: `s${n}`, events }));
    const { page } = await open('/sessions', { space: 'large' });
    await choose(page, 'week.jsonl', [...lines, '{"session": "cut short'].join('\n'));
    await confirm(page, 'Import');
    await report(page, 'week.jsonl').toMatch(/10,400 new events from 8 sessions.*Line 9:/s);
    await eventually(async () => (await sessionsOf('large')).map(({ eventCount }) => eventCount)).toEqual(
      lines.map(() => events.length),
    );
  });
});
