import { once } from 'node:events';
import { Agent, createServer, type IncomingHttpHeaders, type IncomingMessage, request } from 'node:http';
import { createServer as createHttp2Server } from 'node:http2';
import type { Socket } from 'node:net';
import { buffer } from 'node:stream/consumers';
import type { Service } from '../../services/service.js';

export interface Message {
  readonly method: string;
  /** With its query. */
  readonly path: string;
  readonly headers: IncomingHttpHeaders;
  readonly body: Buffer;
}

export interface Reply {
  readonly status: number;
  readonly headers: IncomingHttpHeaders;
  readonly body: Buffer;
}

const agent = new Agent({ keepAlive: true, timeout: 2000 });

export function jsonReply(status: number, value: unknown, headers: IncomingHttpHeaders = {}): Reply {
  const body = Buffer.from(JSON.stringify(value));
  return { status, headers: { 'content-type': 'application/json', ...headers }, body };
}

/** Serves on loopback. An error of `answer` is a fault of the rehearsal itself, and goes to `onError`. */
export async function serve(
  answer: (message: Message) => Promise<Reply>,
  onError: (error: unknown) => void,
  version: 1 | 2 = 1,
): Promise<Service> {
  const server = version === 1 ? createServer({ keepAliveTimeout: 0 }) : createHttp2Server();
  const sockets = new Set<Socket>();
  server.on('connection', (socket) => sockets.add(socket.on('close', () => sockets.delete(socket))));
  server.on('request', async (incoming, outgoing) => {
    const { method = 'GET', url: path = '/', headers } = incoming;
    // A function that is killed breaks off its requests.
    const body = await buffer(incoming).catch(() => undefined);
    if (!body) return;
    const reply = await answer({ method, path, headers, body }).catch((error: unknown) => {
      onError(error);
      return jsonReply(500, { message: String(error) });
    });
    outgoing.writeHead(reply.status, framed(reply)).end(reply.body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as { port: number }).port}`,
    stop: async () => {
      for (const socket of sockets) socket.destroy();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}

export async function send(origin: string, message: Message): Promise<Reply> {
  const { method, path } = message;
  const outgoing = request(origin, { method, path, headers: framed(message), agent }).end(message.body);
  const [incoming] = (await once(outgoing, 'response')) as [IncomingMessage];
  return { status: incoming.statusCode ?? 502, headers: incoming.headers, body: await buffer(incoming) };
}

/** Leaves out the headers that belong to one connection. */
function framed({ headers, body }: Message | Reply): IncomingHttpHeaders {
  const kept = Object.entries(headers).filter(([name]) => !/^(:|connection|keep-alive|transfer-enc|expect)/.test(name));
  return { ...Object.fromEntries(kept), 'content-length': String(body.length) };
}
