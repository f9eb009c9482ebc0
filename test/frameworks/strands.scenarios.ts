// Run by node-22.test.ts.
import {
  AfterInvocationEvent,
  AfterToolCallEvent,
  Agent,
  BeforeToolCallEvent,
  FileStorage,
  InvokeModelStage,
  SessionManager,
  SlidingWindowConversationManager,
  SummarizingConversationManager,
  tool,
} from '@strands-agents/sdk';
import { OpenAIModel } from '@strands-agents/sdk/models/openai';
import { describe, expect, it } from 'vitest';
import { memoryPlugin } from '../../lib/client/strands/index.js';
import { tempFolder } from '../support/temp-folder.js';
import { type Ask, everyWayScenarios, SYSTEM, warningScenarios } from './common-scenarios.js';
import { inTurn, TASK, ticketCall, ticketInput, type World, world } from './world.js';

function agentOf(w: World, { session = w.somni.session('s'), options = {}, ...config } = {}): Agent {
  return new Agent({
    model: new OpenAIModel({
      modelId: 'scripted',
      apiKey: 'none',
      clientConfig: { baseURL: w.model.url },
    }),
    tools: [tool({ name: 'ticket', description: 'Opens a ticket', inputSchema: ticketInput, callback: w.openTicket })],
    systemPrompt: SYSTEM,
    printer: false,
    plugins: [memoryPlugin(session, options)],
    ...config,
  });
}

const ask: Ask = async (w, session, prompt, options) => {
  const agent = agentOf(w, { session, options });
  await agent.invoke(prompt);
  return agent.messages;
};

/** Opens a ticket at each turn, under the same call id. */
const opener = ({ last }) =>
  last.role === 'tool' ? { text: 'Again?' } : { calls: [{ ...ticketCall('P2'), id: 'c' }] };
const TURN = ['user yes', 'call ticket P2', 'result Opened.', 'assistant Again?'];
const turns = (count: number): string[] => Array(count).fill(TURN).flat();
const narrowWindow = () => new SlidingWindowConversationManager({ windowSize: 4 });

