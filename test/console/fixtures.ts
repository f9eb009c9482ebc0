import { assistant, logbook, outcome, user, wrongTable } from '../support/logs.js';

export const STANDING = 'The backup host is vault-1.';
export const CLAIM = 'The backup host is vault-2.';
export const PREFERENCE = 'I prefer totals in euros.';
export const BAD_QUERY = { query: 'SELECT sum(total) FROM purchase' };
export const ADDRESS = ['orders', 'example.com'].join('@');

/**
 * A space where a claim conflicts with a note that a reviewer has verified. Its last dream learned a pitfall from
 * the sessions of two users, and a preference of one.
 */
export async function lastNight(api, space: string) {
  const log = logbook({ space });
  await api.learn(log([user(STANDING), assistant('Noted.')], { session: 'setup' }));
  const [{ id, version }] = await api.notes({ space });
  const standing = await api.ok('PATCH', `/v1/notes/${id}`, { version, tags: ['backup'], reason: 'Checked.' });
  await api.learn(log([user(CLAIM), assistant('Noted.')], { session: 'handover' }));
  const dream = await api.learn(
    log([...wrongTable(), assistant(`I sent the total to ${ADDRESS}.`), outcome(true)], {
      session: 'monday',
      user: 'u1',
    }),
    log([...wrongTable(), user(PREFERENCE), outcome(true)], { session: 'tuesday', user: 'u2' }),
  );
  const notes = await api.notes({ space });
  const [review] = (await api.get('/v1/reviews', { space })).items;
  const pitfall = notes.find((note) => note.kind === 'pitfall' && note.user === undefined);
  return { standing, dream, review, pitfall, preference: notes.find(({ kind }) => kind === 'preference') };
}
