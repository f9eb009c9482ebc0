import { describe, expect, it } from 'vitest';
import { textsOf } from '../capture/fixtures.js';
import { jsonLines } from '../cli/logs.js';
import { testSomni } from '../support/test-somni.js';
import { assistant, brief, completion, pair, sessionsOf, user } from './chat-fixtures.js';
import { type Read, readValues } from './support.js';

const [AL, BO] = [{ user_id: 'al' }, { user_id: 'bo' }];
const asks = (text: string, names: object = {}) => ({ ...names, request: { model: 'm', messages: [user(text)] } });
const answers = (text: string, names: object = {}) => ({ ...names, response: completion(assistant(text)) });
const TALK = [user('Plan my dinner'), assistant('Pasta')];
const CALL = pair([TALK[0]], 'Pasta');

/** The words that each user would be given, `nobody` being the whole space. */
function wordsOf({ logs }: Read) {
  const words = {};
  for (const { user = 'nobody', events } of logs)
    words[user] = [...(words[user] ?? []), ...events.map(({ text }) => text)];
  return words;
}
const faultsOf = ({ faults }: Read) => faults.map(({ line, reason }) => `${line} ${reason}`);

describe('an answer that is logged apart', () => {
  const forms = [
    ['a response', asks, answers],
    ['a message after a request', asks, (text, names = {}) => ({ ...names, ...assistant(text) })],
    ['a response after a message', (text, names) => ({ ...names, ...user(text) }), answers],
    [
      'a message',
      (text, names) => ({ ...names, ...user(text) }),
      (text, names = {}) => ({ ...names, ...assistant(text) }),
    ],
  ];

  it.each(forms)('as %s, goes by the names that it shares', (_, ask, answer) => {
    const [al, bo] = [
      { ...AL, session_id: '1' },
      { ...BO, session_id: '2' },
    ];
    for (const names of [
      [al, bo],
      [AL, BO],
      [{ session_id: '1' }, { session_id: '2' }],
    ]) {
      const read = readValues([
        ask('Dinner?', al),
        ask('Budget?', bo),
        answer('Pasta', names[0]),
        answer('Save', names[1]),
      ]);
      expect(wordsOf(read)).toEqual({ al: ['Dinner?', 'Pasta'], bo: ['Budget?', 'Save'] });
      expect(read.logs.map(({ session }) => session)).toEqual(['1', '2']);
    }
  });

  it.each(forms)('as %s, is refused while two users wait, and taken again afterwards', (_, ask, answer) => {
    const read = readValues([
      ask('Dinner?', AL),
      ask('Budget?', BO),
      answer('Pasta'),
      answer('Save'),
      ask('Rent?', BO),
      answer('Low'),
    ]);
    expect(wordsOf(read)).toEqual({ al: ['Dinner?'], bo: ['Budget?', 'Rent?', 'Low'] });
    expect(faultsOf(read)).toEqual([
      expect.stringMatching(/^3 .*several users.*`user_id`/),
      expect.stringMatching(/^4 /),
    ]);
  });

  it("is not given to the next user when it may be that of one user's second request", () => {
    const read = readValues([
      asks('Dinner?', AL),
      asks('Wine?', AL),
      answers('Red'),
      asks('Budget?', BO),
      answers('Pasta'),
    ]);
    expect(wordsOf(read).bo).toEqual(['Budget?']);
    expect(read.faults).toHaveLength(1);
  });

  it("is not given to loose messages while another user's request waits", () => {
    const read = readValues([asks('Dinner?', AL), { ...BO, ...user('Budget?') }, answers('Pasta')]);
    expect(wordsOf(read)).toEqual({ al: ['Dinner?'], bo: ['Budget?'] });
    expect(read.faults).toHaveLength(1);
  });

  it('is not in doubt after an error, a retry or a whole conversation', () => {
    const before = [
      [asks('Dinner?', AL), { error: { message: 'Overloaded' } }],
      [asks('Dinner?', AL), asks('Dinner?', AL), answers('Pasta')],
      [{ ...AL, messages: TALK }],
    ];
    for (const values of before) {
      expect(wordsOf(readValues([...values, asks('Budget?', BO), answers('Save')])).bo).toEqual(['Budget?', 'Save']);
    }
  });

  it('goes by its names where users share a request id', () => {
    const [al, bo] = [AL, BO].map((names) => ({ ...names, request_id: 1 }));
    const read = readValues([asks('Dinner?', al), asks('Budget?', bo), answers('Pasta', al), answers('Save', bo)]);
    expect(wordsOf(read)).toEqual({ al: ['Dinner?', 'Pasta'], bo: ['Budget?', 'Save'] });
  });

  it('is refused without a request among calls that name users', () => {
    const read = readValues([{ ...AL, ...CALL }, answers('Your balance is 5000')]);
    expect(Object.keys(wordsOf(read))).toEqual(['al']);
    expect(faultsOf(read)).toEqual([expect.stringContaining('no request')]);
  });
});