describe('Strands', () => {
  everyWayScenarios(ask);
  warningScenarios(ask);

  it('stores each event once while the window slides over many invocations', async () => {
    const w = await world(opener);
    const agent = agentOf(w, { conversationManager: narrowWindow() });

    for (let turn = 0; turn < 3; turn++) await agent.invoke('yes');
    for await (const _ of agent.stream('yes'));

    expect(agent.messages).toHaveLength(4);
    expect(await w.lines('s')).toEqual(turns(4));
  });

  it('goes on with a session that is restored in a new process', async () => {
    const w = await world(opener);
    const snapshot = new FileStorage(tempFolder());

    for (let turn = 0; turn < 4; turn++) {
      const somni = w.newClient();
      const sessionManager = new SessionManager({ sessionId: 'kept', storage: { snapshot } });
      const session = ({ agent }) => somni.session(agent.sessionId);
      const agent = agentOf(w, { session, sessionManager, conversationManager: narrowWindow() });
      await agent.invoke('yes');
      // The snapshot that Strands takes by itself is from before the window slid.
      await sessionManager.saveSnapshot({ target: agent, isLatest: true });
      await somni.flush(50_000);
    }

    const restoredTurns = w.model.prompts.at(-2).messages.filter(({ text }) => text === 'Again?');
    expect(restoredTurns).toHaveLength(1);
    expect(await w.lines('kept')).toEqual(turns(4));
  });

  it.each(['the agent', 'invoke'])('stores each event once when a route hands the whole history to %s', async (to) => {
    const w = await world(opener);
    let history = [];

    for (let turn = 0; turn < 3; turn++) {
      const somni = w.newClient();
      const agent = agentOf(w, { session: somni.session('s'), messages: to === 'invoke' ? [] : history });
      await agent.invoke(to === 'invoke' ? [...history, { role: 'user', content: [{ text: 'yes' }] }] : 'yes');
      history = JSON.parse(JSON.stringify(agent.messages)).map(({ role, content }) => ({ role, content }));
      await somni.flush(50_000);
    }

    expect(history).toHaveLength(12);
    expect(await w.lines('s')).toEqual(turns(3));
  });

  it("does not take a summary, or a hook's prompt to go on, for the user's word", async () => {
    const w = await world(inTurn());
    const conversationManager = new SummarizingConversationManager({ preserveRecentMessages: 1, summaryRatio: 0.5 });
    const agent = agentOf(w, { conversationManager });
    const prompts = ['Always check twice.'];
    agent.addHook(AfterInvocationEvent, (event) => {
      event.resume = prompts.pop();
    });

    await agent.invoke(TASK);
    expect(await conversationManager.reduce({ agent, model: agent.model })).toBe(true);
    await agent.invoke('Thanks');

    const said = [`user ${TASK}`, 'system Always check twice.', 'user Thanks'];
    expect(await w.lines('s')).toEqual(said.flatMap((line) => [line, 'assistant Done.']));
  });

  it('checks and logs a call as a hook changed it, and logs one that a hook refused as blocked', async () => {
    const w = await world(inTurn({ calls: ['P0', 'P2', 'P3'].map((priority) => ticketCall(priority)) }));
    await w.rule('block', 'P0');
    const agent = agentOf(w);
    agent.addHook(BeforeToolCallEvent, (event) => {
      const { priority } = event.toolUse.input;
      if (priority === 'P0') event.toolUse = { ...event.toolUse, input: ticketCall('P1').input };
      event.cancel = priority === 'P3';
    });

    await agent.invoke(TASK);

    expect(w.ran.toSorted()).toEqual(['P1', 'P2']);
    const calls = ['P1', 'P2', 'P3'].map((priority) => `call ticket ${priority}`);
    expect((await w.lines('s')).slice(1, -1)).toEqual([...calls, 'result Opened.', 'result Opened.', 'blocked']);
  });

  it("lets neither a pause for a person nor a hook's retry use up a warning that stops a call once", async () => {
    const w = await world(inTurn({ calls: [ticketCall('P0')] }));
    await w.rule('advise', 'P0');
    const agent = agentOf(w, { options: { advice: 'stop-once' } });
    let retries = 1;
    agent.addHook(BeforeToolCallEvent, (event) => void event.interrupt({ name: 'approve' }));
    agent.addHook(AfterToolCallEvent, (event) => {
      event.retry = retries-- > 0;
    });

    const { interrupts } = await agent.invoke(TASK);
    await agent.invoke([{ interruptResponse: { interruptId: interrupts[0].id, response: true } }]);

    expect(w.ran).toEqual([]);
    expect(w.model.prompts[1].last.text).toContain('whole rota');
    expect(await w.lines('s')).toEqual([`user ${TASK}`, 'call ticket P0', 'blocked', 'assistant Done.']);
  });

  it('logs a cancelled call as blocked, and a call that the application makes itself', async () => {
    const w = await world(inTurn({ calls: [ticketCall('P2')] }));
    const agent = agentOf(w);

    for await (const { type } of agent.stream(TASK)) if (type === 'modelMessageEvent') agent.cancel();
    await agent.tool.ticket.invoke(ticketCall('P3').input);

    const direct = ['call ticket P3', 'result Opened.', 'system agent.tool.ticket was called.'];
    expect(await w.lines('s')).toEqual([`user ${TASK}`, 'call ticket P2', 'blocked', ...direct]);
  });

  it('keeps a turn that a guardrail redacts out of the log', async () => {
    const w = await world(inTurn({ text: 'I cannot help.' }));
    const agent = agentOf(w);
    agent.addMiddleware(InvokeModelStage.Output, ({ result }) => ({
      result: { ...result, redaction: { userMessage: '[redacted]' } },
    }));

    await agent.invoke('Something forbidden.');

    expect(await w.lines('s')).toEqual(['assistant I cannot help.']);
  });

  it.each([
    ['nothing', (state) => state],
    ['an error', (state) => state.auth.state],
  ])('logs a direct call nowhere when a session function would make %s of its state', async (_, read) => {
    const w = await world(inTurn());
    const agent = agentOf(w, { session: ({ invocationState }) => w.somni.session(read(invocationState)) });
    const as = (user) => ({ invocationState: { id: 's', user, auth: { state: { id: 's', user } } } });

    await agent.invoke('Hello', as('u1'));
    await agent.tool.ticket.invoke(ticketCall('P2').input);
    await agent.invoke('Hello', as('u2'));

    expect(w.ran).toEqual(['P2']);
    for (const user of ['u1', 'u2']) expect(await w.lines('s', { user })).toEqual(['user Hello', 'assistant Done.']);
    const { items } = await w.server.get('/v1/sessions');
    expect(items.map(({ user }) => user).toSorted()).toEqual(['u1', 'u2']);
  });

  it.each([
    ['one session object', false],
    ['new processes', true],
  ])('stores a turn once that is passed again after errors, on %s', async (_, isNew) => {
    const w = await world(inTurn({ status: 400 }, { status: 400 }));
    const shared = w.somni.session('s');
    const send = async (...texts) => {
      const agent = agentOf(w, { session: isNew ? w.newClient().session('s') : shared });
      await agent.invoke(texts.map((text) => ({ role: 'user', content: [{ text }] }))).finally(() => w.stored('s'));
    };

    await expect(send('A')).rejects.toThrow();
    await expect(send('A', 'B')).rejects.toThrow();
    await send('A', 'B', 'B');

    expect(await w.lines('s')).toEqual(['user A', 'user B', 'user B', 'assistant Done.']);
  });

  it('keeps a prompt that new agents are given twice on one session object', async () => {
    const w = await world(inTurn());
    const session = w.somni.session('s');
    for (const _ of [1, 2]) await agentOf(w, { session }).invoke('yes');
    expect(await w.lines('s')).toEqual(Array(2).fill(['user yes', 'assistant Done.']).flat());
  });

  it('picks a session for each invocation', async () => {
    const w = await world(inTurn());
    const agent = agentOf(w, { session: ({ invocationState }) => w.somni.session(invocationState.chat) });

    for (const chat of ['a', 'b']) await agent.invoke(`In ${chat}.`, { invocationState: { chat } });

    for (const chat of ['a', 'b']) expect(await w.lines(chat)).toEqual([`user In ${chat}.`, 'assistant Done.']);
  });
});
