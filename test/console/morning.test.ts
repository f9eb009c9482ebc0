import { describe, expect, it } from 'vitest';
import { renderWarnings } from '../../lib/client/warnings.js';
import {
  button,
  confirm,
  dialog,
  eventually,
  field,
  heading,
  link,
  region,
  sections,
  testConsole,
  textOf,
} from './browser.js';
import { ADDRESS, BAD_QUERY, CLAIM, lastNight, STANDING } from './fixtures.js';

const { skip, server, api, blank } = await testConsole();

const space = 'shop';
const TASK = 'Sum the total of the purchase table with sql.';

const noteOf = ({ id }) => api.get(`/v1/notes/${id}`, { space });
const context = async () => (await api.inject(TASK, { space, dryRun: true })).context;
const warning = async () => renderWarnings(await api.check('sql', BAD_QUERY, { space, dryRun: true }));
const shown = (page, title) =>
  eventually(() =>
    region(page, title)
      .getByText(/^<somni-memory/)
      .allTextContents(),
  );
const goTo = (page, section) => link(sections(page), new RegExp(`^${section}`)).click();

async function signInByLink({ page }) {
  const [, token] = server.link.split('key=');
  await page.goto(server.link);
  await textOf(heading(page)).toBe('Overview');
  expect(page.url()).toBe(`${server.url}/#/overview?space=${space}`);
  await page.goBack();
  expect(page.url()).not.toContain(token);
  await page.goForward();
}

async function readTheDream({ page, dream }) {
  await textOf(region(page, 'The last dream')).toContain(dream.summary);
  await textOf(region(page, 'Waits for you')).toContain('vault-2');
  await link(page, 'Read the dream').click();
  await textOf(heading(page)).toMatch(/^Dream of /);
  expect(page.url()).toContain(dream.id);
  const { items } = await api.get(`/v1/dreams/${dream.id}/changes`);
  const rows = region(page, 'Changes').getByRole('listitem');
  await eventually(() => rows.count()).toBe(items.length);
  for (const { text } of items) await textOf(rows).toContain(text.replaceAll('`', ''));
  await textOf(rows).toContain('Added pitfall');
}

async function followANoteToItsQuote({ page, pitfall }) {
  const [quote] = pitfall.evidence.filter(({ session, quote }) => session === 'monday' && quote.includes('no such'));
  await link(region(page, 'Changes'))
    .and(page.locator(`[href*="${pitfall.id}"]`))
    .first()
    .click();
  await textOf(heading(page)).toBe('Pitfall');
  const cited = region(page, 'Evidence').getByRole('listitem').filter({ hasText: quote.quote });
  await link(cited, 'Session monday').click();
  await textOf(heading(page)).toBe('Session monday');
  const timeline = region(page, 'Timeline');
  const event = timeline.locator('[aria-current]');
  await textOf(event.getByRole('mark')).toBe(quote.quote);
  await textOf(event).toContain('Error');
  await textOf(region(page, 'Notes that came of it')).toContain(pitfall.text.replaceAll('`', ''));
  await textOf(timeline.getByTitle('Masked by the sanitizer')).toMatch(/^\[email:\w+\]$/);
  expect(await page.content()).not.toContain(ADDRESS);
}

async function settleTheConflictByKeyboard({ page, review, standing }) {
  const entry = link(sections(page), /^Review/);
  await eventually(async () => {
    await page.keyboard.press('Tab');
    return entry.evaluate((element) => element.matches(':focus'));
  }).toBe(true);
  await page.keyboard.press('Enter');
  await textOf(region(page, 'In use now').getByRole('blockquote')).toContain(STANDING);
  await link(region(page, 'In use now'), 'Session setup').waitFor();
  await textOf(region(page, 'Proposed').getByRole('blockquote')).toBe(CLAIM);
  await link(region(page, 'Proposed'), 'Session handover').waitFor();

  await page.keyboard.press('r');
  await dialog(page, 'Reject this?').waitFor();
  await page.keyboard.press('Escape');
  await dialog(page).waitFor({ state: 'detached' });
  expect((await api.get(`/v1/reviews/${review.id}`)).state).toBe('pending');

  await page.keyboard.press('a');
  await dialog(page, 'Approve this?').waitFor();
  // Its letters are shortcuts too, which must rest meanwhile.
  await page.keyboard.type('We moved, read the ticket.');
  await page.keyboard.press('Enter');
  await page.getByText('Nothing waits for you').waitFor();
  expect(await api.get(`/v1/reviews/${review.id}`)).toMatchObject({
    state: 'approved',
    decided: { reason: 'We moved, read the ticket.' },
  });
  expect((await noteOf(standing)).status).toBe('superseded');
  expect(await api.notes({ space, kind: 'fact' })).toMatchObject([{ text: CLAIM, status: 'verified' }]);
}

