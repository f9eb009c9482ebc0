import { expect, it } from 'vitest';
import { runDream } from '../../lib/memory/dream/run-dream.js';
import { sanitizeBatch } from '../../lib/memory/sanitize/sanitize.js';
import { said } from '../cli/logs.js';
import { laggingSomni } from './lagging-somni.js';

const FACTS = ['Our queue is Kafka.', 'Our database is Postgres.', 'Our cache is Redis.'];

it('stops a dream between the claims of a step, and gets further each time', async () => {
  const somni = laggingSomni();
  await somni.send(...FACTS.map((text, n) => said(`s${n}`, text)));
  for (const batch of await somni.takeBatches()) await sanitizeBatch(somni.memory, batch);
  const { id } = await somni.post('/v1/dreams', {});

  const notesAfterEach = [];
  for (let run = 'unfinished'; run === 'unfinished'; notesAfterEach.push((await somni.notes()).length)) {
    const stopper = new AbortController();
    const memory = { ...somni.memory, metrics: { record: () => stopper.abort() } };
    run = await runDream(memory, { tenant: 'default', id }, { signal: stopper.signal });
  }
  expect(notesAfterEach).toEqual([1, 2, 3]);
  expect(await somni.get(`/v1/dreams/${id}`)).toMatchObject({
    state: 'done',
    sessions: { read: 3 },
    claims: { proposed: 3 },
    counts: { add: 3 },
  });
});

it('leaves the rest of a batch for its next delivery when the time runs out', async () => {
  const somni = laggingSomni();
  await somni.send(...FACTS.map((text, n) => said(`s${n}`, text)));
  const [batch] = await somni.takeBatches();
  const states = async () => (await somni.get('/v1/sessions')).items.map(({ state }) => state).sort();
  const stopper = new AbortController();
  await expect(
    sanitizeBatch(somni.memory, batch, { signal: stopper.signal, onRecord: () => stopper.abort() }),
  ).rejects.toThrow();
  expect(await states()).toEqual(['clean', 'received', 'received']);
  await sanitizeBatch(somni.memory, batch, { sessionsAtOnce: 8 });
  expect(await states()).toEqual(['clean', 'clean', 'clean']);
});
