import { once } from 'node:events';
import { createServer as createHttp1Server, type IncomingMessage } from 'node:http';
import { createServer as createHttp2Server, type Http2ServerRequest } from 'node:http2';
import { type AddressInfo, createServer, type Socket } from 'node:net';
import type { Service } from './service.js';

export type Request = IncomingMessage | Http2ServerRequest;
export interface Response {
  writeHead(status: number, headers: Record<string, string>): unknown;
  end(body: string): unknown;
}

export interface HttpAnswer {
  readonly status: number;
  readonly body: unknown;
  readonly headers?: Record<string, string>;
}

/** A body that is a string goes as it is, and as a web page. */
export function send(response: Response, { status, body, headers }: HttpAnswer): void {
  const isPage = typeof body === 'string';
  response.writeHead(status, { 'content-type': isPage ? 'text/html' : 'application/json', ...headers });
  response.end(isPage ? body : JSON.stringify(body));
}

/** Bedrock's SDK speaks HTTP/2 unless it is given another handler. Without TLS, only a connection's first bytes tell which. */
export async function listen(handle: (request: Request, response: Response) => void): Promise<Service> {
  const http1 = createHttp1Server(handle);
  const http2 = createHttp2Server(handle);
  const sockets = new Set<Socket>();
  const server = createServer({ noDelay: true }, (socket) => {
    sockets.add(socket);
    socket.on('close', () => sockets.delete(socket)).on('error', () => socket.destroy());
    socket.once('data', (start: Buffer) => {
      socket.pause().unshift(start);
      if (start.toString('latin1', 0, 3) === 'PRI') return void http2.emit('connection', socket);
      http1.emit('connection', socket);
      socket.resume();
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async stop() {
      for (const socket of sockets) socket.destroy();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}
