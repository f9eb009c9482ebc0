import type { Server } from '../harness/server.js';
import type { Log } from '../large/sessions.js';

/** How many of these logs the server does not hold with each event exactly once, or cannot find by their words. */
export async function countLost(server: Server, logs: readonly Log[], key?: string): Promise<number> {
  let lost = 0;
  for (const { space, user, session, events } of logs) {
    const query = new URLSearchParams({ space, ...(user && { user }) });
    const { status, text } = await server.send('GET', `/v1/sessions/${session}?${query}`, undefined, key);
    const asked = { space, user, task: session, kinds: ['passage'], dryRun: true };
    const { context } = await server.call<{ context: string }>('POST', '/v1/inject', asked, key);
    if (status !== 200 || JSON.parse(text).events.length !== events.length || !context.includes(session)) lost++;
  }
  return lost;
}
