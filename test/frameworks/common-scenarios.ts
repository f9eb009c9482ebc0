import { expect, it } from 'vitest';
import type { MemoryOptions } from '../../lib/client/agents/options.js';
import type { Session } from '../../lib/client/index.js';
import { TOKENS } from '../services/agent-model.js';
import { clerk, inTurn, REFUSAL, somniTextIn, TASK, ticketCall, type World, world } from './world.js';

export const SYSTEM = 'You work at a help desk.';

/** Runs an agent that has the ticket tool and SYSTEM, and gives the history that its application would store. */
export type Ask = (world: World, session: Session, prompt: string, options?: MemoryOptions) => Promise<unknown>;

const MENDED = [
  `user ${TASK}`,
  'call ticket urgent',
  'failed',
  'call ticket P1',
  'result Opened.',
  'assistant The ticket is open.',
];

/** What holds in every framework, and for every way of calling it. */
export function everyWayScenarios(ask: Ask): void {
  it('warns in the second session of a mistake in the first', async () => {
    const w = await world(clerk);
    await ask(w, w.somni.session('one'), TASK);
    expect(await w.lines('one')).toEqual(MENDED);
    await w.dream();

    const history = await ask(w, w.somni.session('two'), 'Open an urgent ticket: search is down.');

    expect(w.ran).toEqual(['urgent', 'P1', 'P1']);
    const [first, second] = w.model.prompts.slice(-2);
    expect(first.messages[0].text).toBe(SYSTEM);
    expect(second.messages.slice(0, 2), 'the prefix that a provider caches').toEqual(first.messages);
    expect(JSON.stringify(history)).toContain('The ticket is open.');
    expect(JSON.stringify(history)).not.toContain('somni-memory');
    expect(await w.lines('two')).toEqual(['user Open an urgent ticket: search is down.', ...MENDED.slice(3)]);
    expect(w.warned).toEqual([]);
  });

  it('stops one of two parallel calls, and logs tokens once for each answer', async () => {
    const w = await world(inTurn({ text: 'Two, then.', calls: [ticketCall('P0'), ticketCall('P2')] }));
    await w.rule('block', 'P0');

    await ask(w, w.somni.session('s'), TASK);

    expect(w.ran).toEqual(['P2']);
    expect(w.model.prompts[1].messages.at(-2).text).toMatch(/stopped[\s\S]*forbids[\s\S]*whole rota. Fix: Use P1/);
    const calls = ['call ticket P0', 'call ticket P2', 'blocked', 'result Opened.'];
    expect(await w.lines('s')).toEqual([`user ${TASK}`, 'assistant Two, then.', ...calls, 'assistant Done.']);
    const events = await w.stored('s');
    expect(events.map((event) => event.tokens ?? 0)).toEqual([0, 1, 0, 0, 0, 0, 1].map((n) => n * TOKENS.total));
    expect(events.flatMap((event, index) => (event.durationMs >= 0 ? [index] : []))).toEqual([1, 5, 6]);
    expect(events.slice(4, 6).map(({ call }) => call)).toEqual(events.slice(2, 4).map(({ call }) => call));
    expect(JSON.stringify(events)).not.toContain('rota');
  });
}

