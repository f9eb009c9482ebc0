// Runs as it is against version 6, and again from node-22.test.ts, where these imports give version 7.
import { createOpenAI } from '@ai-sdk/openai';
import * as ai from 'ai';
import { describe, expect, it, vi } from 'vitest';
import { z } from 'zod';
import { BlockedCallError, withMemory } from '../../lib/client/vercel-ai/index.js';
import { type Ask, everyWayScenarios, SYSTEM, warningScenarios } from './common-scenarios.js';
import { inTurn, somniTextIn, TASK, ticketCall, ticketInput, type World, world } from './world.js';

const VERSION = 'isStepCount' in ai ? 7 : 6;
const user = (content: string) => ({ role: 'user', content }) as const;

const settings = (w: World, ticket = {}) => ({
  model: createOpenAI({ baseURL: w.model.url, apiKey: 'none' }).chat('scripted'),
  tools: { ticket: ai.tool({ inputSchema: ticketInput, execute: w.openTicket, ...ticket }) },
  stopWhen: ai.stepCountIs(8),
});
const responseOf = async (result) => (await result.responseMessages) ?? (await result.response).messages;

const WAYS = {
  generateText: (sdk, w, call) => sdk.generateText({ ...settings(w), system: SYSTEM, ...call }),
  streamText: (sdk, w, call) => sdk.streamText({ ...settings(w), system: SYSTEM, ...call }),
  'agent.generate': (sdk, w, call) => new sdk.ToolLoopAgent({ ...settings(w), instructions: SYSTEM }).generate(call),
  'agent.stream': (sdk, w, call) => new sdk.ToolLoopAgent({ ...settings(w), instructions: SYSTEM }).stream(call),
};
const asking =
  (way: keyof typeof WAYS): Ask =>
  async (w, session, prompt, options) => {
    const messages = [user(prompt)];
    const result = await WAYS[way](withMemory(ai, session, options), w, { messages });
    return [messages, await responseOf(result)];
  };

/** A chat route that shares nothing between requests. It gives the answer as a browser would hold it. */
async function route(w: World, history: ai.UIMessage[], { ticket = {}, options = {} } = {}): Promise<ai.UIMessage[]> {
  const somni = w.newClient();
  const { streamText } = withMemory(ai, somni.session('chat'), options);
  const result = streamText({ ...settings(w, ticket), messages: await ai.convertToModelMessages(history) });
  const continued = history.at(-1).role === 'assistant' ? history.at(-1) : undefined;
  let answer: ai.UIMessage;
  for await (answer of ai.readUIMessageStream({ stream: result.toUIMessageStream(), message: continued }));
  await somni.flush(50_000);
  return [...history.filter((message) => message !== continued), answer];
}
const typed = (text: string): ai.UIMessage => ({
  id: crypto.randomUUID(),
  role: 'user',
  parts: [{ type: 'text', text }],
});
const toolPartOf = (history: ai.UIMessage[]) => history.at(-1).parts.find(({ type }) => type === 'tool-ticket');

