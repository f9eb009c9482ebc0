import { readdirSync, readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { expect, onTestFinished, vi } from 'vitest';
import { FAILING_CALL, FIRST_LOGS, readEverything, SPACE } from './story.js';

export const FIXTURES = readdirSync(new URL('.', import.meta.url)).filter((name) => name.startsWith('format-'));

/** Also sets the clock back to when it was recorded, or its rows would expire. */
export function openFixture(name) {
  const bytesOf = (file) => gunzipSync(readFileSync(new URL(`${name}/${file}.gz`, import.meta.url)));
  const { at, keyEnd, answers } = JSON.parse(bytesOf('answers.json').toString());
  const start = performance.now();
  const clock = vi.spyOn(Date, 'now').mockImplementation(() => at + Math.round(performance.now() - start));
  onTestFinished(() => clock.mockRestore());
  return { bytesOf, answers, key: ['somni', keyEnd].join('_') };
}

/** A later build may add fields to an answer, and may neither drop nor change one. */
export async function expectAnswers(somni, answers, isKept = (_path) => true) {
  const now = await readEverything((method, path) => somni.ok(method, path));
  for (const path of Object.keys(answers).filter(isKept)) {
    // The time of the request.
    const { notesAt, ...stored } = answers[path];
    expect(now[path], path).toMatchObject(stored);
  }
}

/** Its index finds, its rules warn, it knows the logs that it has, and it goes on from the one that waits. */
export async function expectToWork(somni) {
  const contextOf = async (task, more = {}) => (await somni.inject(task, { space: SPACE, ...more })).context;
  expect(await contextOf('Which warehouse do we use?')).toMatch(/fact\] .*DuckDB/);
  expect(await contextOf('大阪')).toContain('倉庫は大阪にあります');
  expect(await contextOf('tabs', { user: 'cleo' })).toBe('');
  expect((await somni.post('/v1/check', FAILING_CALL)).warnings).toMatchObject([{ action: 'advise' }]);
  expect(await somni.check('shell', { command: 'git push --force' }, { space: SPACE })).toMatchObject([
    { text: 'Never force-push.', action: 'block' },
  ]);

  const before = await somni.session('s3', { space: SPACE, user: 'ana' });
  await somni.send(FIRST_LOGS[2]);
  expect(await somni.session('s3', { space: SPACE, user: 'ana' })).toEqual(before);
  expect(await somni.dream({ space: SPACE })).toMatchObject({ state: 'done', sessions: { read: 1, failed: 0 } });
  expect(await somni.session('waiting', { space: SPACE })).toMatchObject({ state: 'dreamed' });
  expect(await contextOf('Where is our depot?')).toContain('Leeds');

  const [placeholder] = before.events[0].text.match(/\S*email\S*(?=\.$)/i);
  await somni.send({ space: SPACE, session: 'new', events: [{ type: 'user', text: 'Ask ana@example.com now.' }] });
  expect((await somni.session('new', { space: SPACE })).events[0].text).toBe(`Ask ${placeholder} now.`);
}