/** What holds in every framework. */
export function warningScenarios(ask: Ask): void {
  it('runs an advised call, and shows the advice with its result from then on', async () => {
    const w = await world(inTurn({ calls: [ticketCall('P0')] }, { calls: [ticketCall('P2')] }));
    await w.rule('advise', 'P0');

    const history = await ask(w, w.somni.session('s'), TASK);

    expect(w.ran).toEqual(['P0', 'P2']);
    const [, second, third] = w.model.prompts;
    expect(second.last.text).toMatch(/^Opened\.\s+<somni-memory>[\s\S]*whole rota/);
    expect(third.messages.slice(0, second.messages.length)).toEqual(second.messages);
    expect(third.last.text).toBe('Opened.');
    expect(JSON.stringify([history, await w.stored('s')])).not.toContain('rota');
  });

  it('stops an advised call once if asked to, and lets the same call through', async () => {
    const reordered = { tool: 'ticket', input: { priority: 'P0', title: 'Checkout' } };
    const w = await world(
      inTurn(...[ticketCall('P0'), reordered, ticketCall('P0', 'Other')].map((c) => ({ calls: [c] }))),
    );
    await w.rule('advise', 'P0');

    await ask(w, w.somni.session('s'), TASK, { advice: 'stop-once' });

    expect(w.ran).toEqual(['P0']);
    expect(w.model.prompts[1].last.text).toContain('send it again unchanged');
    expect((await w.lines('s')).filter((line) => /^(blocked|result)/.test(line))).toEqual([
      'blocked',
      'result Opened.',
      'blocked',
    ]);
  });

  it("keeps stopping a call that breaks a person's rule, until what the rule asks for has run", async () => {
    const w = await world(inTurn(...['P0', 'P0', 'P2', 'P0'].map((priority) => ({ calls: [ticketCall(priority)] }))));
    await w.rule('block', 'P0', { unlessAfter: 'ticket' });

    await ask(w, w.somni.session('s'), TASK, { advice: 'stop-once' });

    expect(w.ran).toEqual(['P2', 'P0']);
  });

  it('stops a call once for a pitfall that was learned, in auto mode', async () => {
    const replies = ['urgent', 'P1', '', 'urgent', 'P1', '', 'urgent', 'urgent'];
    const w = await world(inTurn(...replies.map((it) => (it ? { calls: [ticketCall(it)] } : { text: 'Done.' }))));
    await w.server.ok('PATCH', '/v1/spaces/default', { mode: 'auto' });
    for (const id of ['one', 'two']) {
      await ask(w, w.somni.session(id), `${TASK} It is case ${id}.`);
      await w.dream();
    }

    await ask(w, w.somni.session('s'), TASK);

    expect(w.ran.slice(4)).toEqual(['urgent']);
    expect(w.model.prompts.at(-2).last.text).toMatch(/stopped[\s\S]*send it again unchanged[\s\S]*P1/);
    expect((await w.lines('s')).slice(1, -1)).toEqual([
      'call ticket urgent',
      'blocked',
      'call ticket urgent',
      'failed',
    ]);
  });

  it('keeps both calls when a turn is sent again, and the model uses a call id for another input', async () => {
    const attempt = (priority) => [{ calls: [{ ...ticketCall(priority), id: 'call_0' }] }, { text: `${priority}.` }];
    const w = await world(inTurn(...attempt('urgent'), ...attempt('P1')));

    for (const _ of [1, 2]) {
      await ask(w, w.newClient().session('s'), TASK);
      await w.stored('s');
    }

    expect(await w.lines('s')).toEqual([
      ...MENDED.slice(0, 3),
      'assistant urgent.',
      ...MENDED.slice(3, 5),
      'assistant P1.',
    ]);
    expect(await w.pairs('s')).toEqual([
      ['urgent', true],
      ['P1', false],
    ]);
  });

  it('shows a known fix with the error that it mends, once', async () => {
    const w = await world(inTurn({ calls: [ticketCall('urgent')] }));
    await w.rule('advise', 'urgent');
    const trigger = { tool: 'ticket', error: 'invalid priority' };
    await w.server.post('/v1/notes', { kind: 'pitfall', text: 'Levels are codes.', fix: 'See the handbook.', trigger });

    await ask(w, w.somni.session('s'), 'Tell support.');

    const { text } = w.model.prompts[1].last;
    expect(text).toContain(REFUSAL);
    expect(somniTextIn(text).match(/^- .*/gm)?.toSorted()).toEqual([
      '- Levels are codes. Fix: See the handbook.',
      '- That level wakes the whole rota. Fix: Use P1.',
    ]);
    expect((await w.stored('s'))[2]).toMatchObject({ error: true, text: expect.stringMatching(/P3$/) });
  });

  it.each(['down', 'hung'] as const)('goes on while Somni is %s, and sends the log later', async (state) => {
    const w = await world(clerk, { timeoutMs: 30, requestTimeoutMs: 500 });
    w.network.state = state;

    await ask(w, w.somni.session('s'), TASK);

    expect(w.ran).toEqual(['urgent', 'P1']);
    expect(w.warned.join()).toContain('without memory');
    w.network.state = 'up';
    expect(await w.lines('s')).toEqual(MENDED);
  });

  it("logs the user's turn though the model fails", async () => {
    const w = await world(() => ({ status: 400 }));

    await expect(ask(w, w.somni.session('s'), TASK)).rejects.toThrow();

    expect(await w.lines('s')).toEqual([`user ${TASK}`]);
  });

  it("does not log a subagent's prompt as the user's word", async () => {
    const w = await world(inTurn());

    await ask(w, w.somni.session('s'), 'I prefer tabs.', { subagent: true });

    expect(await w.lines('s')).toEqual(['system I prefer tabs.', 'assistant Done.']);
  });
}
