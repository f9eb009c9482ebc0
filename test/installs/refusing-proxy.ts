import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { AtEnd } from '../support/temp-folder.js';

/** A proxy on loopback that passes nothing on, as a firewall would, and notes the hosts that it was asked for. */
export async function refusingProxy(atEnd: AtEnd) {
  const refused: string[] = [];
  const server = createServer((request, response) => {
    refused.push(String(request.url));
    response.writeHead(403).end();
  });
  server.on('connect', (request, socket) => {
    refused.push(String(request.url));
    socket.on('error', () => undefined).end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  atEnd(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, refused };
}
