import { expect, it } from 'vitest';
import { fillLargeMemory } from '../../bench/large-memory.js';
import { noteSchema } from '../../lib/memory/notes/note.js';
import { tempFolder } from '../support/temp-folder.js';
import { testSomni } from '../support/test-somni.js';

const space = 'large';

it('fills a folder with notes that can be found and followed to their quotes, and will not fill it twice', async () => {
  const folder = tempFolder();
  await fillLargeMemory(folder, 100);
  await expect(fillLargeMemory(folder, 100)).rejects.toThrow('already in use');
  const somni = testSomni({ folder });

  const notes = await somni.notes({ space, status: 'all' });
  expect(notes.filter((note) => !noteSchema.safeParse(note).success)).toEqual([]);
  expect(notes.filter(({ reason }) => reason === 'Learned from a session.').length).toBeGreaterThan(70);
  expect((await somni.get('/v1/reviews', { space, kind: 'quarantine' })).items).toHaveLength(3);

  const [oldest] = await somni.notes({ space, q: 'AC10000' });
  const [{ session, user, quote }] = oldest.evidence;
  const { events } = await somni.session(session, { space, ...(user && { user }) });
  expect(events[0].text).toBe(quote);
});
