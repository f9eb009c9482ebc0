import { afterAll, expect, test } from 'vitest';
import { CASES } from '../../bench/stress/cases/index.js';
import { Logs } from '../../bench/stress/logs.js';
import { countLost } from '../../bench/stress/lost.js';
import { PrivateDisk } from '../../bench/stress/private-disk.js';
import { Rig } from '../../bench/stress/rig.js';
import { optional } from '../services/optional.js';
import { tempFolder } from '../support/temp-folder.js';

const QUICK = { seed: 7, quick: true };
const ON_A_PRIVATE_DISK = ['full-disk', 'read-only'];
/** The figures of the first are times, and the second has a test of its own. */
const LEFT_OUT = ['proportion', 'fuzz'];

const isLinux = await optional(
  'Linux',
  async () => process.platform === 'linux' || Promise.reject(new Error('not here')),
);
const hasDisk = await optional('a mount namespace', async () => {
  (await PrivateDisk.mount(tempFolder(afterAll))).remove();
  return true;
});

for (const [name, measure] of Object.entries(CASES).filter(([name]) => !LEFT_OUT.includes(name))) {
  test.skipIf(!(ON_A_PRIVATE_DISK.includes(name) ? hasDisk : isLinux))(name, { timeout: 300_000 }, async () => {
    const judged = (await Rig.run(measure, QUICK)).filter(({ target }) => target);
    expect(judged.length).toBeGreaterThan(1);
    expect(judged.filter(({ met }) => !met)).toEqual([]);
  });
}

test.skipIf(!isLinux)('the count of lost logs sees one that is missing, and one that is doubled', async () => {
  await Rig.run(async (rig) => {
    const server = await rig.serve(rig.folder());
    const [whole, doubled, missing] = new Logs(1).take(3);
    const again = { ...doubled, events: doubled.events.map((event) => ({ ...event, id: `${event.id}-again` })) };
    await server.call('POST', '/v1/logs', [whole, doubled, again]);
    expect(await Promise.all([whole, doubled, missing].map((log) => countLost(server, [log])))).toEqual([0, 1, 1]);
    return [];
  }, QUICK);
});