const span = (id, attributes, parent?) => ({
  trace_id: 'a'.repeat(32),
  span_id: id.repeat(16),
  parent_span_id: parent?.repeat(16),
  name: 'run',
  attributes,
});
const said = (role, content) => JSON.stringify([{ role, parts: [{ type: 'text', content }] }]);
const MODEL_SPAN = span(
  '2',
  {
    'gen_ai.operation.name': 'chat',
    'gen_ai.input.messages': said('user', 'Plan my dinner'),
    'gen_ai.output.messages': said('assistant', 'Pasta'),
  },
  '1',
);
const ENVELOPES = {
  wrapper: (fields) => [{ ...fields, ...CALL }],
  conversation: (fields) => [{ session_id: 'd', ...fields, messages: TALK }],
  'loose messages': (fields) => [{ ...fields, ...TALK[0] }, TALK[1]],
  'Bedrock record': (fields) => [
    { ...fields, schemaType: 'ModelInvocationLog', input: { inputBodyJson: { messages: TALK } } },
  ],
  trajectory: (fields) => [
    {
      ...fields,
      schema_version: 'ATIF-v1.6',
      steps: [
        { source: 'user', message: 'Plan my dinner' },
        { source: 'agent', message: 'Pasta' },
      ],
    },
  ],
  'LangSmith run': ({ space, sensitivity, tags, ...metadata }) => [
    {
      id: 'r',
      run_type: 'llm',
      space,
      sensitivity,
      tags,
      extra: { metadata },
      inputs: CALL.request,
      outputs: CALL.response,
    },
  ],
};
const OWNED = { al: ['Plan my dinner', 'Pasta'] };

describe.each(Object.entries(ENVELOPES))('a %s', (_, around) => {
  it('names its user in any spelling', () => {
    for (const fields of [
      { userID: 'al' },
      { UserId: 'al' },
      { end_user: 'al' },
      { context: AL },
      { extra: AL },
      { meta: { userId: 'al' } },
    ]) {
      expect(wordsOf(readValues(around(fields)))).toEqual(OWNED);
    }
  });

  it('is refused whole for what only looks like a user', () => {
    for (const fields of [{ username: 'al' }, { user_email: 'al@example.com' }]) {
      expect(readValues(around(fields))).toMatchObject({
        logs: [],
        faults: [{ reason: expect.stringContaining('--user') }],
      });
    }
  });

  it('keeps its space, sensitivity and tags, and is refused for a sensitivity that is unknown', () => {
    const fields = { space: 'other', sensitivity: 'discard', tags: ['trial'] };
    expect(readValues(around(fields))).toMatchObject({ logs: [{ ...fields, events: [{}, {}] }], faults: [] });
    expect(readValues(around({ sensitivity: 'secret' }))).toMatchObject({
      logs: [],
      faults: [{ reason: expect.stringMatching(/^sensitivity/) }],
    });
  });
});

