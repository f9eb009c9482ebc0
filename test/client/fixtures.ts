import { onTestFinished } from 'vitest';
import { Somni } from '../../lib/client/index.js';
import { testSomni } from '../support/test-somni.js';

/** A client of a real Somni. `network.fault`, while set, stands between them and is given a way to pass a request on. */
export function clientOverNetwork(options = {}) {
  const server = testSomni();
  const warned = [];
  const network = { fault: undefined, requests: [] };
  const fetch = async (url, init) => {
    network.requests.push({ path: new URL(url).pathname, bytes: Buffer.byteLength(init.body ?? '') });
    const pass = () => server.local.fetch(new Request(url, init));
    return network.fault ? network.fault(pass, init) : pass();
  };
  const logger = { warn: (line) => warned.push(line) };
  const somni = new Somni({ key: server.local.adminKey, fetch, logger, timeoutMs: 50_000, ...options });
  onTestFinished(async () => void (await somni.close(0)));
  return { somni, server, network, warned };
}

export const down = () => Promise.reject(new TypeError('fetch failed', { cause: new Error('connect ECONNREFUSED') }));
export const hang = () => new Promise(() => undefined);
export const said = (text, more = {}) => ({ type: 'user', text, ...more });

export async function all(items) {
  const found = [];
  for await (const item of items) found.push(item);
  return found;
}
