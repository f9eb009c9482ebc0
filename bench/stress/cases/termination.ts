import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import { connect } from 'node:net';
import { recovery, says } from '../aftermath.js';
import { Logs, SPACE } from '../logs.js';
import type { Case } from '../rig.js';
import { until } from '../until.js';

/** SIGTERM comes while a dream runs and half of a request's body has arrived. */
export const termination: Case = async (rig) => {
  const [folder, logs] = [rig.folder(), new Logs(rig.effort.seed)];
  const server = await rig.serve(folder);
  const [earlier, inFlight] = [logs.take(40), logs.take(10)];
  await server.call('POST', '/v1/logs', earlier);
  await server.call('POST', '/v1/dreams', { space: SPACE });

  const body = JSON.stringify(inFlight);
  const headers = { authorization: `Bearer ${server.key}`, 'content-length': body.length, expect: '100-continue' };
  const sending = request(`${server.url}/v1/logs`, { method: 'POST', headers });
  await once(sending, 'continue');
  sending.write(body.slice(0, body.length / 2));
  const stopping = server.stop();
  await until('the port to close', () => isClosed(new URL(server.url)));
  const [response] = (await once(sending.end(body.slice(body.length / 2)), 'response')) as [IncomingMessage];
  response.resume();
  return [
    says('The request is answered', `${response.statusCode}`, /^202$/),
    says(
      'The server ends with',
      `exit code ${await stopping}: ${server.log.trim()}`,
      /^exit code 0: Somni has stopped\.$/,
    ),
    await recovery(await rig.serve(folder), [...earlier, ...inFlight], logs.take(2)),
  ];
};

async function isClosed({ hostname, port }: URL): Promise<boolean> {
  const socket = connect(Number(port), hostname);
  const [{ status }] = await Promise.allSettled([once(socket, 'connect')]);
  socket.destroy();
  return status === 'rejected';
}
