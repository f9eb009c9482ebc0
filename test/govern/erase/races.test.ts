import { copyFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { PortFault } from '../../../lib/memory/errors.js';
import { requestErasure } from '../../../lib/memory/govern/erase/request.js';
import { runJob } from '../../../lib/memory/govern/jobs/run-job.js';
import { createMemory } from '../../../lib/memory/memory.js';
import { sanitizeBatch } from '../../../lib/memory/sanitize/sanitize.js';
import { spaceKey } from '../../../lib/memory/scope.js';
import { aroundWrites, filesHolding, heldArrivals, textsOf } from '../../capture/fixtures.js';
import { logbook, user } from '../../support/logs.js';
import { fact, somniWithModel } from '../../support/reasoning.js';
import { tempFolder } from '../../support/temp-folder.js';
import { testSomni } from '../../support/test-somni.js';
import { ANA, ended, erase, MARKER, shopLogs, useAsAna } from './fixture.js';

const ADMIN = { id: 'root', tenant: 'default', role: 'admin' };
const said = (text, more = {}) => logbook({ user: 'ana' })([user(text)], more);
/** Records an erasure that no dreamer hears of. */
const askQuietly = ({ memory }, asked) =>
  requestErasure({ ...memory, dreamQueue: { send: async () => undefined } }, ADMIN, asked);

function gate() {
  let open: () => void;
  const opened = new Promise<void>((resolve) => {
    open = resolve;
  });
  return { open, opened, reached: false };
}

it.each([
  ['user', 'before'],
  ['user', 'after'],
  ['space', 'after'],
])('an erasure of a %s that is cut off %s every few writes ends as one that never was', async (kind, when) => {
  const [steady, shaken] = [testSomni(), testSomni()];
  for (const somni of [steady, shaken]) {
    await somni.learn(...shopLogs());
    await useAsAna(somni);
  }
  const asked = kind === 'user' ? { user: ANA } : { space: 'shop' };
  const { counts } = await erase(steady, asked);
  const { id } = await askQuietly(shaken, asked);

  let attempts = 0;
  for (let run = 'unfinished'; run === 'unfinished'; attempts++) {
    let left = 1 + Math.floor(attempts / 2);
    const failing = aroundWrites(shaken.memory, async (write) => {
      if (left-- !== 0) return write();
      if (when === 'after') await write();
      throw new PortFault('The power failed.', true);
    });
    run = await runJob(createMemory(failing), { tenant: 'default', id }, {}).catch(() => 'unfinished');
    // A lease that could not be released lapses.
    await shaken.memory.table.transact([
      { delete: { partition: `lease#${spaceKey({ tenant: 'default', space: 'shop' })}`, sort: 'heartbeat' } },
    ]);
  }

  const standing = async (somni) =>
    (await somni.notes({ space: 'shop', status: 'all' }))
      .map(({ text, status, sources, record }) => [text, status, sources, record.borneOut])
      .sort();
  expect(attempts).toBeGreaterThan(10);
  expect(await ended(shaken, { id })).toMatchObject({ state: 'done', counts });
  expect(await standing(shaken)).toEqual(await standing(steady));
  // The key that is tied to Ana is the tenant's, and outlives a space.
  expect(filesHolding(shaken.folder, kind === 'user' ? MARKER : `${MARKER}s`)).toEqual([]);
});

it('a session that is deleted while the model is reading it leaves nothing that was drawn from it', async () => {
  const reading = gate();
  const sentence = `The ${MARKER} depot closes at noon.`;
  const somni = await somniWithModel(async ({ name, prompt }) => {
    if (name !== 'reflect') return { value: { lessons: [], pairs: [] } };
    if (!prompt.includes(MARKER))
      return { value: { notes: [fact('The dock opens at six.', 'The dock opens at six.')] } };
    reading.reached = true;
    await reading.opened;
    return { value: { notes: [fact(sentence, sentence)] } };
  });
  await somni.send(said(sentence, { session: 'a' }), said('The dock opens at six.', { session: 'b', hour: 5 }));
  const dream = await somni.post('/v1/dreams', {});
  await vi.waitUntil(() => reading.reached, { timeout: 30_000 });

  const erasure = await askQuietly(somni, { user: 'ana', session: 'a' });
  reading.open();
  await somni.memory.dreamQueue.send({ tenant: 'default', id: erasure.id });

  expect(await ended(somni, erasure)).toMatchObject({ state: 'done' });
  expect(await somni.finished(dream.id)).toMatchObject({ state: 'done' });
  expect((await somni.notes({ status: 'all' })).map(({ text }) => text)).toEqual(['The dock opens at six.']);
  expect(filesHolding(somni.folder, MARKER)).toEqual([]);
});

it('a dream whose model hangs gives way to an erasure, and goes on after it', async () => {
  let hanging = false;
  const somni = await somniWithModel(async ({ prompt }) => {
    hanging ||= prompt.includes(MARKER);
    if (prompt.includes(MARKER)) await gate().opened;
    return { value: { notes: [], lessons: [], pairs: [] } };
  });
  await somni.send(said(`The ${MARKER} depot closes at noon.`));
  const dream = await somni.post('/v1/dreams', {});
  await vi.waitUntil(() => hanging, { timeout: 30_000 });

  await erase(somni, { user: 'ana' });

  expect(await somni.finished(dream.id)).toMatchObject({ state: 'done' });
});

describe('a log', () => {
  it('that is delivered late, or again, is dropped, and a later one starts afresh', async () => {
    const { adapt, nextBatch } = heldArrivals();
    const somni = testSomni({ adapt });
    await somni.send(said(`I prefer ${MARKER}.`));
    const late = await nextBatch();

    await erase(somni, { user: 'ana' });
    await sanitizeBatch(somni.memory, late);
    expect((await somni.get('/v1/sessions')).items).toEqual([]);

    await somni.send(said('I prefer plums.'));
    await sanitizeBatch(somni.memory, late);
    await sanitizeBatch(somni.memory, await nextBatch());
    expect(await textsOf(somni, 's1', { user: 'ana' })).toEqual(['I prefer plums.']);
    expect(await somni.session('s1', { user: 'ana' })).toMatchObject({ state: 'clean' });
    expect(filesHolding(somni.folder, MARKER)).toEqual([]);
  });

  it('whose request outlasts the whole erasure is dropped too', async () => {
    const appending = gate();
    const adapt = ({ rawLog, ...ports }) => {
      const append = async (records) => {
        appending.reached = true;
        await appending.opened;
        return rawLog.append(records);
      };
      return { ...ports, rawLog: { append, read: rawLog.read.bind(rawLog), arrivals: rawLog.arrivals } };
    };
    const somni = testSomni({ adapt });
    const sending = somni.send(said(`I prefer ${MARKER}.`, { user: ANA }));
    await vi.waitUntil(() => appending.reached);

    await erase(somni, { user: ANA });
    appending.open();
    await sending;

    expect((await somni.get('/v1/sessions')).items).toEqual([]);
    expect(filesHolding(somni.folder, MARKER)).toEqual([]);
    expect(filesHolding(somni.folder, 'sealing#')).toEqual([]);
  });

  it('is refused, with the reason, while an erasure covers it; and a dream ends one whose ticket was lost', async () => {
    const somni = testSomni();
    const erasure = await askQuietly(somni, { user: 'ana' });

    const receipt = await somni.send(said('Mine.'), said('Theirs, and kept.', { user: 'bo' }));
    expect(receipt).toMatchObject({
      accepted: 1,
      skipped: [{ line: 1, code: 'erasing', reason: expect.stringContaining(erasure.id) }],
    });
    expect((await askQuietly(somni, { user: 'ana' })).id).toBe(erasure.id);

    await somni.dream();
    expect(await somni.send(said('Mine.'))).toMatchObject({ accepted: 1, skipped: [] });
  });

  it('that is sent again after its erasure is learned and found as it first was', async () => {
    const somni = testSomni();
    const kindsFor = async (task) => (await somni.inject(task, { user: 'ana' })).items.map(({ kind }) => kind);
    const found = async () => [...(await kindsFor('lids')), ...(await kindsFor('plums'))];
    const again = () => somni.learn(said('I prefer plums.'), said('Where are the lids?', { session: 's2' }));
    await again();
    expect(await found()).toEqual(['passage', 'preference']);

    await erase(somni, { user: 'ana', session: 's1' });
    await erase(somni, { user: 'ana', session: 's2' });
    expect(await found()).toEqual([]);

    await again();
    expect(await found()).toEqual(['passage', 'preference']);
  });
});

it('after a restore from a backup, the erasures since are replayed before the first answer', async () => {
  const [folder, backup] = [tempFolder(), tempFolder()];
  const copy = (from, to) => {
    for (const name of ['somni.db', 'index.db']) {
      for (const side of ['', '-wal', '-shm']) rmSync(join(to, name + side), { force: true });
      copyFileSync(join(from, name), join(to, name));
    }
  };
  const first = testSomni({ folder });
  await first.learn(...shopLogs());
  await first.local.close();
  copy(folder, backup);
  const second = testSomni({ folder });
  await erase(second, { user: ANA });
  await second.local.close();
  copy(backup, folder);
  expect(filesHolding(folder, MARKER)).not.toEqual([]);

  const restored = testSomni({ folder });
  expect((await restored.inject('tea in my reports', { space: 'shop', user: ANA })).context).not.toContain(MARKER);

  expect(filesHolding(folder, MARKER)).toEqual([]);
  expect(await restored.notes({ space: 'shop', user: 'bo' })).toHaveLength(2);
  expect((await erase(restored, { replay: true })).summary).toBe('No erasure had been undone, so nothing changed.');
});
