import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { type Dream, isFinished } from '../../../lib/memory/dream/dream.js';
import { recovery, says } from '../aftermath.js';
import { Logs, SPACE } from '../logs.js';
import type { Case } from '../rig.js';
import { until } from '../until.js';

/** Fits each sort of request, and proposes nothing. */
const NOTHING = JSON.stringify({ notes: [], lessons: [], pairs: [] });

/** The model's server drops every connection, and then comes back. It is a stand-in, which only has to answer. */
export const deadModel: Case = async (rig) => {
  let isDead = true;
  const model = createServer((request, response) => {
    if (isDead) return void request.destroy();
    response.setHeader('content-type', 'application/json');
    response.end(JSON.stringify({ choices: [{ message: { content: NOTHING } }] }));
  }).listen(0, '127.0.0.1');
  await once(model, 'listening');
  rig.atEnd(() => model.close());
  const url = `http://127.0.0.1:${(model.address() as AddressInfo).port}/v1`;
  const server = await rig.serve(rig.folder(), { env: { SOMNI_MODEL: 'openai:stand-in', SOMNI_MODEL_URL: url } });

  const logs = new Logs(rig.effort.seed);
  const acknowledged = logs.take(10);
  await server.call('POST', '/v1/logs', acknowledged);
  const { id } = await server.call<Dream>('POST', '/v1/dreams', { space: SPACE });
  const { state, summary, counts } = await until('the dream', async () => {
    const dream = await server.call<Dream>('GET', `/v1/dreams/${id}`);
    return isFinished(dream) && dream;
  });
  isDead = false;
  return [
    says('The dream', `${state}: ${summary}`, /^failed: .*could not be reached.*stay pending/),
    says("The miners' notes meanwhile", `${counts.add ?? 0} added`, /^[1-9]/),
    await recovery(server, acknowledged, logs.take(2)),
  ];
};
