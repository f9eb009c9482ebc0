import { expect, it } from 'vitest';
import { PortFault } from '../../../lib/memory/errors.js';
import { logbook, wrongTable } from '../../support/logs.js';
import { testSomni } from '../../support/test-somni.js';

it('a step that is done again gives a shared note no second version', async () => {
  let faults = 0;
  const adapt = (ports) => {
    const put = ports.index.put.bind(ports.index);
    // The step indexes its notes after it has committed them.
    ports.index.put = (documents) => (faults-- > 0 ? Promise.reject(new PortFault('Away.', true)) : put(documents));
    return ports;
  };
  const somni = testSomni({ adapt });
  const log = logbook();
  await somni.learn(...['ana', 'ben', 'cleo'].map((user) => log(wrongTable(), { user })));

  faults = 1;
  const { id } = await somni.post('/v1/erasures', { space: 'default', user: 'cleo' });
  await expect.poll(async () => (await somni.get(`/v1/erasures/${id}`)).state, { timeout: 50_000 }).toBe('done');
  expect(somni.logged).toMatchObject([{ cause: 'Away.' }]);
  expect(await somni.notes({ kind: 'pitfall' })).toMatchObject([{ version: 2, sources: 2 }]);
});
