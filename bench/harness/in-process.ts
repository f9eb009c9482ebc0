import type { LocalSomni } from '../../lib/runtime/local.js';
import type { Server } from './server.js';

/** Calls a folder that is open in this process, as `Server.call` does a server. */
export function callerOf(somni: LocalSomni): Server['call'] {
  return async <Answer>(method: string, path: string, body?: object, key = somni.adminKey): Promise<Answer> => {
    const headers = { authorization: `Bearer ${key}`, 'content-type': 'application/json' };
    const response = await somni.fetch(
      new Request(`http://local${path}`, { method, headers, body: JSON.stringify(body) }),
    );
    if (!response.ok) throw new Error(`${method} ${path} gave ${response.status}: ${await response.text()}`);
    return (await response.json()) as Answer;
  };
}