describe('the user', () => {
  it.each([{ session_id: 'room' }, { session: 'room' }])(
    'is taken from the messages of %j, unless they name several',
    (head) => {
      const messages = [{ ...AL, ...TALK[0] }, TALK[1]];
      expect(wordsOf(readValues([{ ...head, messages }]))).toEqual(OWNED);
      const mixed = readValues([{ ...head, messages: [...messages, { ...BO, ...user('Budget?') }] }]);
      expect(mixed).toMatchObject({ logs: [], faults: [{ reason: expect.stringContaining('different users') }] });
    },
  );

  it.each([{ metadata: JSON.stringify(AL) }, { 'ai.telemetry.metadata.user_id': 'al' }, { 'user.name': 'al' }])(
    'is taken from a root span with %j',
    (attributes) => {
      expect(wordsOf(readValues([MODEL_SPAN, span('1', attributes)]))).toEqual(OWNED);
    },
  );

  it('of a trace is not replaced by what only stands in for one', () => {
    const child = { ...MODEL_SPAN, attributes: { ...MODEL_SPAN.attributes, 'llm.user': 'hashed' } };
    expect(wordsOf(readValues([child, span('1', { 'user.id': 'al' })]))).toEqual(OWNED);
  });

  it('of a session is carried to its later calls, unless it has several', () => {
    const later = { session_id: 's', ...pair([user('And wine?')], 'Red') };
    expect(Object.keys(wordsOf(readValues([{ ...AL, session_id: 's', ...CALL }, later])))).toEqual(['al']);
    const read = readValues([...[AL, BO].map((names) => ({ ...names, session_id: 's', ...CALL })), later]);
    expect(Object.keys(wordsOf(read))).toEqual(['al', 'bo']);
    expect(faultsOf(read)).toEqual([expect.stringContaining('that of several')]);
  });

  it.each([
    ['a lookalike', { username: 'Al', ...CALL }],
    ['a greeting alone', { session_id: 's', ...assistant('Welcome back') }],
  ])('that is given as a default settles %s', async (_, value) => {
    const somni = testSomni();
    expect((await somni.request('POST', '/v1/logs', jsonLines(value))).status).toBe(400);
    expect((await somni.request('POST', '/v1/logs?user=al', jsonLines(value))).status).toBe(202);
    expect((await somni.get('/v1/sessions')).items).toMatchObject([{ user: 'al' }]);
  });
});

it('does not bring a discarded call back as the history of the next', () => {
  const next = pair([...TALK, user('And wine?')], 'Red');
  const { logs } = readValues([{ sensitivity: 'discard', ...CALL }, next]);
  expect(logs.map(({ sensitivity, events }) => [sensitivity, events.map(brief)])).toEqual([
    ['discard', ['user: Plan my dinner', 'assistant: Pasta']],
    [undefined, ['user: And wine?', 'assistant: Red']],
  ]);
});

it('refuses a span with a sensitivity that it cannot honour', () => {
  expect(readValues([{ ...MODEL_SPAN, sensitivity: 'discard' }])).toMatchObject({ logs: [], faults: [{ line: 1 }] });
});

describe.each([
  ['time', (day) => ({ timestamp: `2026-03-0${day}T10:00:00Z` })],
  ['id', (day) => ({ id: `m${day}` })],
])('the same words with another %s', (_, markOf) => {
  const days = ['Paris', 'Berlin', 'Paris'].map((city, index) =>
    [user(`I live in ${city}.`), assistant('Noted')].map((message) => ({ ...message, ...markOf(index + 1) })),
  );
  const names = { ...AL, session_id: 's' };

  it.each([
    ['loose messages', (messages) => messages.map((message) => ({ ...names, ...message }))],
    ['conversations', (messages) => [{ ...names, messages }]],
    ['logs', (messages) => [{ user: 'al', session: 's', messages }]],
  ])('are new events in %s, and only once', (_, valuesOf) => {
    const expected = [['Paris', 'Berlin', 'Paris'].flatMap((city) => [`user: I live in ${city}.`, 'assistant: Noted'])];
    const [apart, together] = [days.map((day) => readValues(valuesOf(day))), readValues(days.flatMap(valuesOf))];
    expect(sessionsOf(...apart)).toEqual(expected);
    expect(sessionsOf(together, ...apart)).toEqual(expected);
  });
});

it('finds no conversation in accounts that have a role', () => {
  const read = readValues([
    { name: 'al', role: 'user' },
    { users: [{ name: 'bo', role: 'admin' }] },
    { role: 'user', messages: 3 },
  ]);
  expect(read).toMatchObject({ format: undefined, logs: [], faults: [] });
});

it('puts a request without times before the timed answer that is sent after it', async () => {
  const somni = testSomni();
  const answer = assistant('Pasta with tomatoes');
  const bodies = [
    { model: 'm', messages: [TALK[0]] },
    completion(answer, { id: 'r1', created: 1_700_000_000 }),
    { model: 'm', messages: [TALK[0], answer, user('And wine?')] },
    completion(assistant('Red'), { id: 'r2', created: 1_700_000_060 }),
  ];
  for (const body of bodies) await somni.request('POST', '/v1/logs?session=s1', jsonLines(body));
  expect(await textsOf(somni)).toEqual(['Plan my dinner', 'Pasta with tomatoes', 'And wine?', 'Red']);
});
