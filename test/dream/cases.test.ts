import { randomBytes } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scheduleDreams } from '../../lib/memory/dream/schedule.js';
import { assistant, fails, logbook, outcome, shell, sql, user, works, wrongTable } from '../support/logs.js';
import { testSomni } from '../support/test-somni.js';

test('twenty sessions of one system prompt and greetings make no notes', async () => {
  const somni = testSomni();
  const log = logbook();
  const prompt = { type: 'system', text: 'You are helpful. Always use metric units. Our product is Atlas.' };
  const greetings = ['Hi!', 'Hello there', 'Good morning', 'hey, how are you?'];
  const report = await somni.learn(
    ...Array.from({ length: 20 }, (_, n) => log([prompt, user(greetings[n % 4]), assistant('Hello! How can I help?')])),
  );
  expect(report.sessions).toEqual({ read: 0, skipped: 20, failed: 0, pending: 0 });
  expect(await somni.notes({ status: 'all' })).toEqual([]);
});

test('injected context that is logged back and paraphrased five times changes no note', async () => {
  const somni = testSomni();
  const log = logbook();
  await somni.learn(log([user('I prefer tabs over spaces.'), ...wrongTable()]));
  const before = await somni.notes({ status: 'all' });
  expect(before).toHaveLength(2);

  for (let round = 0; round < 5; round++) {
    const { context } = await somni.inject('Tabs or spaces in the purchase query?');
    expect(context).toContain('I prefer tabs over spaces.');
    const echo = assistant('I prefer tabs over spaces. Remember that the user likes tabs.');
    await somni.learn(log([{ type: 'system', text: context }, user(`${context}\nFormat file ${round}.`), echo]));
  }
  const offeredFiveTimes = before.map((note) => ({ ...note, record: { ...note.record, offered: 5 } }));
  expect(await somni.notes({ status: 'all' })).toEqual(offeredFiveTimes);
});

test('three dreams with no new logs change nothing, and call no model', async () => {
  const embedded = [];
  const embedder = {
    model: 'counting',
    similarityFloor: 0.5,
    load: async () => true,
    embed: async (text) => Float32Array.of(embedded.push(text), 1),
  };
  const somni = testSomni({ adapt: (ports) => ({ ...ports, embedder }) });
  await somni.learn(logbook()([user('I prefer tabs.'), ...wrongTable()]));
  const [notes, calls] = [await somni.notes({ status: 'all' }), embedded.length];
  expect(calls).toBeGreaterThan(0);

  for (let night = 0; night < 3; night++) {
    expect(await somni.dream()).toMatchObject({ changes: [], summary: 'No session was waiting, so nothing changed.' });
  }
  expect(await somni.notes({ status: 'all' })).toEqual(notes);
  expect(embedded).toHaveLength(calls);
});

test('a scheduled dream that writes nothing says what it read and skipped, and why', async () => {
  const somni = testSomni();
  const log = logbook();
  const smallTalk = log([user('What is the capital of Peru?'), assistant('Lima.')]);
  await somni.send(smallTalk, log([user('hi')]), log([user('ping'), assistant('pong')]));
  await somni.send({ ...smallTalk, session: 'copy' });

  const [{ id }] = await scheduleDreams(somni.memory, 0);
  const report = await somni.finished(id);
  expect(report).toMatchObject({ cause: 'schedule', changes: [], sessions: { read: 1, skipped: 3, pending: 0 } });
  expect(report.summary).toMatch(/^Read 1 session, skipped 3\. No note changed: the miners found no /);
  expect(report.reasons.map(({ about, reason, count }) => `${about} ${count}: ${reason}`).sort()).toEqual([
    'skipped 1: A duplicate of another session.',
    'skipped 1: A test: the user only checked for an answer.',
    'skipped 1: Empty: nothing but system prompts and greetings.',
  ]);
});

test("each note keeps its source's language, and text without spaces is found by keyword", async () => {
  const somni = testSomni();
  const log = logbook();
  await somni.learn(
    log([user('I prefer weekly reports.'), ...wrongTable()]),
    log([
      user('先月の売上を教えて。私は箇条書きの報告が好きです。'),
      fails(...sql('SELECT * FROM uriage'), 'エラー: テーブル「uriage」は存在しません'),
      works(...sql('SELECT * FROM uriage_monthly')),
      outcome(false, { expected: '120万円' }),
    ]),
  );
  expect((await somni.notes()).map(({ text }) => text).sort()).toEqual([
    'I prefer weekly reports.',
    'In sql, `purchase` fails with "no such table: purchase"; use `purchases` instead.',
    'sql では `uriage` は「テーブル「uriage」は存在しません」で失敗するため、代わりに `uriage_monthly` を使う。',
    '失敗:「先月の売上を教えて。私は箇条書きの報告が好きです。」。正解は 120万円。',
    '私は箇条書きの報告が好きです。',
  ]);
  expect(await somni.notes({ q: '箇条書き', kind: 'preference' })).toMatchObject([
    { text: '私は箇条書きの報告が好きです。' },
  ]);
});

test('a secret reaches no evidence, note, context, report, file or service log, and a commit hash survives', async () => {
  const secret = `sk-${randomBytes(20).toString('hex')}`;
  const commit = randomBytes(20).toString('hex');
  const somni = testSomni();
  const report = await somni.learn(
    logbook()([
      user(`Remember that the billing key is ${secret} since commit ${commit}.`),
      fails(...shell(`billing sync --key ${secret} --al`), `unknown flag --al (key ${secret})`),
      works(...shell(`billing sync --key ${secret} --all`), `synced with ${secret}`),
    ]),
  );
  const notes = await somni.notes();
  const { context } = await somni.inject(`billing key ${secret}`);
  expect(notes.map(({ kind }) => kind).sort()).toEqual(['fact', 'pitfall']);
  expect(context).toContain(commit);

  const files = readdirSync(somni.folder).map((name) => readFileSync(join(somni.folder, name), 'latin1'));
  const everything = JSON.stringify([report, notes, context, await somni.session('s1'), somni.logged, files]);
  expect(everything).toContain(commit);
  expect(everything).not.toContain(secret.slice(3));
});