describe(`AI SDK ${VERSION}`, () => {
  describe.each(Object.keys(WAYS) as (keyof typeof WAYS)[])('%s', (way) => everyWayScenarios(asking(way)));
  describe('warnings', () => warningScenarios(asking('generateText')));

  describe('a chat route', () => {
    it.each([
      ['the whole history', 0],
      ['the last four messages', -4],
    ])('that is handed %s stores each event once, and keeps real repeats', async (_, from) => {
      const calls = [{ ...ticketCall('P2'), id: 'call_0' }];
      const w = await world(inTurn({ text: 'Sure?' }, { calls }, { text: 'Again?' }, { calls }, { text: 'Again?' }));
      let history = [];

      for (const text of [TASK, 'yes', 'yes', 'no']) history = await route(w, [...history, typed(text)].slice(from));

      const turn = ['user yes', 'call ticket P2', 'result Opened.', 'assistant Again?'];
      const end = ['user no', 'assistant Done.'];
      expect(await w.lines('chat')).toEqual([`user ${TASK}`, 'assistant Sure?', ...turn, ...turn, ...end]);
    });

    it('stores the turn once when its answer is asked for again', async () => {
      const w = await world(inTurn({ text: 'One.' }, { text: 'Two.' }));
      await route(w, [typed(TASK)]);
      await route(w, [typed(TASK)]);
      expect(await w.lines('chat')).toEqual([`user ${TASK}`, 'assistant One.', 'assistant Two.']);
    });

    it.each([
      [true, ['user Hello', 'assistant Hi.']],
      [false, []],
    ])('with logHistory %s logs the turns that it has not seen: %j', async (logHistory, earlier) => {
      const w = await world(inTurn());
      await route(w, [typed('Hello'), { ...typed('Hi.'), role: 'assistant' }, typed(TASK)], {
        options: { logHistory },
      });
      expect(await w.lines('chat')).toEqual([...earlier, `user ${TASK}`, 'assistant Done.']);
    });

    it.each([
      ['P2', true, 'result Opened.'],
      ['P2', false, 'blocked'],
      ['P0', true, 'blocked'],
    ])('waits for approval of %s, and on %s logs: %s', async (priority, approved, result) => {
      const w = await world(inTurn({ calls: [ticketCall(priority)] }));
      await w.rule('block', 'P0');
      const ticket = { needsApproval: true };
      const history = await route(w, [typed(TASK)], { ticket });
      const part = toolPartOf(history);
      Object.assign(part, { state: 'approval-responded', approval: { ...part.approval, approved } });

      await route(w, [...(await route(w, history, { ticket })), typed('Thanks')], { ticket });

      expect(w.ran).toEqual(result === 'blocked' ? [] : [priority]);
      const end = ['assistant Done.', 'user Thanks', 'assistant Done.'];
      expect(await w.lines('chat')).toEqual([`user ${TASK}`, `call ticket ${priority}`, result, ...end]);
    });

    it('gives no result to an unanswered call whose id is used again', async () => {
      const w = await world(inTurn(...['P2', 'urgent'].map((it) => ({ calls: [{ ...ticketCall(it), id: 'c' }] }))));
      await route(w, [typed(TASK)], { ticket: { execute: undefined } });
      await route(w, [typed(TASK)]);
      expect(await w.pairs('chat')).toEqual([['urgent', true]]);
    });

    it('keeps the success of a call that failed when the turn was first sent', async () => {
      const calls = [{ ...ticketCall('urgent'), id: 'c' }];
      const w = await world(inTurn({ calls }, { text: 'Done.' }, { calls }));
      await route(w, [typed(TASK)]);
      await route(w, [typed(TASK)], { ticket: { execute: () => 'Opened.' } });
      expect((await w.lines('chat')).slice(1)).toEqual([
        'call ticket urgent',
        'failed',
        'assistant Done.',
        'result Opened.',
      ]);
    });

    it('stores a call once that comes back as history with its input in another form', async () => {
      const w = await world(
        inTurn({ calls: [ticketCall('P2'), ticketCall('urgent'), { tool: 'ticket', input: 'P3' }] }),
      );
      const ticket = { inputSchema: ticketInput.transform((input) => ({ ...input, due: new Date(0) })) };
      const history = JSON.parse(JSON.stringify(await route(w, [typed(TASK)], { ticket })));
      const before = await w.lines('chat');
      const part = toolPartOf(history);
      part.input = Object.fromEntries(Object.entries(part.input).reverse());

      await route(w, [...history, typed('Thanks')], { ticket });

      expect(before).toHaveLength(8);
      expect(await w.lines('chat')).toEqual([...before, 'user Thanks', 'assistant Done.']);
    });

    it('without logHistory does not store an erased turn again', async () => {
      const w = await world(inTurn());
      const options = { logHistory: false };
      const history = await route(w, [typed(TASK)], { options });
      await w.server.ok('DELETE', '/v1/sessions/chat');
      await route(w, [...history, typed('Thanks')], { options });
      expect(await w.lines('chat')).toEqual(['user Thanks', 'assistant Done.']);
    });

    it("logs the result of a browser's tool, and shows what is known about it", async () => {
      const w = await world(inTurn({ calls: [ticketCall('urgent')] }));
      await w.rule('advise', 'urgent');
      const ticket = { execute: undefined };
      const history = await route(w, [typed(TASK)], { ticket });
      Object.assign(toolPartOf(history), { state: 'output-error', errorText: 'Refused.' });

      await route(w, history, { ticket });

      expect(w.model.prompts[1].last.text).toMatch(/^Refused\.[\s\S]*Use P1/);
      expect(await w.lines('chat')).toEqual([`user ${TASK}`, 'call ticket urgent', 'failed', 'assistant Done.']);
    });
  });

  const RETRIEVED = 'I prefer the refund policy in French.';
  const changedInPlace = (call) => {
    call.messages[0].content = `${RETRIEVED} ${TASK}`;
    return call;
  };
  it.each([
    [
      'prepareCall adds to the prompt',
      { prepareCall: ({ messages, ...call }) => ({ ...call, prompt: RETRIEVED + TASK }) },
    ],
    [
      'prepareCall adds a message',
      { prepareCall: (call) => ({ ...call, messages: [...call.messages, user(RETRIEVED)] }) },
    ],
    ['prepareCall changes a message in place', { prepareCall: changedInPlace }],
    ['prepareStep adds a message', { prepareStep: ({ messages }) => ({ messages: [...messages, user(RETRIEVED)] }) }],
  ])('logs and recalls for what the caller passed when %s', async (_, hooks) => {
    const w = await world(inTurn({ calls: [ticketCall('P2')] }));
    const session = w.somni.session('s');
    const recall = vi.spyOn(session, 'recall');
    await w.server.post('/v1/notes', { text: 'An urgent ticket about checkout goes to the payments team.' });
    const { ToolLoopAgent } = withMemory(ai, session);

    await new ToolLoopAgent({ ...settings(w), ...hooks }).generate({ messages: [user(TASK)] });

    expect(w.model.prompts.map(({ text }) => text.includes(RETRIEVED) && text.includes('payments'))).toEqual([
      true,
      true,
    ]);
    expect(recall.mock.calls).toMatchObject([[TASK, { recent: [] }]]);
    expect(await w.lines('s')).toEqual([`user ${TASK}`, 'call ticket P2', 'result Opened.', 'assistant Done.']);
  });

  it('logs the result of an approved call after prepareCall has added to the prompt', async () => {
    const w = await world(inTurn({ calls: [ticketCall('P2')] }));
    const agent = new (withMemory(ai, w.somni.session('s')).ToolLoopAgent)({
      ...settings(w, { needsApproval: true }),
      prepareCall: (call) => ({ ...call, messages: [user(RETRIEVED), ...call.messages] }),
    });
    const first = await agent.generate({ messages: [user(TASK)] });
    const { approvalId } = first.content.find(({ type }) => type === 'tool-approval-request');
    const approval = { role: 'tool', content: [{ type: 'tool-approval-response', approvalId, approved: true }] };

    await agent.generate({ messages: [user(TASK), ...(await responseOf(first)), approval] });

    expect(await w.lines('s')).toEqual([`user ${TASK}`, 'call ticket P2', 'result Opened.', 'assistant Done.']);
  });

  it('keeps a prompt that is given twice', async () => {
    const w = await world(inTurn());
    const { generateText } = withMemory({ generateText: ai.generateText }, w.somni.session('s'));
    for (const prompt of ['yes', 'yes', 'yes']) await generateText({ ...settings(w), prompt });
    expect(await w.lines('s')).toEqual(Array(3).fill(['user yes', 'assistant Done.']).flat());
  });

  it('lets a retry through in a loop of single steps, each in a new process', async () => {
    const w = await world(inTurn({ calls: [ticketCall('P0')] }, { calls: [ticketCall('P0')] }));
    await w.rule('advise', 'P0');
    const messages = [user(TASK)];
    for (let step = 0; step < 3; step++) {
      const { generateText } = withMemory(ai, w.newClient().session('s'), { advice: 'stop-once' });
      messages.push(...(await responseOf(await generateText({ ...settings(w), stopWhen: undefined, messages }))));
    }
    expect(w.ran).toEqual(['P0']);
    expect(w.model.prompts[2].last.text).toMatch(/^Opened\.[\s\S]*whole rota/);
  });

  it.each(['generateText', 'streamText'])("calls the user's callbacks once in %s, with their messages", async (way) => {
    const w = await world(inTurn({ calls: [ticketCall('P0')] }));
    await w.server.post('/v1/notes', { text: 'An urgent ticket about checkout goes to the payments team.' });
    await w.rule('block', 'P0');
    const seen = { prepared: [], steps: [], started: [], finished: [] };

    const result = await WAYS[way](withMemory(ai, w.somni.session('s')), w, {
      prompt: TASK,
      prepareStep: ({ messages }) => {
        seen.prepared.push(messages[0]);
        return { system: 'Be brief.', messages: messages.with(0, user('Shortened.')).map((it) => ({ ...it })) };
      },
      [VERSION === 6 ? 'onStepFinish' : 'onStepEnd']: (step) => seen.steps.push(step),
      experimental_onToolCallStart: (event) => seen.started.push(event),
      onFinish: (event) => seen.finished.push(event),
    });
    await responseOf(result);

    expect(Object.values(seen).map((calls) => calls.length)).toEqual([2, 2, 1, 1]);
    expect(JSON.stringify(seen.prepared)).not.toContain('payments');
    const [system, asked] = w.model.prompts[1].messages;
    expect([system.text, asked.text.match(/^Shortened|payments/g)]).toEqual(['Be brief.', ['Shortened', 'payments']]);
    const { error } = seen.steps[0].content.find(({ type }) => type === 'tool-error');
    expect(error).toBeInstanceOf(BlockedCallError);
    expect(error.warnings).toMatchObject([{ action: 'block', fix: 'Use P1.' }]);
    expect((await w.lines('s'))[0]).toBe(`user ${TASK}`);
  });

  it("keeps a tool's streamed results, and logs what toModelOutput makes of the last", async () => {
    const w = await world(inTurn({ calls: [ticketCall('P0')] }));
    await w.rule('advise', 'P0');
    async function* progress() {
      yield* [{ done: 1 }, { done: 2 }];
    }
    const ticket = {
      execute: () => progress(),
      toModelOutput: ({ output }) => ({ type: 'json', value: [output.done] }),
    };

    const outputs = [];
    const { fullStream } = withMemory(ai, w.somni.session('s')).streamText({ ...settings(w, ticket), prompt: TASK });
    for await (const part of fullStream)
      if (part.type === 'tool-result') outputs.push([part.output, !!part.preliminary]);

    expect(outputs).toEqual([
      [{ done: 1 }, true],
      [{ done: 2 }, true],
      [{ done: 2 }, false],
    ]);
    expect(w.model.prompts[1].last.text).toMatch(/^\[2\]\s+<somni-memory>/);
    expect(await w.lines('s')).toContain('result [2]');
  });

  it('offers fixes for a call that does not fit its schema, and for a failure that a tool returns', async () => {
    const w = await world(inTurn({ calls: [{ tool: 'ticket', input: { title: 'Checkout' } }, ticketCall('P2')] }));
    for (const error of ['Invalid input', 'queue is closed']) {
      const trigger = { tool: 'ticket', error };
      await w.server.post('/v1/notes', { kind: 'pitfall', text: `Known: ${error}.`, trigger });
    }
    const ticket = { execute: () => ({ error: 'The queue is closed.' }) };

    await withMemory(ai, w.somni.session('s')).generateText({ ...settings(w, ticket), prompt: 'Tell support.' });

    const shown = w.model.prompts[1].messages.slice(-2).map(({ text }) => somniTextIn(text).match(/Known: .*/g));
    expect(shown).toEqual([['Known: Invalid input.'], ['Known: queue is closed.']]);
    expect((await w.lines('s')).slice(3, 5)).toEqual(['failed', 'failed']);
  });

  it('does not log a call as a failure when its caller gave up on it', async () => {
    const w = await world(inTurn({ calls: [ticketCall('P2')] }));
    const caller = new AbortController();
    const execute = (_, { abortSignal }) => {
      caller.abort();
      abortSignal.throwIfAborted();
    };
    const { generateText } = withMemory(ai, w.somni.session('s'));

    await expect(
      generateText({ ...settings(w, { execute }), prompt: TASK, abortSignal: caller.signal }),
    ).rejects.toThrow();

    expect(await w.lines('s')).toEqual([`user ${TASK}`, 'call ticket P2', 'blocked']);
  });

  it("logs reasoning and a provider's own calls, and leaves the output of a provider's tool in its shape", async () => {
    const w = await world(inTurn());
    await w.server.post('/v1/notes', {
      kind: 'pitfall',
      text: 'The listing is long.',
      action: 'advise',
      trigger: { tool: 'shell', when: [{ equals: 'ls' }] },
    });
    const message = (text) => ({
      type: 'message',
      id: 'm',
      role: 'assistant',
      content: [{ type: 'output_text', text, annotations: [] }],
    });
    const outputs = [
      [
        { type: 'reasoning', id: 'r', summary: [{ type: 'summary_text', text: 'Search first.' }] },
        { type: 'web_search_call', id: 'w', status: 'completed', action: { type: 'search', query: 'status' } },
        { type: 'local_shell_call', id: 'l', call_id: 'c', action: { type: 'exec', command: ['ls'] } },
      ],
      [message('Done.')],
    ];
    const requests = [];
    const fetch = async (_, { body }) => {
      requests.push(JSON.parse(body));
      return Response.json({
        id: 'x',
        created_at: 1,
        output: outputs.shift(),
        usage: { input_tokens: 1, output_tokens: 1 },
      });
    };
    const openai = createOpenAI({ baseURL: w.model.url, apiKey: 'none', fetch });
    const tools = {
      search: openai.tools.webSearch(),
      shell: openai.tools.localShell({ execute: () => ({ output: 'a' }) }),
    };

    const { generateText } = withMemory(ai, w.somni.session('s'));
    await generateText({ ...settings(w), model: openai.responses('scripted'), tools, prompt: TASK });

    const [output, remark] = requests[1].input.slice(-2);
    expect(output).toEqual({ type: 'local_shell_call_output', call_id: 'c', output: 'a' });
    expect(JSON.stringify(remark)).toContain('The listing is long.');
    expect((await w.lines('s')).slice(1)).toEqual([
      'plan Search first.',
      'call search',
      expect.stringMatching(/^result .*status/),
      'call shell',
      'result {"output":"a"}',
      'assistant Done.',
    ]);
  });

  it('serves two users at once from one agent, and shows neither the memory of the other', async () => {
    const w = await world(inTurn());
    await w.server.post('/v1/notes', {
      user: 'u1',
      text: 'An urgent ticket about checkout goes to the payments team.',
    });
    const { ToolLoopAgent } = withMemory(ai, ({ options }) => w.somni.session({ id: 's', user: options.user }));
    let steps = 0;
    const agent = new ToolLoopAgent({
      ...settings(w),
      callOptionsSchema: z.object({ user: z.string() }),
      prepareCall: (call) => ({ ...call, instructions: call.options.user }),
      onStepFinish: () => void steps++,
    });

    const onStepFinish = () => void steps++;
    await Promise.all(['u1', 'u2'].map((user) => agent.generate({ prompt: TASK, options: { user }, onStepFinish })));

    const informed = w.model.prompts.filter(({ text }) => text.includes('payments'));
    expect(informed.map(({ messages }) => messages[0].text)).toEqual(['u1']);
    for (const user of ['u1', 'u2']) expect(await w.lines('s', { user })).toEqual([`user ${TASK}`, 'assistant Done.']);
    expect([steps, agent instanceof ai.ToolLoopAgent]).toEqual([4, true]);
  });

  if (VERSION === 7) {
    it('logs a stream that keeps little in memory', async () => {
      const w = await world(inTurn());
      const sdk = withMemory(ai, w.somni.session('s'));
      for await (const _ of sdk.experimental_streamTextLowMemory({ ...settings(w), prompt: TASK }).textStream);
      expect(await w.lines('s')).toEqual([`user ${TASK}`, 'assistant Done.']);
    });

    it('logs what the user says during a run, and lets it through as it is', async () => {
      const w = await world(inTurn({ calls: [ticketCall('P2')] }));
      await w.server.post('/v1/notes', { text: 'An urgent ticket about checkout goes to the payments team.' });
      const steering = ai.experimental_createSteering();
      let outcome: Promise<unknown>;
      const execute = () => {
        outcome = steering.steer('Be quick.');
        return 'Opened.';
      };

      const { generateText } = withMemory(ai, w.somni.session('s'));
      await generateText({ ...settings(w, { execute }), prompt: TASK, experimental_steering: steering });

      expect(await outcome).toMatchObject({ type: 'delivered' });
      expect(w.model.prompts[1].messages[0].text).toContain('payments');
      expect((await w.lines('s')).slice(2)).toEqual(['result Opened.', 'user Be quick.', 'assistant Done.']);
    });
  }

  it('says what is wrong with its arguments', async () => {
    const { somni } = await world(inTurn());
    expect(() => withMemory(ai.generateText, somni.session())).toThrow('{ streamText }');
    expect(() => withMemory(ai, somni)).toThrow('somni.session()');
    expect(() => withMemory(ai, async () => somni.session()).streamText({})).toThrow('returns one at once');
    expect(() => withMemory(ai, somni.session(), { advice: 'stop' })).toThrow("'attach' or 'stop-once'");
  });
});
