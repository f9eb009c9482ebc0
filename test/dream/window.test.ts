import { expect, it } from 'vitest';
import { readWindow } from '../../lib/memory/dream/window.js';
import { logbook, works } from '../support/logs.js';
import { testSomni } from '../support/test-somni.js';

it('shares a thousand sessions among busy tools, latest first, and leaves a rare tool all of its own', async () => {
  const somni = testSomni();
  const log = logbook();
  const busy = ['a', 'b', 'c', 'd'];
  const calling = (tool, count) =>
    Array.from({ length: count }, (_, n) => log([works(tool, { n })], { session: `${tool}-${n}` }));
  await somni.send(...calling('rare', 4));
  for (const tool of busy) await somni.send(...calling(tool, 260));

  const ref = { tenant: 'default', space: 'default' };
  const window = await readWindow(somni.memory, ref, [...busy, 'rare'], () => true);
  const numbersOf = (tool) =>
    window.flatMap(({ head }) => (head.session.startsWith(`${tool}-`) ? Number(head.session.split('-')[1]) : []));
  expect(numbersOf('rare')).toEqual([3, 2, 1, 0]);
  for (const tool of busy) expect(numbersOf(tool)).toEqual(Array.from({ length: 249 }, (_, n) => 259 - n));
});
