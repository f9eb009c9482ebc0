import { readFileSync, writeFileSync } from 'node:fs';
import type { Note } from '../../../lib/memory/notes/note.js';
import type { Page } from '../../../lib/memory/storage/pointer-list.js';
import { filesOf } from '../../../lib/runtime/folder-files.js';
import { dreamAll } from '../../harness/dream-all.js';
import { recovery, refusalOf, says } from '../aftermath.js';
import { Logs, SPACE } from '../logs.js';
import type { Case } from '../rig.js';

const REMEDY = /index\.db is damaged.*somni reindex --recreate/;

/** First all but the schema is overwritten, which shows only in use; then the header, which shows at the start. */
export const damagedIndex: Case = async (rig) => {
  const [folder, logs] = [rig.folder(), new Logs(rig.effort.seed)];
  const damage = (from: number): void => {
    const { path } = filesOf(folder).index;
    writeFileSync(path, readFileSync(path).fill('damage', from));
  };
  const [before, during] = [logs.take(40), logs.take(3)];
  const first = await rig.serve(folder);
  await first.call('POST', '/v1/logs', before);
  await dreamAll(first, SPACE);
  const [note] = (await first.call<Page<Note>>('GET', `/v1/notes?space=${SPACE}`)).items;
  await first.stop();

  damage(16 * 4096);
  const second = await rig.serve(folder);
  await second.call('POST', '/v1/logs', during);
  const asked = { space: SPACE, user: note?.user, task: note?.text };
  const { degraded, items } = await second.call<{ degraded: boolean; items: [] }>('POST', '/v1/inject', asked);
  await second.stop();

  damage(0);
  const refusal = await refusalOf(rig.serve(folder));
  await rig.command(['reindex', '--recreate', '--data', folder]);
  return [
    says('An injection meanwhile', `${degraded ? 'degraded' : 'whole'}, ${items.length} items`, /^degraded, [1-9]/),
    says("The server's log", second.log.split('\n')[0] ?? '', REMEDY),
    says('With its header damaged', refusal.replace(folder, 'DIR'), REMEDY),
    await recovery(await rig.serve(folder), [...before, ...during], logs.take(2)),
  ];
};