/** Gives the addresses of both trials. */
async function tryThePlayground({ page, pitfall }) {
  await goTo(page, 'Playground');
  await field(page, 'Task').fill(TASK);
  expect(await context()).toContain(pitfall.text);
  await shown(page, 'Context').toEqual([await context()]);
  await textOf(region(page, 'Why each item is there')).toContain('Pitfall');
  const task = page.url();

  await field(page, /^Budget/).fill('64');
  await textOf(region(page, 'Context')).toContain('Nothing fits.');
  await textOf(region(page, 'Left out')).toContain('no such table');

  await link(page, 'Tool call').click();
  await field(page, 'Tool').fill('sql');
  await field(page, 'Input').fill(JSON.stringify(BAD_QUERY));
  expect(await warning()).toContain('purchases');
  await shown(page, 'Warning').toEqual([await warning()]);
  expect((await noteOf(pitfall)).record.offered).toBe(0);
  // The count does move for an agent, so the check above can fail.
  await api.inject(TASK, { space });
  await eventually(async () => (await noteOf(pitfall)).record.offered).toBe(1);
  return { task, call: page.url() };
}

async function rollBack({ page, dream, pitfall }) {
  await goTo(page, 'Dreams');
  await link(page, dream.summary).click();
  const before = await api.notes({ space, status: 'all' });
  await button(page, 'Roll back').click();
  await textOf(dialog(page).getByRole('listitem')).toContain(pitfall.text.replaceAll('`', ''));
  await confirm(page, 'Cancel');
  expect(await api.notes({ space, status: 'all' })).toEqual(before);
  expect((await api.get(`/v1/dreams/${dream.id}`)).state).toBe('done');

  await button(page, 'Roll back').click();
  await field(dialog(page), 'Reason').fill('The table was renamed.');
  await confirm(page, 'Roll back');
  await page.getByText('Rolled back', { exact: true }).waitFor();
  const { state, rollback } = await api.get(`/v1/dreams/${dream.id}`);
  expect(state).toBe('rolled_back');
  await textOf(region(page, 'Rollback')).toContain(rollback.summary);
  expect(await api.notes({ space, kind: 'pitfall' })).toEqual([]);
}

async function seeThePlaygroundChange({ page }, { task, call }) {
  await page.goto(task);
  await textOf(region(page, 'Context')).toContain('The agent would be given nothing');
  expect(await context()).toBe('');
  await page.goto(call);
  await textOf(region(page, 'Warning')).toContain('The call would pass');
  expect(await warning()).toBe('');
}

async function eraseAUser({ page, preference }) {
  const theirNotes = async () => {
    await goTo(page, 'Notes');
    await field(page, 'Status').selectOption('Any status');
    await link(page, STANDING).waitFor();
    return page.getByRole('main').innerText();
  };
  expect(await theirNotes()).toContain(preference.text);
  await goTo(page, 'Sessions');
  await link(page, 'tuesday').waitFor();

  await goTo(page, 'Settings');
  await link(page, 'Erasure').click();
  await field(page, 'User').fill('u2');
  await button(page, 'Erase the user…').click();
  const name = field(dialog(page), 'Type “u2” to confirm');
  await name.fill('u1');
  await name.press('Control+Enter');
  expect(await button(page, 'Erase for good').isDisabled()).toBe(true);
  expect(await api.session('tuesday', { space, user: 'u2' })).toMatchObject({ state: 'dreamed' });
  await name.fill('u2');
  await confirm(page, 'Erase for good');
  await textOf(region(page, 'Receipt')).toContain('1 session');

  await goTo(page, 'Sessions');
  await link(page, 'monday').waitFor();
  expect(await link(page, 'tuesday').count()).toBe(0);
  expect(await theirNotes()).not.toMatch(/euros|user u2/);
  expect((await api.request('GET', `/v1/sessions/tuesday?space=${space}&user=u2`)).status).toBe(404);
  expect((await api.request('GET', `/v1/notes/${preference.id}`)).status).toBe(404);
}

describe.skipIf(skip)("a reviewer's morning", () => {
  it('reads a dream, settles a conflict, rolls back and erases a user', { timeout: 180_000 }, async () => {
    const morning = { ...(await lastNight(api, space)), ...(await blank()) };
    await signInByLink(morning);
    await readTheDream(morning);
    await followANoteToItsQuote(morning);
    await settleTheConflictByKeyboard(morning);
    const trials = await tryThePlayground(morning);
    await rollBack(morning);
    await seeThePlaygroundChange(morning, trials);
    await eraseAUser(morning);
    expect(morning.seen.refusals).toEqual([]);
  });
});
