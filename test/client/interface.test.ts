import OpenAI from 'openai';
import { describe, expect, it, onTestFinished } from 'vitest';
import { openSomni, renderWarnings, Somni, SomniError } from '../../lib/index.js';
import { agentModel } from '../services/agent-model.js';
import { testCli } from '../support/run-cli.js';
import { tempFolder } from '../support/temp-folder.js';
import { all, said } from './fixtures.js';

const SETTINGS = { space: 'shop', user: 'u7', timeoutMs: 50_000 };
const WAYS = {
  'a server': async () => {
    const { env } = await testCli().serve();
    return new Somni({ ...SETTINGS, url: `${env.SOMNI_URL}/v1/`, key: env.SOMNI_API_KEY });
  },
  'the embedded memory': () =>
    openSomni({ ...SETTINGS, data: tempFolder(), env: { SOMNI_EMBEDDER: 'none' }, dreams: 'on-request' }),
};

/** It guesses the wrong table, unless what it has just read names the right one or shows its guess to be wrong. */
function guessingModel({ last }) {
  if (last.text === '4210.50') return { text: 'It was 4210.50.' };
  const table = /sales|no such table/.test(last.role === 'tool' ? last.text : '') ? 'sales' : 'orders';
  return { calls: [{ tool: 'sql', input: { query: `SELECT sum(total) FROM ${table}` } }] };
}

/** A plain agent loop. Gives the queries that reached the database. */
async function runAgent(session, model, task) {
  const ran = [];
  const messages = [{ role: 'user', content: task }];
  session.record(said(task));
  for (;;) {
    const { message } = (await model.chat.completions.create({ model: 'scripted', messages })).choices[0];
    if (!message.tool_calls) return ran;
    const [{ id: call, function: asked }] = message.tool_calls;
    const input = JSON.parse(asked.arguments);
    const warning = renderWarnings(await session.check('sql', input));
    if (!warning) ran.push(input.query);
    const text = warning || (input.query.endsWith('sales') ? '4210.50' : 'Error: no such table: orders');
    session.record(
      { type: 'tool_call', call, tool: 'sql', input },
      { type: 'tool_result', call, text, blocked: !!warning },
    );
    messages.push(message, { role: 'tool', tool_call_id: call, content: text });
  }
}

describe.each(Object.entries(WAYS))('with %s', (_, open) => {
  it('a mistake in session one is warned of in session two, and the rest of the interface works', async () => {
    const somni = await open();
    onTestFinished(async () => void (await somni.close()));
    const model = new OpenAI({ baseURL: (await agentModel(guessingModel)).url, apiKey: 'unused' });
    expect(await runAgent(somni.session('one'), model, 'Revenue last week?')).toHaveLength(2);
    expect(await somni.dream()).toMatchObject({ state: 'done', sessions: { read: 1 } });
    expect(await runAgent(somni.session({ id: 'two' }), model, 'Revenue this week?')).toEqual([
      'SELECT sum(total) FROM sales',
    ]);
    const fixes = await somni
      .session()
      .fixes('sql', { query: 'SELECT 1 FROM orders' }, new Error('no such table: orders'));
    expect(renderWarnings(fixes)).toContain('sales');

    somni.session('one').outcome(false, { expected: '12' });
    expect(await somni.flush()).toBe(true);
    expect((await somni.getSession('one')).events.at(-1)).toMatchObject({ type: 'outcome', expected: '12' });
    expect((await somni.getSession('two')).events.filter(({ blocked }) => blocked)).toHaveLength(1);
    expect((await all(somni.sessions())).map(({ session }) => session).sort()).toEqual(['one', 'two']);

    const note = await somni.addNote({ text: 'Jars ship on Mondays.', tags: ['a', 'b'] });
    expect(await all(somni.notes({ tag: ['a', 'b'] }))).toMatchObject([{ id: note.id, user: 'u7', space: 'shop' }]);
    expect(await all(somni.list('/v1/notes', { space: 'shop', limit: 1 }))).toEqual(await all(somni.notes()));
    const session = somni.session();
    expect(await session.recall('When do jars ship?', { unseen: true })).toContain('Mondays');
    expect(await session.recall('When do jars ship?', { unseen: true })).toBe('');
    expect(await session.feedback(true)).toBe(true);
    expect((await somni.digest()).notes).toContain(note.id);
    const { version } = await somni.getNote(note.id);
    await somni.editNote(note.id, { version, reason: 'Moved.', text: 'Jars ship on Fridays.', pinned: true });
    const injection = await somni.inject({ task: 'When do jars ship?', asOf: new Date(), kinds: ['fact'] });
    expect(injection.context).toContain('Fridays');
    const stale = await somni.editNote(note.id, { version, reason: 'Again.', tags: [] }).catch((error) => error);
    expect(stale).toBeInstanceOf(SomniError);
    expect(stale).toMatchObject({ status: 409, code: 'version_conflict' });
    expect(await somni.revokeNote(note.id, { reason: 'Closed.' })).toMatchObject({ status: 'revoked' });

    await somni.putScratchpad('a/b c', { goal: 'Ship.', values: { jars: 3n } });
    expect(await somni.getScratchpad('a/b c')).toMatchObject({ values: { jars: '3' } });
    await somni.deleteScratchpad('a/b c');
    expect(await all(somni.scratchpads())).toEqual([]);
    expect(await somni.putScratchpad('jar 🫙', { goal: 'Ship.' })).toMatchObject({ name: 'jar 🫙' });
    await expect(somni.getScratchpad('jar 🫙'.slice(0, -1))).rejects.toStrictEqual(
      new TypeError('An id or a name must not hold half a character.'),
    );

    await expect(somni.erase({ space: 'shop', user: undefined })).rejects.toThrow('user: is undefined');
    somni.session('three').record(said('This is still in the queue.'));
    expect(await somni.erase({ user: 'u7' })).toMatchObject({ state: 'done' });
    await somni.flush();
    expect(await all(somni.sessions())).toEqual([]);
  });
});

it('the embedded memory says that it is closed, and promises no retry', async () => {
  const warned = [];
  const logger = { warn: (line) => warned.push(line) };
  const somni = await openSomni({ data: tempFolder(), env: { SOMNI_EMBEDDER: 'none' }, dreams: 'on-request', logger });
  await somni.close();
  somni.session().record(said('Too late.'));
  expect(await somni.flush()).toBe(false);
  expect(warned).toEqual([expect.stringContaining('Logs were refused. This memory was closed')]);
  await expect(somni.digest()).rejects.toMatchObject({ code: 'closed' });
});
