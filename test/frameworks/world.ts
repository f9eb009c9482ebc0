import { expect, onTestFinished } from 'vitest';
import { z } from 'zod';
import { Somni } from '../../lib/client/index.js';
import { Replay } from '../../lib/memory/dream/replay.js';
import { agentModel, type Prompt, type Reply } from '../services/agent-model.js';
import { testSomni } from '../support/test-somni.js';

export const TASK = 'Open an urgent ticket: checkout is down.';
export const REFUSAL = 'invalid priority "urgent"; expected one of P1, P2, P3';
export const ticketInput = z.object({ title: z.string(), priority: z.string() });
export const ticketCall = (priority: string, title = 'Checkout') => ({ tool: 'ticket', input: { title, priority } });

/** What Somni has put before the model. */
export const somniTextIn = (text: string): string =>
  text.match(/<somni-memory>[\s\S]*?<\/somni-memory>/g)?.join('\n') ?? '';

/** Says "urgent" unless Somni tells it otherwise, and mends a call that was refused or stopped. */
export function clerk({ last, text }: Prompt): Reply {
  if (last.role === 'tool' && last.text.includes('Opened')) return { text: 'The ticket is open.' };
  const knows = somniTextIn(text).includes('P1') || last.text.includes('expected one of');
  return { calls: [ticketCall(knows ? 'P1' : 'urgent')] };
}

/** Gives these replies in turn, whatever it reads. */
export function inTurn(...replies: Reply[]): () => Reply {
  return () => replies.shift() ?? { text: 'Done.' };
}

/** A real Somni with a client, a scripted model, and the work of a ticket tool. */
export async function world(script: (prompt: Prompt) => Reply, clientOptions = {}) {
  const server = testSomni();
  const { key } = await server.post('/v1/keys', { role: 'agent' });
  const network = { state: 'up' as 'up' | 'down' | 'hung' };
  const warned: string[] = [];
  const fetch = (url: string, init: RequestInit): Promise<Response> => {
    if (network.state === 'up') return server.local.fetch(new Request(url, init));
    if (network.state === 'down') return Promise.reject(new TypeError('fetch failed'));
    return new Promise((_, reject) => init.signal.addEventListener('abort', () => reject(init.signal.reason)));
  };
  const clients: Somni[] = [];
  /** A client that shares nothing with the others, as in another process. */
  const newClient = (): Somni => {
    const logger = { warn: (message: string) => warned.push(message) };
    clients.push(new Somni({ url: 'http://somni.test', key, fetch, logger, timeoutMs: 30_000, ...clientOptions }));
    return clients.at(-1);
  };
  onTestFinished(async () => void (await Promise.all(clients.map((client) => client.close(0)))));
  const flush = async () => {
    for (const client of clients) expect(await client.flush(50_000), warned.join('\n')).toBe(true);
  };
  const stored = async (id: string, query = {}) => {
    await flush();
    const { events, conflicts } = await server.session(id, query);
    expect(conflicts).toEqual([]);
    return events;
  };
  const ran: string[] = [];
  return {
    server,
    network,
    warned,
    newClient,
    somni: newClient(),
    model: await agentModel(script),
    stored,
    /** A session's events, one short line each. */
    lines: async (id: string, query = {}) => (await stored(id, query)).map(lineOf),
    /** Each call that ran as a dream pairs it with a result: its priority, and whether it failed. */
    pairs: async (id: string) =>
      new Replay({ head: {}, events: await stored(id) }).calls.map((call) => [
        call.request.input.priority,
        call.failed,
      ]),
    dream: () => flush().then(() => server.dream()),
    /** The priorities that the tool ran with. */
    ran,
    openTicket: ({ priority }) => {
      ran.push(priority);
      if (priority === 'urgent') throw new Error(REFUSAL);
      return 'Opened.';
    },
    /** A reviewer's pitfall for one priority. No task in these tests recalls it. */
    rule: (action: 'advise' | 'block', priority: string, trigger = {}) =>
      server.post('/v1/notes', {
        kind: 'pitfall',
        text: 'That level wakes the whole rota.',
        fix: 'Use P1.',
        action,
        trigger: { tool: 'ticket', when: [{ field: 'priority', equals: priority }], ...trigger },
      }),
  };
}

export type World = Awaited<ReturnType<typeof world>>;

function lineOf({ type, text, tool, input, error, blocked }): string {
  if (type === 'tool_call') return `call ${tool} ${input.priority ?? ''}`.trim();
  if (type !== 'tool_result') return `${type} ${text}`;
  if (blocked) return 'blocked';
  return error ? 'failed' : `result ${text}`;
}
