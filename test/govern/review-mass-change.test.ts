import { expect, test } from 'vitest';
import { queueDream } from '../../lib/memory/dream/request-dream.js';
import { runDream } from '../../lib/memory/dream/run-dream.js';
import { createMemory } from '../../lib/memory/memory.js';
import { HOUR } from '../../lib/memory/ports/clock.js';
import { aroundWrites } from '../capture/fixtures.js';
import { user } from '../support/logs.js';
import { handleOf, saidIn, somniWithModel } from '../support/reasoning.js';
import { staging, withQueue } from './review-fixtures.js';

const DEPOTS = Array.from(
  { length: 30 },
  (_, n) => `Depot${String.fromCharCode(97 + (n % 26), 97 + Math.floor(n / 26))}`,
);

/** Thirty notes, and a model that finds each contradicted by the session that names it. */
async function thirtyNotes() {
  const reflect = (prompt) => {
    const [quote] = saidIn(prompt);
    return { checks: [{ note: handleOf(prompt, quote.split(' ')[0]), quote, verdict: 'contradicts' }] };
  };
  const somni = withQueue(await somniWithModel({ reflect }));
  const agent = await somni.withKey({ role: 'agent' });
  for (const depot of DEPOTS) await agent.post('/v1/notes', { user: 'u1', text: `${depot} stocks jars.` });
  const deny = (depots) => somni.learn(...depots.map((depot) => somni.log([user(`${depot} stocks lids these days.`)])));
  return { somni, deny, before: await somni.notes() };
}

const contentOf = (notes) =>
  notes.map(({ version, updatedAt, author, reason, expiresAt, quality, ...content }) => content);

test('the model retires all 30 notes: they are held as one review, and a rollback undoes its approval', async () => {
  const { somni, deny, before } = await thirtyNotes();
  const report = await deny(DEPOTS);
  expect(report).toMatchObject({ held: 30, changes: [] });
  expect(await somni.notes()).toEqual(before);
  const queue = await somni.queue();
  expect(queue).toMatchObject([{ kind: 'mass_change', waiting: 30, next: expect.any(String) }]);
  expect((await somni.get(`/v1/reviews/${queue[0].id}`)).changes).toHaveLength(30);

  expect((await somni.decide(queue[0], 'approve')).body).toMatchObject({ state: 'approved', decided: 30, waiting: 0 });
  expect(await somni.notes()).toEqual([]);
  expect((await somni.get(`/v1/dreams/${report.id}`)).counts).toEqual({ dispute: 30 });

  const { rollback } = await somni.post(`/v1/dreams/${report.id}/rollback`, {});
  await expect.poll(() => somni.get(`/v1/jobs/${rollback.id}`), { timeout: 30_000 }).toHaveProperty('finishedAt');
  expect(await somni.get(`/v1/dreams/${report.id}`)).toMatchObject({
    state: 'rolled_back',
    rollback: { state: 'done' },
  });
  expect(contentOf(await somni.notes())).toEqual(contentOf(before));
});

test('a few removals apply at once, none slips past a waiting mass change, and an edit is not overwritten', async () => {
  const { somni, deny } = await thirtyNotes();
  expect((await deny(DEPOTS.slice(0, 3))).counts).toEqual({ dispute: 3 });
  expect((await deny(DEPOTS.slice(3, 15))).held).toBe(12);
  expect((await deny(DEPOTS.slice(3, 5))).counts).toEqual({});
  const queue = await somni.queue();
  expect(queue).toMatchObject([{ waiting: 12 }]);

  const edited = (await somni.notes()).find(({ text }) => text.startsWith(DEPOTS[9]));
  await somni.patch(edited, { text: 'The north depot stocks bottles.' });
  const problem = expect.stringContaining('changed');
  expect((await somni.decide(queue[0], 'approve')).body).toMatchObject({
    state: 'pending',
    decided: 11,
    waiting: 1,
    problem,
  });
  await somni.decide(queue[0], 'reject');
  expect(await somni.queue()).toEqual([]);
  expect(await somni.texts()).toHaveLength(16);
  expect(await somni.texts()).toContain('The north depot stocks bottles.');
});

test('what one dream learns and then replaces is no mass change', async () => {
  const somni = withQueue();
  const says = (name) =>
    DEPOTS.slice(0, 12).map((who) => somni.log([user(`Our staging database is ${name}-${who}.`)], { user: who }));
  const report = await somni.learn(...says('old'), ...says('new'));
  expect(report.counts).toEqual({ add: 24, supersede: 12 });
  expect(await somni.queue({ kind: 'mass_change' })).toEqual([]);
});

test('a dream that dies at any write still holds all of a mass change, once', async () => {
  const users = ['u1', 'u2', 'u3'];
  for (let lives = 2, died = true; died; lives++) {
    const somni = withQueue();
    const says = (name) => users.map((who) => somni.log([user(staging(`${name}-${who}`))], { user: who }));
    await somni.policy({ massChangeNotes: 3, minUsers: 9 });
    await somni.learn(...says('old'));
    await somni.send(...says('new'));
    const ports = { ...somni.memory, dreamQueue: { send: async () => undefined } };
    const { id } = await queueDream(createMemory(ports), { tenant: 'default', space: 'default' }, { cause: 'request' });
    let writes = 0;
    const dying = aroundWrites(ports, (write) => (++writes > lives ? Promise.reject(new Error('killed')) : write()));
    // Its lease has lapsed by the time that the next process starts.
    await runDream(createMemory({ ...dying, clock: { now: () => Date.now() - HOUR } }), {
      tenant: 'default',
      id,
    }).catch(() => undefined);
    died = (await somni.queue())[0]?.waiting !== 3 && writes > lives;
    await runDream(createMemory(ports), { tenant: 'default', id });
    const { counts, held } = await somni.get(`/v1/dreams/${id}`);
    expect([counts, held], `after ${lives} writes`).toEqual([{ add: 3 }, 3]);
    expect(await somni.queue()).toMatchObject([{ kind: 'mass_change', waiting: 3 }]);
  }
});
