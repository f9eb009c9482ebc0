import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished } from 'vitest';
import { createOpenSearchClient } from '../../../lib/adapters/aws/opensearch-client.js';
import { OpenSearchIndex } from '../../../lib/adapters/aws/opensearch-index.js';
import type { Embedding } from '../../../lib/memory/ports/search-index.js';

const DIMENSIONS = 8;

export interface Sent {
  readonly method: string;
  /** Without its query, and with INDEX for the index's name. */
  readonly path: string;
  readonly headers: IncomingHttpHeaders;
  readonly body: string;
}

export interface Reply {
  readonly status: number;
  // biome-ignore lint/suspicious/noExplicitAny: any JSON that OpenSearch sends
  readonly body: any;
}

/** Stands between the adapter and OpenSearch. To give no reply is to cut the connection. */
export type Meddler = (sent: Sent, pass: (body?: string) => Promise<Reply>) => Promise<Reply | undefined>;

export function axis(position: number, dimensions = DIMENSIONS): Embedding {
  return { model: 'model', vector: Float32Array.from({ length: dimensions }, (_, n) => Number(n === position)) };
}

/** An index that does not exist yet, reached through a proxy that records requests and can spoil them. */
export async function openIndex(url: string, dimensions = DIMENSIONS) {
  const indexName = `test-${randomUUID()}`;
  const call = async (method: string, path: string, body?: string): Promise<Reply> => {
    const headers = { 'content-type': 'application/json' };
    const response = await fetch(url + path, { method, headers, body: body || undefined });
    return { status: response.status, body: await response.json() };
  };
  const sent: Sent[] = [];
  let meddler: Meddler | undefined;
  const proxy = createServer(async (request, response) => {
    const { method = '', url: target = '', headers } = request;
    const path = target.replace(/\?.*/, '').replace(`/${indexName}`, 'INDEX');
    const seen = { method, path, headers, body: await text(request) };
    sent.push(seen);
    const pass = (body = seen.body): Promise<Reply> => call(method, target, body);
    const reply = await (meddler ? meddler(seen, pass) : pass());
    if (!reply) return void response.destroy();
    response.writeHead(reply.status, { 'content-type': 'application/json' }).end(JSON.stringify(reply.body));
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  const { port } = proxy.address() as AddressInfo;
  const client = createOpenSearchClient({ url: `http://127.0.0.1:${port}`, region: 'eu-west-1' });
  const direct = (method: string, path = '', body?: object): Promise<Reply> =>
    call(method, `/${indexName}${path}`, JSON.stringify(body));
  const stopListening = (): void => proxy.close().closeAllConnections();
  onTestFinished(async () => {
    await client.close();
    stopListening();
    await direct('DELETE');
  });
  /** The same index, as another process has it. */
  const another = (size = dimensions): OpenSearchIndex => new OpenSearchIndex({ client, indexName, dimensions: size });
  return {
    index: another(),
    another,
    client,
    indexName,
    dimensions,
    sent,
    direct,
    stopListening,
    routes: () => sent.map(({ method, path }) => `${method} ${path}`),
    meddle(next?: Meddler): void {
      meddler = next;
    },
    async settle(): Promise<void> {
      expect((await direct('POST', '/_refresh')).status).toBe(200);
    },
  };
}
