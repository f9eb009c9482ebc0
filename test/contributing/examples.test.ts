import { expect, it, onTestFinished } from 'vitest';
import { FORMATS } from '../../lib/memory/capture/formats/index.js';
import { MINERS } from '../../lib/memory/dream/miners/index.js';
import { logbook, user, works } from '../support/logs.js';
import { testSomni } from '../support/test-somni.js';
import { helpDesk } from './help-desk.js';
import { mineSlowTools } from './slow-tools.js';

function register(list, entry) {
  list.push(entry);
  onTestFinished(() => void list.pop());
}

it("the guide's miner makes a note once it is in the list", async () => {
  register(MINERS, mineSlowTools);
  const somni = testSomni();
  await somni.learn(logbook()([user('Ship it.'), works('deploy', { tag: 'v1' }, 'done', { durationMs: 90_000 })]));
  expect(await somni.notes({ kind: 'fact' })).toMatchObject([{ text: 'A call of deploy can take over a minute.' }]);
});

it("the guide's reader takes its format once it is in the list", async () => {
  register(FORMATS, helpDesk);
  const somni = testSomni();
  const lines = '{"ticket": 7, "customer": "c1", "asked": "Where is my parcel?"}\n{"ticket": 8, "asked": "And mine?"}';
  expect((await somni.post('/v1/logs', lines)).skipped).toMatchObject([{ line: 2 }]);
  expect((await somni.session('7', { user: 'c1' })).events).toMatchObject([{ text: 'Where is my parcel?' }]);
});
