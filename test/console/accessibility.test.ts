import axe from 'axe-core';
import { beforeAll, describe, expect, it } from 'vitest';
import { button, dialog, heading, sidewaysScroll, signIn, testConsole } from './browser.js';
import { BAD_QUERY, lastNight } from './fixtures.js';

const { skip, api, open, blank } = await testConsole();

const space = 'shop';

/** What is wrong with the page as it stands. */
async function faultsOf(page): Promise<string[]> {
  if (!(await page.evaluate("'axe' in window"))) await page.evaluate(axe.source);
  const faults = [];
  for (const colorScheme of ['dark', 'light']) {
    await page.emulateMedia({ colorScheme });
    await page.evaluate(
      'Promise.all(document.getAnimations().filter((a) => a instanceof CSSTransition).map((a) => a.finished))',
    );
    // A theme changes only colours, so the other rules run once.
    const runOnly = colorScheme === 'dark' ? ['color-contrast', 'link-in-text-block'] : undefined;
    const options = { runOnly, preload: false, resultTypes: ['violations'] };
    const violations = await page.evaluate(async (options) => (await window.axe.run(options)).violations, options);
    for (const { id, impact, nodes } of violations) {
      if (impact === 'serious' || impact === 'critical')
        faults.push(`${colorScheme}: ${id}: ${nodes[0].html} ${nodes[0].failureSummary}`);
    }
  }
  const excess = await sidewaysScroll(page);
  return excess > 0 ? [...faults, `scrolls ${excess} px sideways on a phone`] : faults;
}

describe.skipIf(skip)('accessibility, in light and dark and on a phone', { timeout: 180_000 }, () => {
  let night: Awaited<ReturnType<typeof lastNight>>;
  beforeAll(async () => {
    night = await lastNight(api, space);
    await api.post('/v1/keys', { role: 'agent', name: 'support bot', spaces: [space] });
  });

  it('holds on every page and tab with data', async () => {
    const { dream, pitfall, review } = night;
    const preview = await api.dream({ space, dryRun: true });
    const views = [
      ['/overview'],
      ['/dreams'],
      ['/dreams', { show: 'previews' }],
      [`/dreams/${dream.id}`],
      [`/dreams/${preview.id}`],
      ['/review'],
      [`/review/${review.id}`],
      ['/notes'],
      [`/notes/${pitfall.id}`],
      ['/sessions'],
      ['/sessions/view', { session: 'monday', user: 'u1', event: 'e2' }],
      ['/playground', { task: 'Sum the total of the purchase table with sql.' }],
      ['/playground/call', { tool: 'sql', input: JSON.stringify(BAD_QUERY) }],
      ['/knowledge'],
      ['/knowledge/graph'],
      ['/knowledge/graph', { entity: 'purchase' }],
      ...['mode', 'budgets', 'retention', 'keys', 'erasure', 'audit'].map((tab) => [`/settings/${tab}`]),
    ];
    const { page, go, seen } = await open('/overview', { space });
    for (const [path, query] of views) {
      await go(path, { space, ...query });
      expect(await heading(page).innerText()).not.toBe('No such page');
      expect.soft(await faultsOf(page), page.url()).toEqual([]);
    }
    expect(seen.refusals).toEqual([]);
  });

  it('holds in an empty space', async () => {
    const { page, go } = await open('/overview', { space: 'empty' });
    for (const section of ['overview', 'review', 'sessions', 'knowledge']) {
      await go(`/${section}`, { space: 'empty' });
      expect.soft(await faultsOf(page), section).toEqual([]);
    }
  });

  it('holds in open dialogs, which give the focus back', async () => {
    const { page, go, settled } = await open('/notes', { space });
    for (const [path, name] of [
      [`/notes/${night.pitfall.id}`, 'Edit'],
      [`/dreams/${night.dream.id}`, 'Roll back'],
    ]) {
      await go(path, { space });
      await button(page, name).click();
      await dialog(page).waitFor();
      await settled();
      expect.soft(await faultsOf(page), name).toEqual([]);
      await page.keyboard.press('Escape');
      await dialog(page).waitFor({ state: 'detached' });
      expect(await button(page, name).evaluate((opener) => opener.matches(':focus'))).toBe(true);
    }
  });

  it('holds on the sign-in page, where a planted fault is found', async () => {
    const { page, go } = await blank();
    await go('/');
    await signIn(page, 'wrong');
    await page.getByRole('alert').waitFor();
    expect(await faultsOf(page)).toEqual([]);
    await page.getByRole('main').evaluate((main) => {
      main.appendChild(document.createElement('button')).style.minWidth = '900px';
    });
    expect(await faultsOf(page)).toEqual([expect.stringContaining('button-name'), expect.stringContaining('sideways')]);
  });
});
